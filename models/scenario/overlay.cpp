#include "models/scenario/overlay.hpp"

#include <algorithm>

#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

bool selects(const Overlay& overlay, const Workload& workload, const QueueNamer& queue_of) {
  const Overlay::Match& match = overlay.match;
  const bool by_owner =
      workload.existing &&
      (glob_matches(match.workload, workload.existing->owner) ||
       (overlay.policy.service && glob_matches(match.workload, workload.existing->service)));
  const bool by_workflow = workload.task && glob_matches(match.workload, workload.task->workflow);
  return (by_owner || by_workflow || glob_matches(match.workload, workload.name)) &&
         glob_matches(match.name_space, workload.name_space) &&
         (match.queue == "*" || glob_matches(match.queue, queue_of(workload)));
}

// Returns whether any of the workload's pods matched.
bool edit_pods(const Overlay& overlay, Workload& workload) {
  bool matched = false;
  for (JobTemplate& job_template : workload.templates) {
    for (Role& role : job_template.roles) {
      const std::string pattern = lower_case(overlay.match.role.value_or("*"));
      if (!glob_matches(pattern, role.name) && !glob_matches(pattern, role.base_name())) continue;
      if (!has_labels(role.pod.labels, overlay.match.labels)) continue;
      overlay.pods.apply_to(role.pod);
      if (!overlay.pods.requests.empty()) role.counted.reset();
      // A request may be for an extended resource that a DeviceClass backs, so it is bound again.
      if (!overlay.pods.requests.empty() && !workload.existing)
        role.pod.devices = {role.pod.devices.claims};
      if (!workload.existing) role.credit({"overlay", overlay.origin});
      matched = true;
    }
  }
  return matched;
}

}  // namespace

void PodEdit::apply_to(PodTemplate& pod) const {
  Container& main = pod.main_container();
  merge_into(main.requests, requests);
  // A limit that the new request would break rises with it.
  for (auto& [resource, limit] : main.limits)
    limit = std::max(limit, amount_of(requests, resource));

  NodeConstraints& constraints = pod.constraints;
  constraints.tolerations.insert(constraints.tolerations.end(), tolerations.begin(),
                                 tolerations.end());
  merge_into(constraints.node_selector, node_selector);
  merge_into(pod.labels, labels);
  merge_into(pod.annotations, annotations);
  if (affinity) constraints.affinity = *affinity;
  if (pod_affinity) pod.pod_affinity = *pod_affinity;
  if (spread) pod.spread = *spread;
  if (scheduler_name) pod.scheduler_name = *scheduler_name;
  if (priority_class_name) {
    pod.priority_class_name = *priority_class_name;
    pod.priority.reset();
  }
}

void apply_overlay(const Overlay& overlay, std::span<Workload> workloads,
                   const QueueNamer& queue_of, Notes& notes) {
  bool matched = false;
  for (Workload& workload : workloads) {
    if (!selects(overlay, workload, queue_of) || !edit_pods(overlay, workload)) continue;
    workload.override_policy(overlay.policy);
    matched = true;
  }
  if (!matched) notes.warn(overlay.origin, "this overlay matches no pod, so it changes nothing");
}

}  // namespace muster
