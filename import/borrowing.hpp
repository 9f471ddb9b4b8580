#pragma once

#include <span>
#include <string>
#include <vector>

#include "document/value.hpp"

// `check` compares new inputs with a base. The base borrows the cluster's objects from the new
// inputs, so that one snapshot of the cluster serves both. Borrowing happens before reading, so the
// readers link the borrowed pools, queues and jobs like any others.
namespace muster {

// The base's inputs or the new ones, with overrides applied and the files that they name read.
struct LoadedDocuments {
  // The Scenario, or an empty map.
  Value settings;
  std::vector<Value> objects;

  // Whether there are Node objects, NodePool objects or `nodePools`.
  [[nodiscard]] bool has_nodes() const;
};

// `paths` are the files and folders that `lender` was read from. Returns the kinds of object and
// the keys that `base` has borrowed.
std::vector<std::string> borrow_cluster(LoadedDocuments lender, std::span<const std::string> paths,
                                        LoadedDocuments& base);

}  // namespace muster
