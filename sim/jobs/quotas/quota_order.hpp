#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/engine/world.hpp"

namespace muster {

// Shares out ResourceQuotas among jobs whose scheduler takes whole jobs in order of arrival.
// Pending pods count against a quota, so without an order, parts of several gangs could hold all of
// the quota while none can start.
class QuotaOrder {
 public:
  explicit QuotaOrder(const RunState& world) : world_(&world) {}

  // Whether the job's pods would only keep the quota from other jobs: the job has no pods yet, and
  // its minimum fits neither now nor beside the background's pods, which never end.
  [[nodiscard]] bool would_only_block_others(const Job& job);

  // Returns the pending pods whose deletion would make the quota admit a pod of `role`, or none.
  // Their jobs hold no node and arrived after `job`, or at any time if `job` holds a node.
  [[nodiscard]] std::vector<PodId> pods_to_withdraw(const Job& job, const RolePlan& role);

  // Records that the job has just been given a pod.
  void note_holder(const Job& job);

 private:
  // Keyed by Job::arrival.
  using Holders = std::map<std::uint64_t, JobId>;

  [[nodiscard]] bool minimum_fits(const JobPlan& plan, QuotaUsage usage) const;
  [[nodiscard]] int minimum_of(const JobPlan& plan) const;
  [[nodiscard]] const QuotaUsage& background_usage();
  [[nodiscard]] bool is_stale(const Holders::value_type& holder) const;

  const RunState* world_;
  // Keyed by namespace. Jobs that no longer have pods are dropped lazily.
  std::map<std::string, Holders> holders_;
  // The latest arrival that has ever been in `holders_`. Most of a backlog is later, and needs no
  // search.
  std::uint64_t last_holder_ = 0;
  std::optional<QuotaUsage> background_usage_;
  // By JobPlan::index: whether the plan's minimum fits beside the background's pods.
  std::map<std::size_t, bool> could_start_;
};

}  // namespace muster
