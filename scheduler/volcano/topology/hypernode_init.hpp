#pragma once

#include <optional>

#include "import/init/cluster_dump.hpp"

// How `init` carries HyperNodes over to pools, whose nodes have no names.
namespace muster::volcano {

// Gives the nodes that a HyperNode picks by name a label, and has the HyperNode select that
// instead. Drops the HyperNodes that the controller will discover again.
void label_hypernode_members(init::ClusterDump& dump);

// The part of the controller's file that discovers HyperNodes by labels, if it has one.
[[nodiscard]] std::optional<YamlNode> copy_discovery(const Value& file);

}  // namespace muster::volcano
