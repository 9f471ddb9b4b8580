#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/engine/world.hpp"

namespace muster {

// Shares out ResourceQuotas among the jobs that `fifo` takes whole. Pending pods count against a
// quota, so without an order, parts of several gangs could hold all of it while none can start.
class QuotaOrder {
 public:
  explicit QuotaOrder(const World& world) : world_(&world) {}

  // Whether a job's pods would only keep the quota from others: it has none yet, and its minimum
  // fits neither now nor beside the pods that stay for good.
  [[nodiscard]] bool would_only_hoard(const Job& job);

  // For a pod that a quota refuses: the pending pods whose deletion would let it in, or none. They
  // belong to jobs that hold no node and that came later, or came at any time if `job` holds one.
  [[nodiscard]] std::vector<PodId> pods_to_withdraw(const Job& job, const RolePlan& role);

  // For a job that has just been given a pod.
  void note_holder(const Job& job);

 private:
  // By arrival.
  using Holders = std::map<std::uint64_t, JobId>;

  [[nodiscard]] bool minimum_fits(const JobPlan& plan, QuotaUsage usage) const;
  [[nodiscard]] int minimum_of(const JobPlan& plan) const;
  [[nodiscard]] const QuotaUsage& taken_for_good();
  [[nodiscard]] bool is_stale(const Holders::value_type& holder) const;

  const World* world_;
  // By namespace. Jobs that no longer have pods are dropped when they are met.
  std::map<std::string, Holders> holders_;
  // The latest arrival that has ever been among them. Most of a backlog comes after it.
  std::uint64_t last_holder_ = 0;
  std::optional<QuotaUsage> taken_for_good_;
  // By JobPlan::index: whether its minimum fits beside the pods that stay for good.
  std::map<std::size_t, bool> could_start_;
};

}  // namespace muster
