#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/distribution.hpp"

namespace muster {

inline constexpr int kAnyNumber = std::numeric_limits<int>::max();

// What a provider does at one moment with one instance type in one zone.
struct MarketStep {
  Millis time = kNever;
  // From now on: how many nodes can exist, and whether new ones are to be had.
  int capacity = kAnyNumber;
  bool open = true;
  // It takes back this many nodes, and each node with this chance.
  int taken = 0;
  double share = 0;
};

// Recorded capacity, or recorded interruptions.
struct SpotTrace {
  Origin file;
  // In order of time. The first is at 0.
  std::vector<MarketStep> steps;
  Millis length = 0;
  // The time between its samples.
  Millis gap = kMinute;
};

// How nodes are lost and withheld. Each zone and instance type has its own run of it.
struct Market {
  // Every node is lost, and none is to be had until it is over.
  struct Outages {
    // From the end of one to the start of the next.
    Distribution after;
    Distribution lasting;
  };

  // Between outages, each node is lost with the chance `share`, and none is to be had for a while.
  struct Batches {
    Distribution every;
    double share = 0;
    Distribution lasting = Fixed{};
  };

  struct Replay {
    SpotTrace trace;
    // Nothing: the seed decides.
    std::optional<Millis> offset = 0;
    bool repeats = false;
  };

  // It keys the random streams.
  std::string name;
  // Of each node by itself, from ready to lost.
  std::optional<Distribution> lifetime;
  Millis max_lifetime = kNever;
  std::optional<Outages> outages;
  std::optional<Batches> batches;
  // Of being in an outage, between any two zones.
  double correlation = 0;
  int capacity = kAnyNumber;
  std::optional<Replay> replay;
  std::optional<Millis> notice;

  // Whether what happens to one node bears on another.
  [[nodiscard]] bool is_shared() const {
    return outages || batches || replay || capacity != kAnyNumber;
  }
  [[nodiscard]] bool takes_nodes() const {
    return lifetime || max_lifetime != kNever || outages || batches || replay;
  }
};

}  // namespace muster
