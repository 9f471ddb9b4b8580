#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "document/yaml_node.hpp"
#include "models/kube/node.hpp"

// Finds the racks and blocks of a dump's nodes.
namespace muster::init {

// Adds the labels that an object names as the levels of a topology, but for the hostname.
void add_level_labels(const YamlNode& object, std::set<std::string>& keys);

// Whether providers or common practice use the label for a rack, a block or the like.
[[nodiscard]] bool is_usual_level_label(const std::string& key);

// The `topology` that gives a pool's nodes those labels. Requires: `nodes` have the same keys.
[[nodiscard]] std::vector<TopologyLevel> layout_of(std::vector<Labels> nodes);

// Drops the values of each level whose domains need no names: no pod selects one, and none has
// nodes in two places.
void forget_needless_values(std::span<std::vector<TopologyLevel>* const> layouts,
                            const std::set<std::string>& selected);

[[nodiscard]] YamlNode yaml_of(const std::vector<TopologyLevel>& layout);

}  // namespace muster::init
