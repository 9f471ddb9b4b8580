#include "import/scenario/topology_reader.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "document/scalars.hpp"

namespace muster {
namespace {

TopologyLevel as_topology_level(const Value& entry) {
  entry.allow_only({"label", "nodes", "values"});
  const auto size = integer_in(1, limits::kNodes);
  const Value& nodes = entry.require("nodes");
  TopologyLevel level{as_name(entry.require("label")),
                      nodes.is_list() ? as_list_of(nodes, size) : std::vector{size(nodes)},
                      as_list_of(entry["values"], as_text)};
  if (level.nodes.empty()) nodes.refuse("so no domain has a size", "give at least one number");
  return level;
}

}  // namespace

void read_topology(const Value& topology, NodePool& pool) {
  std::vector<TopologyLevel> levels;
  for (const Value& entry : topology.list()) {
    TopologyLevel level = as_topology_level(entry);
    const Value& label = entry["label"];
    if (level.label == kHostnameLabel)
      label.refuse("but each node is a host already", "remove this level");
    if (pool.kind.labels.contains(level.label))
      label.refuse("but the pool gives all its nodes one value of it", "remove one of the two");
    if (std::ranges::count(levels, level.label, &TopologyLevel::label) > 0)
      label.refuse("which an earlier level has too", "give each level its own label");
    levels.push_back(std::move(level));
  }
  if (levels.empty()) return;
  if (pool.max) {
    throw InputError(topology.origin, "muster cannot tell in which rack an autoscaled node lands",
                     "give the pool a count, or make each rack a pool with its own label");
  }
  std::ranges::stable_sort(levels, std::greater(),
                           [](const TopologyLevel& each) { return std::ranges::max(each.nodes); });
  pool.topology = std::make_shared<const std::vector<TopologyLevel>>(std::move(levels));
}

}  // namespace muster
