#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {

// A node that Karpenter means to launch, and the pods that it is for.
struct Claim {
  // The offerings that would hold them, in the order of trying: spot first, then the cheapest.
  std::vector<std::size_t> options;
  std::vector<ClassId> pods;
  Amounts requested;
};

// Karpenter's packing. A pod joins the emptiest claim that some offering could still hold, or else
// opens one in the first NodePool, by weight, that can take it within its limits.
class ClaimPacker {
 public:
  explicit ClaimPacker(const CompiledScenario& compiled);

  // Pods that no offering would take are left out.
  [[nodiscard]] std::vector<Claim> pack(const Demand& demand, ClusterSnapshot& snapshot,
                                        const Census& census) const;
  // One claim for all of them, of the offerings below a price. Nothing if there is none.
  [[nodiscard]] std::optional<Claim> pack_in_one(const Demand& demand, ClusterSnapshot& snapshot,
                                                 const Census& census, double below) const;
  // Whether its NodePool's limits leave room for one more of an offering.
  [[nodiscard]] bool has_headroom(std::size_t pool, const Census& census) const;

 private:
  // What a NodePool's limits leave.
  struct Headroom {
    Amounts resources;
    int nodes = 0;

    [[nodiscard]] bool allows(const Amounts& capacity) const {
      return nodes > 0 && (capacity <= resources).all();
    }
  };

  struct Shelf {
    std::vector<std::size_t> offerings;
    Headroom limits;
  };

  [[nodiscard]] std::vector<Headroom> headroom_under(const Census& census) const;
  // Takes the largest of its options from the headroom, as Karpenter cannot know which will come.
  [[nodiscard]] std::optional<Claim> open(ClassId cls, ClusterSnapshot& snapshot,
                                          const Census& census,
                                          std::vector<Headroom>& headroom) const;
  [[nodiscard]] bool join(Claim& claim, ClassId cls, ClusterSnapshot& snapshot) const;

  const CompiledScenario* compiled_;
  // One for each NodePool, the weightiest first.
  std::vector<Shelf> shelves_;
};

}  // namespace muster
