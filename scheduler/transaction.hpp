#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>

#include "scheduler/scheduler.hpp"

namespace muster {

// Changes show in the cluster at once, and are undone unless committed.
class Transaction {
 public:
  explicit Transaction(Cluster& cluster) : cluster_(&cluster) {}
  Transaction(Transaction&& other) noexcept;
  Transaction& operator=(Transaction&&) = delete;
  ~Transaction();

  // Requires: `pod` is pending and fits on `node`.
  void place(PodId pod, NodeId node);
  // Promises `pod` room on `node` that is still being vacated. Requires: it has no nomination.
  void promise(PodId pod, NodeId node);

  // Makes the placements last, and reports them. Promises hold only while the transaction lives.
  void commit(Turn& turn);

  [[nodiscard]] bool empty() const { return steps_.empty(); }

 private:
  enum class Action : std::uint8_t { kPlace, kPromise };

  struct Step {
    Action action;
    PodId pod;
  };

  Cluster* cluster_;
  boost::container::small_vector<Step, 16> steps_;
};

}  // namespace muster
