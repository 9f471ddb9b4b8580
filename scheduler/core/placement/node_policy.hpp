#pragma once

#include <span>

#include "scheduler/core/placement/scores.hpp"

namespace muster {

// One scheduler's view of a node: whether a pod has room there, and how good a place it is.
class NodePolicy {
 public:
  virtual ~NodePolicy() = default;

  // Writes the score of each of `nodes` for a pod of `cls`, or kNoFit. A score may depend only on
  // its node, because it is cached until the change log names that node.
  virtual void rate(const PodClass& cls, std::span<const NodeId> nodes,
                    std::span<Score> scores) const = 0;

  [[nodiscard]] virtual const PreferenceWeights& weights(const PodClass& cls) const = 0;

  // Whether a pod of `cls` must leave free the room of a nominated pod of the class `nominee`.
  [[nodiscard]] virtual bool yields_to(const PodClass& cls, const PodClass& nominee) const = 0;
};

}  // namespace muster
