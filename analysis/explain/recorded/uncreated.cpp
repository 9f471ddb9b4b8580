#include "analysis/explain/recorded/uncreated.hpp"

#include <algorithm>
#include <map>

namespace muster {
namespace {

using PodState = ExistingPod::State;

// For each role of the job object, how many pods the dump lacks.
std::vector<int> missing_by_role(const JobStatus& object, const Workload& workload) {
  const std::vector<ExistingPod>& pods = workload.existing->pods;
  std::vector<int> missing(object.roles.size());
  const auto is_initializer = [&](const ExistingPod& pod) {
    const std::string& name = workload.templates.front().roles[pod.role].name;
    const auto own = std::ranges::find(object.roles, name, &Role::name);
    return own != object.roles.end() && own->is_initializer;
  };
  // A job whose pods have all finished is about to end, or waits for its next attempt.
  if (!pods.empty() && !object.discounts_succeeded && !workload.existing->is_service &&
      !std::ranges::all_of(pods, is_initializer) && std::ranges::all_of(pods, [](const auto& pod) {
        return pod.state >= PodState::kTerminating;
      }))
    return missing;
  std::map<std::string, int> present;
  for (const ExistingPod& pod : pods) {
    const bool is_done = pod.state == PodState::kSucceeded && !object.discounts_succeeded;
    if (!pod.finished() || is_done) ++present[workload.templates.front().roles[pod.role].name];
  }
  present.erase(std::string(kPlaceholderRole));
  const bool has_begun = std::ranges::count(pods, PodState::kRunning, &ExistingPod::state) > 0;
  int last_begun = 0;
  for (const Role& role : object.roles) {
    if (present.contains(role.name)) last_begun = std::max(last_begun, role.start_order);
  }
  for (std::size_t index = 0; index < missing.size(); ++index) {
    const Role& role = object.roles[index];
    const bool is_elastic = object.least_workers && has_begun && role.kind == RoleKind::kWorker;
    int wanted = is_elastic ? *object.least_workers : role.replicas;
    // An initializer's pods may have been deleted since they completed.
    if (role.is_initializer && last_begun > role.start_order) wanted = 0;
    const int matched = std::min(wanted, present[role.name]);
    missing[index] = wanted - matched;
    present[role.name] -= matched;
  }
  // A pod's labels may give its role another name than the object does.
  int unmatched = 0;
  for (const auto& [name, count] : present) {
    if (std::ranges::count(object.roles, name, &Role::name) == 0) unmatched += count;
  }
  for (int& count : missing) {
    const int matched = std::min(count, unmatched);
    count -= matched;
    unmatched -= matched;
  }
  return missing;
}

// A pod of the dump shows what webhooks and the operator have added to its role's template.
PodTemplate next_pod_of(const Role& role, const JobStatus& object, const Workload& workload,
                        const AdmissionControl& admission) {
  const std::vector<Role>& dumped = workload.templates.front().roles;
  const auto sibling = std::ranges::find_if(dumped, [&](const Role& each) {
    return each.replicas > 0 && (each.name == role.name || object.roles.size() == 1);
  });
  if (sibling != dumped.end()) {
    PodTemplate pod = sibling->pod;
    pod.constraints.volumes = role.pod.constraints.volumes;
    pod.volume_claims = role.pod.volume_claims;
    bind_volume_claims(pod, admission.storage);
    pod.devices = role.pod.devices;
    bind_device_claims(pod, pod.name_space, admission.devices);
    return pod;
  }
  PodTemplate pod = role.pod;
  const bool share_a_scheduler = pod.scheduler_name == object.roles.front().pod.scheduler_name;
  if (!dumped.empty() && share_a_scheduler) pod.scheduler_name = dumped.front().pod.scheduler_name;
  return pod;
}

}  // namespace

std::string refusal_of_pod(PodTemplate pod, const AdmissionControl& admission) {
  try {
    admission.admit(pod, {});
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string add_uncreated_pods(DumpedJob& job, Workload& workload,
                               const AdmissionControl& admission) {
  const JobStatus& object = *job.object;
  const std::vector<int> missing = missing_by_role(object, workload);
  JobTemplate& job_template = workload.templates.front();
  std::string refusal;
  for (std::size_t index = 0; index < missing.size(); ++index) {
    if (missing[index] == 0) continue;
    job.wanted += missing[index];
    const Role& role = object.roles[index];
    PodTemplate pod = next_pod_of(role, object, workload, admission);
    if (std::string why = refusal_of_pod(pod, admission); !why.empty()) {
      refusal = std::move(why);
      continue;
    }
    job.uncreated.insert(job.uncreated.end(), missing[index],
                         static_cast<std::uint32_t>(job_template.roles.size()));
    job_template.roles.push_back(
        {.name = role.name, .replicas = 0, .pod = std::move(pod), .derivations = role.derivations});
  }
  job_template.group.holds_back_pods = object.holds_back_pods && workload.existing->pods.empty();
  for (Role& role : job_template.roles) {
    const auto own = std::ranges::find(object.roles, role.name, &Role::name);
    role.is_initializer = own != object.roles.end() && own->is_initializer;
    job.start_orders.push_back(own == object.roles.end() ? 0 : own->start_order);
  }
  return refusal;
}

}  // namespace muster
