#pragma once

#include <memory>
#include <optional>

#include "scheduler/core/placement/node_scan.hpp"
#include "scheduler/core/scheduler.hpp"

// Twins of the schedulers with none of their shortcuts: no index, no lines of like jobs, no running
// sums and no sleep. They share only the arithmetic, and must make the same decisions.
namespace muster::naive {

// A SchedulerFactory.
[[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id);

[[nodiscard]] std::unique_ptr<Scheduler> make_kube(Cluster& cluster, SchedulerId id);
[[nodiscard]] std::unique_ptr<Scheduler> make_volcano(Cluster& cluster, SchedulerId id);
[[nodiscard]] std::unique_ptr<Scheduler> make_fifo(Cluster& cluster, SchedulerId id);

[[nodiscard]] Eligibility eligibility_on(NodeId node, const PodClass& cls, const Cluster& cluster);

// Filters and scores by the pods around, whether or not the class has reason to mind them.
void mind_neighbours(std::vector<RatedNode>& nodes, const PodClass& cls, const NodePolicy& policy,
                     const Cluster& cluster);

// Looks at every node.
[[nodiscard]] std::optional<NodeId> best_node(const PodClass& cls, const NodePolicy& policy,
                                              const Cluster& cluster);

// For schedulers that act whenever anything at all has changed.
class Restless : public Scheduler {
 public:
  Restless(Cluster& state, SchedulerId own) : cluster(&state), id(own) {}

  [[nodiscard]] Millis next_cycle(Millis now) const final {
    return cluster->revision() == seen_ ? kNever : now;
  }

  void run_cycle(Cycle& cycle) final {
    decide(cycle);
    seen_ = cluster->revision();
  }

 protected:
  virtual void decide(Cycle& cycle) = 0;

  Cluster* cluster;
  SchedulerId id;

 private:
  std::uint64_t seen_ = 0;
};

}  // namespace muster::naive
