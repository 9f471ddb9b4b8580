#pragma once

#include <optional>
#include <vector>

#include "scheduler/core/placement/scores.hpp"
#include "scheduler/core/state/node_table.hpp"

namespace muster::kube {

// The score of NodeResourcesFit under one profile's strategy.
class FitScore {
 public:
  FitScore(const FitStrategy& strategy, const ResourceTable& resources);

  [[nodiscard]] int operator()(const NodeTable& nodes, NodeId node, const PodClass& cls) const;
  // The strategy's type, if it is the plain mean of the least or most allocated CPU and memory.
  [[nodiscard]] std::optional<FitStrategy::Type> on_cpu_and_memory() const { return plain_type_; }

 private:
  struct Part {
    ResourceId resource;
    int weight;
    // An extended resource counts only for a pod that asks for it.
    bool only_if_asked;
  };

  [[nodiscard]] int score_of(ResourceUse load) const;

  const FitStrategy* strategy_;
  std::optional<FitStrategy::Type> plain_type_;
  std::vector<Part> parts_;
};

}  // namespace muster::kube
