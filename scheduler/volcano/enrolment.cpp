#include "scheduler/volcano/enrolment.hpp"

#include "models/text.hpp"

namespace muster::volcano {
namespace {

PodGroup dumped_group(const Applicant& applicant, const StandingGroup& standing) {
  const JobPolicy& policy = applicant.workload->policy;
  PodGroup group = standing.spec;
  group.queue = policy.queue.value_or(group.queue);
  // Volcano gives a group whose class is missing the default priority.
  const Admission& admission = *applicant.admission;
  const std::string name = policy.priority_class_name.value_or(standing.priority_class_name);
  group.priority =
      admission.priority_class(admission.priority_classes.contains(name) ? name : "", {}).value;
  return group;
}

PodGroup new_group(const Applicant& applicant) {
  const Workload& workload = *applicant.workload;
  const std::vector<const Role*> members = applicant.members();
  PodGroup group = pod_group_for(*applicant.form, members);
  // A group that Volcano makes for a pod takes that pod's priority class.
  group.priority =
      applicant.form->group.kind == GroupRule::Kind::kAutomatic
          ? members.front()->pod.priority.value_or(0)
          : applicant.admission->priority_class(applicant.priority_class(), workload.origin).value;
  group.queue = workload.queue();
  return group;
}

}  // namespace

Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id) {
  const StandingGroup* standing = applicant.standing_group();
  const PodGroup group =
      standing != nullptr ? dumped_group(applicant, *standing) : new_group(applicant);
  Enrolment enrolment{
      .group = catalog.intern(group, id),
      .has_queue = true,
      .needs_admission = true,
      .pods_await_admission = applicant.is_whole() && applicant.form->group.holds_back_pods};
  if (catalog[enrolment.group].queue == kNo<QueueId>) {
    enrolment.note(applicant, kMissingQueueRule,
                   "its queue " + in_quotes(group.queue) +
                       " is not among the inputs, and without it no job starts",
                   "add the Queue, or correct the name");
  }
  return enrolment;
}

}  // namespace muster::volcano
