#include "scheduler/kueue/admission/quota_cache.hpp"
#include <algorithm>

namespace muster::kueue {
namespace {

// A dumped workload with no choices counts in the first flavors that suit its pods.
Usage usage_of(const Group& group, const GroupSpec& spec) {
  Usage usage;
  int reclaimable = group.admission.reclaimable_pods;
  for (std::size_t index = 0; index < pod_sets_of(spec).size(); ++index) {
    const PodSet& set = pod_sets_of(spec)[index];
    const int count = std::max(0, set.count - reclaimable);
    reclaimable -= set.count - count;
    std::size_t choice =
        index < group.admission.choices.size() ? group.admission.choices[index] : 0;
    for (const PodSet::Request& request : set.requests) {
      if (request.flavors.empty() || count == 0) continue;
      const int flavor = request.flavors[choice % request.flavors.size()];
      choice /= request.flavors.size();
      for (const auto& [resource, amount] : request.needs)
        add_use(usage, {{flavor, resource}, Int128{amount} * count});
    }
  }
  return usage;
}

}  // namespace

QuotaCache::QuotaCache(const Cluster& cluster, SchedulerId id, Pins* pins)
    : cluster_(&cluster),
      id_(id),
      tree_(cluster.catalog()),
      topology_(cluster, pins),
      admitted_(tree_.queue_count()) {}

std::optional<QuotaCache::Freed> QuotaCache::update(GroupId id) {
  const Group& group = (*cluster_)[id];
  const GroupSpec* spec = group.exists() ? &cluster_->spec_of(id) : nullptr;
  const bool holds = spec != nullptr && spec->scheduler == id_ && spec->queue != kNo<QueueId> &&
                     group.phase != GroupPhase::kPending;
  Usage usage = holds ? usage_of(group, *spec) : Usage();

  std::optional<Freed> freed;
  if (auto& entry = entries_.grown_to(id)) {
    const AdmittedWorkload& old = **entry;
    if (holds && old.sequence == group.sequence && old.usage == usage) return std::nullopt;
    freed = {old.queue, old.usage};
    if (holds && old.sequence == group.sequence) {
      for (const FlavorAmount& kept : usage)
        add_use(freed->usage, {kept.flavor_resource, -kept.amount});
    } else {
      freed->domains = old.domains;
    }
    topology_.commit(old.domains, -1);
    tree_.charge(old.queue, old.usage, -1);
    admitted_[freed->queue].erase(*std::exchange(entry, std::nullopt));
  }
  if (!holds) return freed;
  const QuotaTree::MemberId queue = index_of(spec->queue);
  tree_.charge(queue, usage, 1);
  DomainUsage domains = domain_usage_of(group, *spec, config());
  topology_.commit(domains, 1);
  entries_[id] = admitted_[queue]
                     .insert({id, queue, spec->priority, group.admission.admitted_at,
                              queued_at(group), group.sequence, std::move(usage),
                              &workload_of(*spec).local_queue, false, std::move(domains)})
                     .first;
  return freed;
}

void QuotaCache::update_domains(GroupId group) {
  std::optional<AdmittedSet::iterator>& entry = entries_[group];
  if (!entry) return;
  AdmittedSet& admitted = admitted_[(*entry)->queue];
  AdmittedSet::node_type node = admitted.extract(*entry);
  topology_.commit(node.value().domains, -1);
  node.value().domains = domain_usage_of((*cluster_)[group], cluster_->spec_of(group), config());
  topology_.commit(node.value().domains, 1);
  entry = admitted.insert(std::move(node)).position;
}

const AdmittedWorkload& QuotaCache::mark_evicted(GroupId group) {
  const AdmittedSet::iterator entry = *std::exchange(entries_[group], std::nullopt);
  AdmittedSet& admitted = admitted_[entry->queue];
  AdmittedSet::node_type node = admitted.extract(entry);
  node.value().is_evicted = true;
  return *admitted.insert(std::move(node)).position;
}

void QuotaCache::release(const AdmittedWorkload& evicted) {
  tree_.charge(evicted.queue, evicted.usage, -1);
  topology_.commit(evicted.domains, -1);
  AdmittedSet& admitted = admitted_[evicted.queue];
  admitted.erase(admitted.find(evicted));
}

}  // namespace muster::kueue
