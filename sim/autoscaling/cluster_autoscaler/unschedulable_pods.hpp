#pragma once

#include <span>
#include <vector>
#include "sim/autoscaling/demand.hpp"
#include "sim/engine/world.hpp"

namespace muster {

// A pod for which Cluster Autoscaler looks for a node.
struct UnschedulablePod {
  ClassId cls;
  Millis created;
};

// Remembers when the pending pods were created, which the cluster does not.
class PodAges {
 public:
  explicit PodAges(const RunState& world) : world_(&world) {}

  // Dates to now the pods that were created since the last call.
  void note_new_pods();
  // As many of the oldest pending pods of each class as `demand` counts.
  [[nodiscard]] std::vector<UnschedulablePod> pods_of(Demand demand);

 private:
  struct Creation {
    std::uint64_t sequence = 0;
    Millis time = 0;
  };

  [[nodiscard]] Millis creation_of(const Pod& pod) const;

  const RunState* world_;
  // For each instant since the last pods_of, the last pod that it created.
  std::vector<Creation> instants_;
  IdVector<PodId, Creation> known_;
};

// Places the pods that fit in `snapshot`, and returns the rest. Cluster Autoscaler takes pods of
// one priority in no set order, and puts each on the next node that has room. That packs worse than
// its estimate of a scale-up, so a later scan can buy more nodes for the same pods.
[[nodiscard]] std::vector<UnschedulablePod> filter_out_schedulable(
    std::vector<UnschedulablePod> pods, ClusterSnapshot& snapshot, RandomStream random);

// Whether Cluster Autoscaler waits for more pods before it scales up for these.
[[nodiscard]] bool are_all_new(std::span<const UnschedulablePod> pods, const Catalog& catalog,
                               Millis now);

}  // namespace muster
