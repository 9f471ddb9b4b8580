#pragma once

#include <vector>

#include "scheduler/node_table.hpp"
#include "scheduler/scores.hpp"

namespace muster::kube {

// The score of NodeResourcesFit under one profile's strategy.
class FitScore {
 public:
  FitScore(const FitStrategy& strategy, const ResourceTable& resources);

  [[nodiscard]] int operator()(const NodeTable& nodes, NodeId node, const PodClass& cls) const {
    if (!is_default_) return weigh_resources(nodes, node, cls);
    return least_allocated(scored_load(nodes, node, kCpu, cls),
                           scored_load(nodes, node, kMemory, cls));
  }

 private:
  struct Part {
    ResourceId resource;
    int weight;
    // An extended resource counts only for a pod that asks for it.
    bool only_if_asked;
  };

  [[nodiscard]] int weigh_resources(const NodeTable& nodes, NodeId node, const PodClass& cls) const;
  [[nodiscard]] int score_of(Load load) const;

  const FitStrategy* strategy_;
  bool is_default_;
  std::vector<Part> parts_;
};

}  // namespace muster::kube
