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
  // Promises `pod` room on `node` that is still being vacated. Requires: it has no nomination.
  void nominate(PodId pod, NodeId node);
  // Takes away the nomination that `pod` has.
  void withdraw(PodId pod);

  // Sets a held pod terminating.
  void evict(PodId victim, PodId preemptor);
  // Takes back all but the first `steps`.
  void undo_to(std::size_t steps);

  // Makes the placements, withdrawals and evictions last, and reports them. Promises hold only
  // while the transaction lives.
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
