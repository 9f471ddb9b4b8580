#include "scheduler/kube_gang/kube_gang_scheduler.hpp"

namespace muster::kube_gang {

KubeGangScheduler::Answer KubeGangScheduler::attempt(GroupId group, Cycle& cycle) {
  kube::GangAttempt gang = begin_attempt(group, cycle.now);
  if (gang.assigned() + gang.preempting() < cluster().spec_of(group).min_member) {
    release(gang, group, cycle);
    return {gang.refusal()};
  }
  // If one pod has to preempt, all wait on their nominated nodes.
  if (gang.preempting() > 0) {
    gang.hold(cycle);
    return {{Reason::kVacating}};
  }
  bind(gang, group, cycle);
  return {gang.refusal()};
}

GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id) {
  std::optional<PodGroup> group = request.own_group();
  const bool has_amounts = group && group->min_resources;
  if (group) group->min_resources.reset();
  GroupBinding binding = bind_named_group(
      request, group, [](const PodTemplate& pod) { return pod.scheduling_group; }, catalog, id);
  if (has_amounts && request.job_template->group.kind == GroupRule::Kind::kDeclared) {
    binding.note(request, "", "it has minResources, but Kubernetes' PodGroup has no such field",
                 "nothing holds room for pods that do not exist yet");
  }
  return binding;
}

std::string_view assumption(const SchedulerSettings& /*settings*/) {
  return "kube-scheduler has the gates GenericWorkload and GangScheduling of 1.36, and not "
         "WorkloadAwarePreemption.";
}

std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id) {
  return pending_in_groups(cluster, id, [](const Group& group, const GroupSpec& spec) {
    return spec.inadmissible || kube::has_too_few_pods(group, spec);
  });
}

}  // namespace muster::kube_gang
