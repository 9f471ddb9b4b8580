#include "import/workloads/network_topology.hpp"

#include <array>

#include "document/scalars.hpp"
#include "import/objects/inter_pod_reader.hpp"

namespace muster {
namespace {

constexpr auto kTopologyModes =
    std::to_array<std::pair<std::string_view, bool>>({{"hard", true}, {"soft", false}});

SubGroupPolicy as_subgroup_policy(const Value& value) {
  value.allow_only({"name", "subGroupSize", "minSubGroups", "labelSelector", "matchLabelKeys",
                    "networkTopology"});
  SubGroupPolicy policy{.name = as_text(value["name"]),
                        .selector = as_label_selector(value["labelSelector"]),
                        .label_keys = as_names(value["matchLabelKeys"]),
                        .topology = as_network_topology(value["networkTopology"])};
  // Without a selector, every pod is selected.
  policy.selector.given = true;
  read_if_given(value, "subGroupSize", policy.size, integer_in(0));
  read_if_given(value, "minSubGroups", policy.min_subgroups, integer_in(0));
  return policy;
}

}  // namespace

std::optional<NetworkTopology> as_network_topology(const Value& value) {
  if (value.kind == Value::Kind::kNull) return std::nullopt;
  value.allow_only({"mode", "highestTierAllowed", "highestTierName"});
  NetworkTopology topology{.highest_tier_name = as_text(value["highestTierName"])};
  if (const Value* mode = value.find("mode")) topology.is_hard = as_choice(*mode, kTopologyModes);
  read_if_given(value, "highestTierAllowed", topology.highest_tier, integer_in(0));
  if (topology.highest_tier && !topology.highest_tier_name.empty())
    value["highestTierName"].refuse("and highestTierAllowed is given too", "keep one of them");
  return topology;
}

GroupLayout group_layout_in(const Value& spec) {
  return {as_network_topology(spec["networkTopology"]),
          as_list_of(spec["subGroupPolicy"], as_subgroup_policy)};
}

YamlNode yaml_of(const NetworkTopology& topology) {
  YamlNode node = YamlNode::map("mode", YamlNode::word(topology.is_hard ? "hard" : "soft"));
  if (topology.highest_tier)
    node.add("highestTierAllowed", YamlNode::number(*topology.highest_tier));
  if (!topology.highest_tier_name.empty())
    node.add("highestTierName", YamlNode::text(topology.highest_tier_name));
  return node;
}

}  // namespace muster
