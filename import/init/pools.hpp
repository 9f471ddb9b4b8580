#pragma once

#include <set>
#include <string>
#include <vector>

#include "import/init/cluster_dump.hpp"
#include "models/kube/node.hpp"

namespace muster::init {

// Nodes that are alike in all that scheduling and the bill depend on.
struct InferredPool {
  // The pool has the labels that all its nodes have, and the least of their allocatable.
  NodePool pool;
  std::vector<std::string> nodes;
  std::string remark;
  std::string guess;
};

// `selected` are the labels that some pod tells nodes apart by.
[[nodiscard]] std::vector<InferredPool> pools_of(const ClusterDump& dump,
                                                 const std::set<std::string>& selected);

// Whether the requests include a device, such as a GPU.
[[nodiscard]] bool has_device(const ResourceList& requests);

// A guessed loss model for spot nodes, as a dump shows no losses.
[[nodiscard]] YamlNode guessed_losses();

// As an entry of `nodePools`.
[[nodiscard]] YamlNode yaml_of(const InferredPool& found);

}  // namespace muster::init
