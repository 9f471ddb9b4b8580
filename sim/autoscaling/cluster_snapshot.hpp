#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scheduler/core/placement/eligibility.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// Caches whether a pod fits a new node of a pool, by the node's labels, its taints and the room
// that the DaemonSets leave.
class PoolFitCache {
 public:
  explicit PoolFitCache(const CompiledScenario& compiled) : compiled_(&compiled) {}

  [[nodiscard]] const CompiledScenario& compiled() const { return *compiled_; }
  [[nodiscard]] bool operator()(ClassId cls, std::size_t pool);

 private:
  const CompiledScenario* compiled_;
  IdVector<ClassId, std::vector<bool>> answers_;
};

// The model of a cluster in which an autoscaler simulates scheduling. It applies the filters, and
// ignores scores, queues and gangs. The cluster must not change while the snapshot exists.
class ClusterSnapshot {
 public:
  ClusterSnapshot(const Cluster& cluster, PoolFitCache& pool_fit);

  [[nodiscard]] const Cluster& cluster() const { return *cluster_; }

  // Adds a node that is still booting. Requires: no mark() is waiting for its undo_to().
  void add_upcoming_node(std::size_t pool);
  // From now on only ready nodes take pods.
  void close_upcoming_nodes();

  // A ready node's index is its NodeId, and the upcoming nodes follow in the order of their adding.
  [[nodiscard]] std::size_t first_upcoming_index() const { return cluster_->nodes().slot_count(); }
  // The indices of the nodes that would take the pod if nothing had been placed.
  [[nodiscard]] std::span<const std::size_t> feasible_indices(ClassId cls) {
    return feasible_nodes_for(cls).indices;
  }
  // Requires: the index is one of the feasible ones.
  [[nodiscard]] bool has_room(std::size_t index, ClassId cls) const;
  void put(std::size_t index, ClassId cls);
  // The index of the node of each placement since the mark.
  [[nodiscard]] std::vector<std::size_t> indices_used_since(std::size_t mark) const;

  // Places a pod on the first node that fits. Returns whether there was one.
  bool place(ClassId cls);
  // Requires: the node has room, as a nominated node will.
  void place_on(NodeId node, ClassId cls) { put(index_of(node), cls); }
  // Makes the node take no more pods.
  void close(NodeId node);
  // The pods that this snapshot has placed on the node.
  [[nodiscard]] std::span<const ClassId> pods_added_to(NodeId node) const;

  // undo_to() reverts every placement and close() since the mark was taken.
  [[nodiscard]] std::size_t mark() const { return steps_.size(); }
  void undo_to(std::size_t mark);

  // Whether a new node of the pool would take the pod, given the pods on the other nodes.
  [[nodiscard]] bool fits_new_node(ClassId cls, std::size_t pool);
  // Whether host ports or anti-affinity keep a pod of `cls` off a node that runs `others`.
  [[nodiscard]] bool clashes(ClassId cls, std::span<const ClassId> others) const;

 private:
  // What the snapshot has changed on one node.
  struct SimulatedNode {
    Amounts taken;
    std::vector<ClassId> added_pods;
    bool closed = false;
  };

  struct UndoStep {
    std::size_t index;
    // kNo if the step closed the node.
    ClassId cls;
  };

  // The nodes that would take a pod of one class if nothing else were placed.
  struct FeasibleNodes {
    std::vector<std::size_t> indices;
    // The nodes before `first` were found full. That holds only while `undo_count` is current.
    std::size_t first = 0;
    std::uint64_t undo_count = 0;
  };

  [[nodiscard]] FeasibleNodes& feasible_nodes_for(ClassId cls);
  [[nodiscard]] bool inter_pod_allows(ClassId cls, const PoolPlan& pool);

  const Cluster* cluster_;
  PoolFitCache* pool_fit_;
  EligibilityTable eligibility_;
  std::vector<SimulatedNode> simulated_nodes_;
  std::vector<std::size_t> upcoming_;
  std::map<ClassId, FeasibleNodes> feasible_nodes_;
  std::vector<UndoStep> steps_;
  std::uint64_t undo_count_ = 0;
  // A copy of the cluster in which to test new nodes against inter-pod constraints.
  std::optional<Cluster> scratch_;
  // Cached results of inter_pod_allows, by pod class and the node's values of the topology keys.
  std::map<std::pair<ClassId, std::vector<std::string>>, bool> inter_pod_answers_;
};

}  // namespace muster
