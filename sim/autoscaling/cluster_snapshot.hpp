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

// Whether a new node of a pool would take a pod, by its labels, its taints and the room that the
// DaemonSets leave. Each answer is worked out once.
class Suitability {
 public:
  explicit Suitability(const CompiledScenario& compiled) : compiled_(&compiled) {}

  [[nodiscard]] const CompiledScenario& compiled() const { return *compiled_; }
  [[nodiscard]] bool operator()(ClassId cls, std::size_t pool);

 private:
  const CompiledScenario* compiled_;
  IdVector<ClassId, std::vector<bool>> answers_;
};

// An autoscaler's own picture of a cluster, in which it tries pods on the first node that will do.
// It knows the filters, and nothing of scores, queues or gangs. The cluster must not change.
class ClusterSnapshot {
 public:
  ClusterSnapshot(const Cluster& cluster, Suitability& suitability);

  [[nodiscard]] const Cluster& cluster() const { return *cluster_; }

  // Adds a node that is on its way. Requires: no trial is open.
  void expect(std::size_t pool);
  // From now on only ready nodes take pods.
  void forget_expected();

  // Returns whether a node had room.
  bool place(ClassId cls);
  // Requires: it has room, as a nominated node will.
  void place_on(NodeId node, ClassId cls) { put(index_of(node), cls); }
  // It takes no more pods.
  void close(NodeId node);
  // The pods that have been placed on it here.
  [[nodiscard]] std::span<const ClassId> guests_of(NodeId node) const;

  // For trials: takes back all that was placed or closed since the mark.
  [[nodiscard]] std::size_t mark() const { return steps_.size(); }
  void undo_to(std::size_t mark);

  // Whether a new node of the pool would take the pod, given the pods on the other nodes.
  [[nodiscard]] bool suits(ClassId cls, std::size_t pool);
  // Whether host ports or anti-affinity keep it off a node that has those.
  [[nodiscard]] bool clashes(ClassId cls, std::span<const ClassId> others) const;

 private:
  // A ready node's is at its NodeId, and the expected ones follow.
  struct Bin {
    Amounts taken;
    std::vector<ClassId> guests;
    bool closed = false;
  };

  struct Step {
    std::size_t bin;
    // kNo for a closing.
    ClassId cls;
  };

  // The bins that would take a pod of a class if nothing else were placed.
  struct Shortlist {
    std::vector<std::size_t> bins;
    // Those before it have been found full, as of that many undoings.
    std::size_t first = 0;
    std::uint64_t undoings = 0;
  };

  [[nodiscard]] Shortlist& shortlist_for(ClassId cls);
  [[nodiscard]] bool has_room(std::size_t bin, ClassId cls) const;
  [[nodiscard]] bool inter_pod_allows(ClassId cls, const PoolPlan& pool);
  void put(std::size_t bin, ClassId cls);

  const Cluster* cluster_;
  Suitability* suitability_;
  EligibilityTable eligibility_;
  std::vector<Bin> bins_;
  std::vector<std::size_t> expected_;
  std::map<ClassId, Shortlist> shortlists_;
  std::vector<Step> steps_;
  std::uint64_t undoings_ = 0;
  // To try new nodes in, for pods that mind their neighbours.
  std::optional<Cluster> scratch_;
  // By class and the node's values of the topology keys.
  std::map<std::pair<ClassId, std::vector<std::string>>, bool> company_;
};

}  // namespace muster
