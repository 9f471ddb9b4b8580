#pragma once

#include <set>
#include <string>
#include <vector>

#include "import/objects/kinds.hpp"
#include "import/redaction/field_rules.hpp"
#include "scheduler/volcano/topology/hypernode_list.hpp"

namespace muster::volcano {

inline constexpr std::string_view kTopologyGroup = "topology.volcano.sh";
// The controller's file, and its key that configures the discovery of HyperNodes.
inline constexpr std::string_view kControllerKey = "volcano-controller.conf";
inline constexpr std::string_view kDiscoveryKey = "networkTopologyDiscovery";

[[nodiscard]] HyperNode as_hypernode(const Value& object);
void read_hypernode(const Value& object, ObjectReading& reading);

// The networkTopologyTypes of the controller's file. Null unless it enables discovery by labels.
[[nodiscard]] const Value* discovered_types_in(const Value& file);
void read_discovery(const Value& file, ObjectReading& reading);
// What may be shown of that file. Other sources of discovery have addresses and credentials.
[[nodiscard]] const RedactionScope& scope_of_controller_file();

// Those of `names` that the pattern of a regexMatch finds. Nothing if muster cannot evaluate it.
[[nodiscard]] std::optional<std::vector<std::string>> names_matching(
    const std::string& pattern, const std::vector<std::string>& names);

}  // namespace muster::volcano
