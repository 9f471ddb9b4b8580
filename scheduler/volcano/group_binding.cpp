#include "scheduler/volcano/group_binding.hpp"

#include "base/text.hpp"
#include "scheduler/volcano/details.hpp"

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
  group.queue = workload.queue_setting();
  return group;
}

std::optional<Millis> sla_waiting_time(const ExistingGroup* existing) {
  const auto* details =
      existing != nullptr ? std::any_cast<GroupDetails>(&existing->details) : nullptr;
  return details != nullptr ? details->sla_waiting_time : std::nullopt;
}

// A PodGroup and its sla-waiting-time.
using GroupKey = std::pair<PodGroup, std::optional<Millis>>;

// Equal PodGroups share a spec, so that the backlog can refuse them all at once.
struct InternedGroups {
  std::map<GroupKey, GroupSpecId> ids;
};

GroupSpecId intern(const GroupKey& key, Catalog& catalog, SchedulerId id) {
  const auto [entry, is_new] =
      catalog.edit_plugin_settings().edit<InternedGroups>().ids.try_emplace(key);
  if (!is_new) return entry->second;

  const PodGroup& group = key.first;
  const Queue* queue = find_queue(catalog.settings(), group.queue);
  GroupDetails details{.sla_waiting_time = key.second};
  std::int64_t task_sum = 0;
  for (const auto& [task, minimum] : group.min_task_member) task_sum += minimum;
  details.ignores_task_minimums = task_sum > group.min_member;
  if (!details.ignores_task_minimums) details.task_minimums = group.min_task_member;
  GroupSpec spec{.scheduler = id,
                 .queue = queue == nullptr
                              ? kNo<QueueId>
                              : static_cast<QueueId>(queue - queues_in(catalog.settings()).data()),
                 .min_member = group.min_member,
                 .priority = group.priority,
                 .details = std::move(details)};
  if (group.min_resources) spec.min_resources = catalog.resources().dense(*group.min_resources);
  return entry->second = catalog.add(std::move(spec));
}

}  // namespace

GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id) {
  const ExistingGroup* existing = request.existing_group;
  const PodGroup group =
      existing != nullptr ? dumped_group(request, *existing) : new_group(request);
  GroupBinding binding{
      .group = intern({group, sla_waiting_time(existing)}, catalog, id),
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
