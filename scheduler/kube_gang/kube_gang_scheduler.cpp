#include "scheduler/kube_gang/kube_gang_scheduler.hpp"

namespace muster::kube_gang {

KubeGangScheduler::Answer KubeGangScheduler::attempt(GroupId group, Turn& turn) {
  kube::Tryout tryout = try_out(group, turn.now);
  if (tryout.assigned() + tryout.preempting() < cluster().spec_of(group).min_member) {
    release(tryout, group, turn);
    return {tryout.refusal()};
  }
  // If one pod has to preempt, all wait on their nominated nodes.
  if (tryout.preempting() > 0) {
    tryout.hold(turn);
    return {{Reason::kVacating}};
  }
  bind(tryout, group, turn);
  return {tryout.refusal()};
}

Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id) {
  std::optional<PodGroup> group = applicant.own_group();
  const bool has_amounts = group && group->min_resources;
  if (group) group->min_resources.reset();
  Enrolment enrolment = enrol_by_name(
      applicant, group, [](const PodTemplate& pod) { return pod.scheduling_group; }, catalog, id);
  if (has_amounts && applicant.form->group.kind == GroupRule::Kind::kDeclared) {
    enrolment.note(applicant, "", "it has minResources, but Kubernetes' PodGroup has no such field",
                   "nothing holds room for pods that do not exist yet");
  }
  return enrolment;
}

std::string_view assumption(const SchedulerSettings& /*settings*/) {
  return "kube-scheduler has the gates GenericWorkload and GangScheduling of 1.36, and not "
         "WorkloadAwarePreemption.";
}

std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id) {
  return pending_in_groups(cluster, id, [](const Group& group, const GroupSpec& spec) {
    return spec.bar || kube::has_too_few_pods(group, spec);
  });
}

}  // namespace muster::kube_gang
