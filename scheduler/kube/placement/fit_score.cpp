#include "scheduler/kube/placement/fit_score.hpp"

#include <algorithm>
#include <cmath>

namespace muster::kube {
namespace {

int along(const std::vector<FitStrategy::Point>& shape, int utilisation) {
  const auto to =
      std::ranges::lower_bound(shape, utilisation, {}, &FitStrategy::Point::utilisation);
  if (to == shape.end()) return 10 * shape.back().score;
  if (to == shape.begin()) return 10 * to->score;
  const auto from = std::prev(to);
  return 10 * from->score + 10 * (to->score - from->score) * (utilisation - from->utilisation) /
                                (to->utilisation - from->utilisation);
}

}  // namespace

FitScore::FitScore(const FitStrategy& strategy, const ResourceTable& resources)
    : strategy_(&strategy) {
  if (strategy.type != FitStrategy::Type::kRequestedToCapacityRatio &&
      strategy.resources == FitStrategy().resources)
    plain_type_ = strategy.type;
  for (const auto& [name, weight] : strategy.resources) {
    const ResourceId resource = resources.find(name);
    if (resource == kNoResource || resource == kPods) continue;
    parts_.push_back({resource, weight, resource > kPods && name != "ephemeral-storage"});
  }
}

int FitScore::score_of(ResourceUse load) const {
  switch (strategy_->type) {
    case FitStrategy::Type::kLeastAllocated:
      return load.percent_free();
    case FitStrategy::Type::kMostAllocated:
      return load.percent_used();
    case FitStrategy::Type::kRequestedToCapacityRatio:
      break;
  }
  return along(strategy_->shape, load.percent_used());
}

int FitScore::operator()(const NodeTable& nodes, NodeId node, const PodClass& cls) const {
  const bool by_curve = strategy_->type == FitStrategy::Type::kRequestedToCapacityRatio;
  std::int64_t sum = 0;
  std::int64_t weights = 0;
  for (const auto& [resource, weight, only_if_asked] : parts_) {
    const ResourceUse load = scored_load(nodes, node, resource, cls);
    if (load.allocatable == 0 || (only_if_asked && cls.request[resource] == 0)) continue;
    const int score = score_of(load);
    if (by_curve && score == 0) continue;
    sum += std::int64_t{score} * weight;
    weights += weight;
  }
  if (weights == 0) return 0;
  return static_cast<int>(by_curve ? (2 * sum + weights) / (2 * weights) : sum / weights);
}

}  // namespace muster::kube
