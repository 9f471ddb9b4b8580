#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "models/kube/selector.hpp"

namespace muster {

inline constexpr std::string_view kDefaultSchedulerName = "default-scheduler";

// The weights of the scores that are normalised over the feasible nodes.
struct PreferenceWeights {
  int taints = 3;
  int node_affinity = 2;
  int spread = 2;
  int pod_affinity = 2;
  // What an existing pod's required affinity adds to the raw score of the pods that it asks for.
  int required_affinity = 1;
};

// How NodeResourcesFit scores.
struct FitStrategy {
  enum class Type : std::uint8_t { kLeastAllocated, kMostAllocated, kRequestedToCapacityRatio };

  struct Point {
    int utilisation = 0;
    int score = 0;

    bool operator==(const Point&) const = default;
  };

  Type type = Type::kLeastAllocated;
  std::vector<std::pair<std::string, int>> resources = {{"cpu", 1}, {"memory", 1}};
  // In order of utilisation, with scores from 0 to 10.
  std::vector<Point> shape;

  bool operator==(const FitStrategy&) const = default;
};

// One profile of a KubeSchedulerConfiguration. A disabled score has the weight 0.
struct KubeProfile {
  std::string name{kDefaultSchedulerName};
  PreferenceWeights weights;
  int fit_weight = 1;
  int balance_weight = 1;
  FitStrategy strategy;
  bool preempts = true;
};

struct DisruptionBudget {
  // A count, or a percentage of the pods that it selects.
  struct Bound {
    int value = 0;
    bool percent = false;
  };

  std::string name_space;
  LabelSelector pods;
  Bound bound;
  // Whether `bound` is minAvailable, and not maxUnavailable.
  bool is_minimum = true;
  // From its status, which outranks the bound.
  std::optional<int> allowed_at_start;
};

}  // namespace muster
