#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/core/topology/gang_room.hpp"

namespace muster {

enum class TopologyMode : std::uint8_t {
  // One domain of the tier, or none at all.
  kRequired,
  // One domain of the tier, or else of the next above, or else as few of the widest as will do.
  kPreferred,
  // One domain of the tier, or else several. Those with the least room are filled first.
  kUnconstrained,
};

// The part of a gang that one domain takes.
struct GangShare {
  DomainId domain{};
  // The leader is not among them.
  int pods = 0;
  bool has_leader = false;
};

// Shares out a gang of `pods` and its leader, if it has one, among the lowest domains. They are in
// the order of their paths. Of the domains that would do, it takes the one with the least room, and
// within that as few as will do at each tier. Requires: `tier` is not below the widest layer's.
[[nodiscard]] std::optional<std::vector<GangShare>> place_gang(GangRoom& room, int pods,
                                                               TopologyMode mode, int tier);

}  // namespace muster
