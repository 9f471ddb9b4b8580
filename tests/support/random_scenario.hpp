#pragma once

#include <cstdint>
#include <string>

namespace muster::test {

// A small, crowded scenario body for Play: mixed pools, taints, spot, priorities, queues, gangs of
// several roles, Spark, and one or more schedulers. It ends at its horizon.
// With `evicting`, Volcano may also preempt and reclaim, which its naive twin does not.
// With `cloudy`, it has prices and markets, and mostly an autoscaler.
[[nodiscard]] std::string random_scenario(std::uint64_t seed, bool evicting = false,
                                          bool cloudy = false);

// Objects to append that set up Kueue, YuniKorn and Coscheduling, with the queues that such a
// scenario names.
[[nodiscard]] std::string random_queues(std::uint64_t seed);

}  // namespace muster::test
