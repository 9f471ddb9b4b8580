#pragma once

#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/kueue/admission/quota_tree.hpp"
#include "scheduler/kueue/local_queues/usage_ledger.hpp"
#include "scheduler/kueue/topology/topology_cache.hpp"

namespace muster::kueue {

// A workload that holds quota.
struct AdmittedWorkload {
  GroupId group{};
  QuotaTree::MemberId queue = 0;
  std::int32_t priority = 0;
  Millis admitted_at = 0;
  Millis queued_at = 0;
  std::uint64_t sequence = 0;
  Usage usage;
  // See WorkloadSpec::local_queue.
  const std::string* local_queue = nullptr;
  // It was preempted, and keeps its quota until its job is inactive. `group` may have gone.
  bool is_evicted = false;
  DomainUsage domains;

  // In the order of preemption: those already evicted, the lowest priority, the latest admitted.
  bool operator<(const AdmittedWorkload& other) const {
    return std::tie(other.is_evicted, priority, other.admitted_at, other.sequence) <
           std::tie(is_evicted, other.priority, admitted_at, sequence);
  }
};

// Kueue's cache: the admitted workloads of each ClusterQueue, and the quota that they use.
class QuotaCache {
 public:
  using AdmittedSet = std::set<AdmittedWorkload>;

  // For `pins`, see TopologyCache.
  QuotaCache(const Cluster& cluster, SchedulerId id, Pins* pins = nullptr);

  // Quota that a queue has got back.
  struct Freed {
    QuotaTree::MemberId queue;
    Usage usage;
    DomainUsage domains;
  };

  // Brings one group's entry up to date.
  std::optional<Freed> update(GroupId group);
  // For an admitted workload that has been given other domains.
  void update_domains(GroupId group);
  // Parts an admitted workload from its group. It stays, at the same address, until release().
  const AdmittedWorkload& mark_evicted(GroupId group);
  void release(const AdmittedWorkload& evicted);
  // Takes an admitted workload's usage off the tree with a sign of -1, and puts it back with 1.
  void count(const AdmittedWorkload& admitted, int sign) {
    tree_.charge(admitted.queue, admitted.usage, sign);
    topology_.count(admitted.domains, sign);
  }

  [[nodiscard]] QuotaTree& tree() { return tree_; }
  [[nodiscard]] TopologyCache& topology() { return topology_; }
  [[nodiscard]] const Cluster& cluster() const { return *cluster_; }
  [[nodiscard]] const AdmittedSet& admitted_in(QuotaTree::MemberId queue) const {
    return admitted_[queue];
  }
  // Null unless the group is admitted.
  [[nodiscard]] const AdmittedWorkload* find(GroupId group) const {
    const auto& entry = entries_[group];
    return entry ? &**entry : nullptr;
  }
  // Null unless the queue orders workloads by their LocalQueues' usage.
  [[nodiscard]] const UsageLedger* ledger_of(QuotaTree::MemberId queue) const {
    return config().orders_by_usage(tree_.rules(queue)) ? UsageLedger::of(*cluster_, id_) : nullptr;
  }
  [[nodiscard]] const KueueConfig& config() const {
    return config_in(cluster_->catalog().settings());
  }

 private:
  const Cluster* cluster_;
  SchedulerId id_;
  QuotaTree tree_;
  TopologyCache topology_;
  std::vector<AdmittedSet> admitted_;
  IdVector<GroupId, std::optional<AdmittedSet::iterator>> entries_;
};

// Whether the group is an admitted workload whose pods are not ready.
[[nodiscard]] inline bool awaits_pods(const Group& group, const Cluster& cluster) {
  return group.exists() && cluster.catalog()[group.spec].admission &&
         (group.phase == GroupPhase::kInqueue || group.phase == GroupPhase::kUnknown);
}

// The timestamp by which a workload is ordered in its queue.
[[nodiscard]] inline Millis queued_at(const Group& group) {
  return requeue_state_of(group).requeued_at.value_or(group.age.created);
}

}  // namespace muster::kueue
