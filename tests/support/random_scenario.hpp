#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/support/random_dump.hpp"

namespace muster::test {

[[nodiscard]] inline std::vector<std::string> scheduler_names() {
  return {"kube", "volcano", "fifo", "kueue", "yunikorn", "coscheduling", "kube-gang"};
}

// A small, crowded scenario body for Play: mixed pools, taints, spot, priorities, queues, gangs of
// several roles, Spark, and one or more schedulers. It ends at its horizon.
// With `evicting`, Volcano may also preempt and reclaim, which its naive twin does not.
// With `cloudy`, it has prices and markets, and mostly an autoscaler.
[[nodiscard]] std::string random_scenario(std::uint64_t seed, bool evicting = false,
                                          bool cloudy = false);

// Objects to append that set up Kueue, YuniKorn and Coscheduling, with the queues that such a
// scenario names.
[[nodiscard]] std::string random_queues(std::uint64_t seed);

// Such a scenario in which features meet: up to three of all the schedulers, quotas, a dump, and
// a cloud. It has the pool `spare`, which is priced and empty.
struct MixedScenario {
  std::string settings;
  // Their entries, by name.
  std::map<std::string, std::string> workloads;
  // A document each. They include those of the dump.
  std::vector<std::string> objects;
  RandomDump dump;

  // The Scenario without its apiVersion and kind, and that with the objects, for Play.
  [[nodiscard]] std::string document() const;
  [[nodiscard]] std::string body() const;
};

[[nodiscard]] MixedScenario random_mixed_scenario(std::uint64_t seed);

}  // namespace muster::test
