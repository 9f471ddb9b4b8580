#include "scheduler/volcano/group_binding.hpp"

#include "base/text.hpp"

namespace muster::volcano {
namespace {

PodGroup dumped_group(const JobRequest& request, const ExistingGroup& existing) {
  const JobPolicy& policy = request.workload->policy;
  PodGroup group = existing.spec;
  group.queue = policy.queue.value_or(group.queue);
  // Volcano gives a group whose class is missing the default priority.
  const AdmissionControl& admission = *request.admission;
  const std::string name = policy.priority_class_name.value_or(existing.priority_class_name);
  group.priority =
      admission.priority_class(admission.priority_classes.contains(name) ? name : "", {}).value;
  return group;
}

PodGroup new_group(const JobRequest& request) {
  const Workload& workload = *request.workload;
  const std::vector<const Role*> members = request.members();
  PodGroup group = pod_group_for(*request.job_template, members);
  // A group that Volcano makes for a pod takes that pod's priority class.
  group.priority =
      request.job_template->group.kind == GroupRule::Kind::kAutomatic
          ? members.front()->pod.priority.value_or(0)
          : request.admission->priority_class(request.priority_class(), workload.origin).value;
  group.queue = workload.queue();
  return group;
}

}  // namespace

GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id) {
  const ExistingGroup* existing = request.existing_group();
  const PodGroup group =
      existing != nullptr ? dumped_group(request, *existing) : new_group(request);
  GroupBinding binding{
      .group = catalog.intern(group, id),
      .has_queue = true,
      .needs_admission = true,
      .pods_await_admission = request.is_whole() && request.job_template->group.holds_back_pods};
  if (catalog[binding.group].queue == kNo<QueueId>) {
    binding.note(request, kMissingQueueRule,
                 "its queue " + in_quotes(group.queue) +
                     " is not among the inputs, and without it no job starts",
                 "add the Queue, or correct the name");
  }
  return binding;
}

}  // namespace muster::volcano
