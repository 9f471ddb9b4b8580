#pragma once

#include <span>
#include <string>
#include <vector>

#include "document/value.hpp"

// What the base of `check` takes from the new side, so that one snapshot of the cluster serves
// both. It takes inputs, and not what was read from them, so that the readers link its pools,
// queues and jobs as they would any others.
namespace muster {

// One side's inputs, with the overrides applied and the files that they name read.
struct Side {
  // The Scenario, or an empty map.
  Value settings;
  std::vector<Value> objects;

  // Of any kind: Node objects, NodePool objects or pools.
  [[nodiscard]] bool has_nodes() const;
};

// `paths` are the files and folders that `lender` was read from. Returns the kinds of object and
// the keys that `base` has borrowed.
std::vector<std::string> borrow_cluster(Side lender, std::span<const std::string> paths,
                                        Side& base);

}  // namespace muster
