#include "scheduler/kueue/admission/quota_cache.hpp"

namespace muster::kueue {
namespace {

// A dumped workload has no choices, and counts in the first flavors that suit its pods.
Usage usage_of(const Group& group, const GroupSpec& spec) {
  Usage usage;
  for (std::size_t index = 0; index < pod_sets_of(spec).size(); ++index) {
    const PodSet& set = pod_sets_of(spec)[index];
    const int count = set.count - (index == 0 ? group.admission.reclaimable_pods : 0);
    std::size_t choice =
        index < group.admission.choices.size() ? group.admission.choices[index] : 0;
    for (const PodSet::Request& claim : set.requests) {
      if (claim.flavors.empty() || count == 0) continue;
      const int flavor = claim.flavors[choice % claim.flavors.size()];
      choice /= claim.flavors.size();
      for (const auto& [resource, amount] : claim.needs)
        add_use(usage, {{flavor, resource}, Int128{amount} * count});
    }
  }
  return usage;
}

}  // namespace

QuotaCache::QuotaCache(const Cluster& cluster, SchedulerId id)
    : cluster_(&cluster), id_(id), tree_(cluster.catalog()), holders_(tree_.queue_count()) {}

std::optional<QuotaTree::Member> QuotaCache::update(GroupId id) {
  const Group& group = (*cluster_)[id];
  const GroupSpec* spec = group.exists() ? &cluster_->spec_of(id) : nullptr;
  const bool holds = spec != nullptr && spec->scheduler == id_ && spec->queue != kNo<QueueId> &&
                     group.phase != GroupPhase::kPending;
  Usage usage = holds ? usage_of(group, *spec) : Usage();

  std::optional<QuotaTree::Member> relieved;
  if (auto& entry = entries_.grown_to(id)) {
    const Holder& old = **entry;
    if (holds && old.sequence == group.sequence && old.usage == usage) return std::nullopt;
    relieved = old.queue;
    tree_.charge(old.queue, old.usage, -1);
    holders_[*relieved].erase(*std::exchange(entry, std::nullopt));
  }
  if (!holds) return relieved;
  const QuotaTree::Member queue = index_of(spec->queue);
  tree_.charge(queue, usage, 1);
  entries_[id] = holders_[queue]
                     .insert({id, queue, spec->priority, group.admission.admitted_at,
                              queued_at(group), group.sequence, std::move(usage)})
                     .first;
  return relieved;
}

}  // namespace muster::kueue
