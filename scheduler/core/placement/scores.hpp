#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "scheduler/core/placement/eligibility.hpp"

// kube-scheduler's scoring arithmetic, which other schedulers borrow. Each gives 0 to 100.
namespace muster {

// Scores are integers under kube-scheduler, but other schedulers keep fractions.
using Score = double;

inline constexpr Score kNoFit = -1;
inline constexpr int kMaxScore = 100;

// `part * 100 / whole` in integers. Dividing as doubles is several times faster.
[[nodiscard]] inline int percent(std::int64_t part, std::int64_t whole) {
  if (whole >= kMostForDoubles) return static_cast<int>(part * kMaxScore / whole);
  return static_cast<int>(static_cast<double>(part * kMaxScore) / static_cast<double>(whole));
}

// Rounds to a multiple of 2^-30, so that later sums are exact in any order.
[[nodiscard]] inline Score rounded_score(Score score) {
  constexpr Score kRounder = 1 << 22;
  return (score + kRounder) - kRounder;
}

// One resource of a node, with the incoming pod counted in `used`.
struct ResourceUse {
  std::int64_t used = 0;
  std::int64_t allocatable = 0;

  [[nodiscard]] int percent_free() const {
    return percent(allocatable - std::min(used, allocatable), allocatable);
  }
  [[nodiscard]] int percent_used() const {
    return percent(std::min(used, allocatable), allocatable);
  }
  [[nodiscard]] double share() const {
    return std::min(static_cast<double>(used) / static_cast<double>(allocatable), 1.0);
  }
};

// The node's load with `pods` more pods of `cls`.
[[nodiscard]] inline ResourceUse load_with(const NodeTable& nodes, NodeId node, ResourceId resource,
                                           const PodClass& cls, int pods = 1) {
  return {nodes.requested(node, resource) + pods * cls.request[resource],
          nodes.allocatable(node, resource)};
}

// The node's load with one more pod, where containers without requests count at scoring's defaults.
[[nodiscard]] inline ResourceUse scored_load(const NodeTable& nodes, NodeId node,
                                             ResourceId resource, const PodClass& cls) {
  if (resource > kMemory) return load_with(nodes, node, resource, cls);
  return {nodes.scored(node, resource) + (resource == kCpu ? cls.scored_cpu : cls.scored_memory),
          nodes.allocatable(node, resource)};
}

// A resource that the node lacks is left out, here and below.
template <int (ResourceUse::*kPercent)() const>
[[nodiscard]] int mean_percent(ResourceUse cpu, ResourceUse memory) {
  if (cpu.allocatable > 0 && memory.allocatable > 0)
    return ((cpu.*kPercent)() + (memory.*kPercent)()) / 2;
  if (cpu.allocatable > 0) return (cpu.*kPercent)();
  return memory.allocatable > 0 ? (memory.*kPercent)() : 0;
}

[[nodiscard]] inline int least_allocated(ResourceUse cpu, ResourceUse memory) {
  return mean_percent<&ResourceUse::percent_free>(cpu, memory);
}
[[nodiscard]] inline int most_allocated(ResourceUse cpu, ResourceUse memory) {
  return mean_percent<&ResourceUse::percent_used>(cpu, memory);
}

[[nodiscard]] inline int balance(ResourceUse first, ResourceUse second) {
  if (first.allocatable == 0 || second.allocatable == 0) return kMaxScore;
  return static_cast<int>((1 - std::abs((first.share() - second.share()) / 2)) * kMaxScore);
}

// One minus the standard deviation of the three shares.
[[nodiscard]] inline int balance(ResourceUse first, ResourceUse second, ResourceUse third) {
  if (third.allocatable == 0) return balance(first, second);
  if (second.allocatable == 0) return balance(first, third);
  if (first.allocatable == 0) return balance(second, third);
  const double mean = (first.share() + second.share() + third.share()) / 3;
  double squares = 0;
  for (const ResourceUse& each : {first, second, third}) {
    squares += (each.share() - mean) * (each.share() - mean);
  }
  return static_cast<int>((1 - std::sqrt(squares / 3)) * kMaxScore);
}

// `most` holds the largest of each figure among the feasible nodes.
[[nodiscard]] inline int taint_score(Preference own, Preference most) {
  return most.soft_taints == 0 ? kMaxScore
                               : kMaxScore - kMaxScore * own.soft_taints / most.soft_taints;
}

[[nodiscard]] inline int affinity_score(Preference own, Preference most) {
  return most.preferred_weight == 0 ? 0 : kMaxScore * own.preferred_weight / most.preferred_weight;
}

[[nodiscard]] inline Score preference_score(const PreferenceWeights& weights, Preference own,
                                            Preference most) {
  return weights.taints * taint_score(own, most) +
         weights.node_affinity * affinity_score(own, most);
}

[[nodiscard]] inline Preference largest(Preference first, Preference second) {
  return {std::max(first.soft_taints, second.soft_taints),
          std::max(first.preferred_weight, second.preferred_weight)};
}

}  // namespace muster
