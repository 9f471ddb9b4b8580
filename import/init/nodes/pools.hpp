#pragma once

#include <optional>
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
  // The provider's or the user's name for the group of its nodes, if they have one.
  std::string node_group;
  // Karpenter's NodePool that launches such nodes. The scenario then has no pool for them.
  std::string node_pool;
  struct Bounds {
    int min = 0;
    int max = 0;
    std::string guess;
  };
  // Set if Cluster Autoscaler scales the pool.
  std::optional<Bounds> bounds;
  // The racks and blocks of its nodes, whose labels `pool` lacks.
  std::vector<TopologyLevel> layout;
};

// Whether a Node is a virtual kubelet, which stands for a service and for no machine.
[[nodiscard]] bool is_virtual_node(const Value& node);

// `selected` are the labels that some pod tells nodes apart by. `levels` are those that name racks
// or blocks, beside the usual ones. A level that is selected too parts pools unless `joins_racks`.
[[nodiscard]] std::vector<InferredPool> pools_of(const ClusterDump& dump,
                                                 const std::set<std::string>& selected,
                                                 const std::set<std::string>& levels = {},
                                                 bool joins_racks = true);

// A guessed loss model for spot nodes, as a dump shows no losses.
[[nodiscard]] YamlNode guessed_losses(Provider provider, bool is_replay);

// As an entry of `nodePools`.
[[nodiscard]] YamlNode yaml_of(const InferredPool& found, bool is_replay);
[[nodiscard]] YamlNode yaml_of(const std::vector<Taint>& taints);

}  // namespace muster::init
