#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>

#include "scheduler/core/scheduler.hpp"

namespace muster {

// Changes show in the cluster at once, and are undone unless committed.
class Transaction {
 public:
  explicit Transaction(Cluster& cluster) : cluster_(&cluster) {}
  Transaction(Transaction&& other) noexcept;
  Transaction& operator=(Transaction&&) = delete;
  ~Transaction() { undo_to(0); }

  // Requires: `pod` is pending and fits on `node`.
  void place(PodId pod, NodeId node);
  // Nominates `pod` to `node`, where it waits for terminating pods. Requires: `pod` has no
  // nomination.
  void nominate(PodId pod, NodeId node);
  // Takes away the nomination that `pod` has.
  void withdraw(PodId pod);

  // Marks a bound or running pod as terminating.
  void evict(PodId victim, PodId preemptor);
  // Undoes all but the first `steps` steps.
  void undo_to(std::size_t steps);

  // Makes the placements, withdrawals and evictions permanent, and records them in `cycle`.
  // Nominations last only as long as the transaction.
  void commit(Cycle& cycle);

  [[nodiscard]] bool empty() const { return steps_.empty(); }

 private:
  enum class Action : std::uint8_t { kPlace, kNominate, kWithdraw, kEvict };

  struct Step {
    Action action;
    PodId pod;
    PodId preemptor = kNo<PodId>;
    NodeId nominated = kNo<NodeId>;
  };

  Cluster* cluster_;
  boost::container::small_vector<Step, 16> steps_;
};

}  // namespace muster
