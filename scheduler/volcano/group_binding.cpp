#include "scheduler/volcano/group_binding.hpp"

#include "base/text.hpp"
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/queue_tree.hpp"
#include "scheduler/volcano/topology/hypernode_list.hpp"
#include "scheduler/volcano/topology/links.hpp"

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
  if (!has_own_group(*request.job_template, members.size()))
    group.layout.topology = topology_in_annotations(members.front()->pod);
  return group;
}

std::optional<Millis> sla_waiting_time(const ExistingGroup* existing) {
  const auto* details =
      existing != nullptr ? std::any_cast<GroupDetails>(&existing->details) : nullptr;
  return details != nullptr ? details->sla_waiting_time : std::nullopt;
}

// `soft_tier` is the tier to which a soft topology is held.
std::optional<TierLimit> resolved(const std::optional<NetworkTopology>& topology, int soft_tier,
                                  const SchedulerSettings& settings) {
  if (!topology) return std::nullopt;
  if (!topology->is_hard) return TierLimit{.tier = soft_tier};
  if (topology->highest_tier) return TierLimit{.tier = *topology->highest_tier};
  const std::map<std::string, int> tiers = hypernodes_in(settings).named_tiers();
  const auto named = tiers.find(topology->highest_tier_name);
  return named == tiers.end() ? TierLimit{.is_hard = false} : TierLimit{.tier = named->second};
}

void add_layout(const GroupLayout& layout, const SchedulerSettings& settings,
                GroupDetails& details) {
  details.limit = resolved(layout.topology, TierLimit::kWholeCluster, settings);
  const int own_tier = details.limit.value_or(TierLimit()).tier;
  for (const SubGroupPolicy& policy : layout.subgroups)
    details.subgroups.push_back({policy, resolved(policy.topology, own_tier, settings)});
}

struct GroupKey {
  PodGroup group;
  std::optional<Millis> sla_waiting_time;
  // As in GroupDetails.
  bool is_dumped = false;
  // Volcano's webhook refuses a Volcano Job in a queue that has children.
  bool is_refused = false;

  auto operator<=>(const GroupKey&) const = default;
};

// Equal PodGroups share a spec, so that the backlog can refuse them all at once.
struct InternedGroups {
  std::map<GroupKey, GroupSpecId> ids;
};

GroupSpecId intern(const GroupKey& key, Catalog& catalog, SchedulerId id) {
  const auto [entry, is_new] =
      catalog.edit_plugin_settings().edit<InternedGroups>().ids.try_emplace(key);
  if (!is_new) return entry->second;

  const PodGroup& group = key.group;
  const Queue* queue = find_queue(catalog.settings(), group.queue);
  GroupDetails details{.sla_waiting_time = key.sla_waiting_time, .is_dumped = key.is_dumped};
  add_layout(group.layout, catalog.settings(), details);
  std::int64_t task_sum = 0;
  for (const auto& [task, minimum] : group.min_task_member) task_sum += minimum;
  details.ignores_task_minimums = task_sum > group.min_member;
  if (!details.ignores_task_minimums) details.task_minimums = group.min_task_member;
  GroupSpec spec{.scheduler = id,
                 .queue = queue == nullptr || key.is_refused
                              ? kNo<QueueId>
                              : static_cast<QueueId>(queue - queues_in(catalog.settings()).data()),
                 .min_member = group.min_member,
                 .priority = group.priority,
                 .inadmissible = {key.is_refused ? Reason::kQueueNotLeaf : Reason::kNone},
                 .details = std::move(details)};
  if (group.min_resources) spec.min_resources = catalog.resources().dense(*group.min_resources);
  return entry->second = catalog.add(std::move(spec));
}

}  // namespace

GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id) {
  const ExistingGroup* existing = request.existing_group;
  const PodGroup group =
      existing != nullptr ? dumped_group(request, *existing) : new_group(request);
  const Queue* queue = find_queue(catalog.settings(), group.queue);
  const bool is_in_parent = queue != nullptr && has_children(*queue, catalog.settings());
  const GroupKey key{
      group, sla_waiting_time(existing), existing != nullptr && !group.layout.subgroups.empty(),
      is_in_parent && existing == nullptr && request.job_template->group.summed_by_scheduler};
  GroupBinding binding{
      .group = intern(key, catalog, id),
      .needs_admission = true,
      .pods_await_admission = request.is_whole() && request.job_template->group.holds_back_pods};
  if (is_in_parent) {
    binding.note(request, kMissingQueueRule,
                 "its queue " + in_quotes(group.queue) + " has child queues, so " +
                     (key.is_refused ? "Volcano refuses the job"
                                     : "Volcano starts no job at all while this one exists"),
                 "name one of the queues beneath it");
    if (key.is_refused) binding.why_inadmissible = binding.misconfigurations.back().text();
  } else if (queue == nullptr) {
    binding.note(request, kMissingQueueRule,
                 "its queue " + in_quotes(group.queue) +
                     " is not among the inputs, and without it no job starts",
                 "add the Queue, or correct the name");
  }
  return binding;
}

}  // namespace muster::volcano
