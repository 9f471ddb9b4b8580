#pragma once

#include <string>
#include <vector>

#include "analysis/explain/context.hpp"

namespace muster {

// A sentence for each resource of which the wants could not all be met even if pods could be split
// over nodes. It is a maximum flow from roles through the nodes that they may use; its minimum cut
// names the roles that compete and the pools that they compete for.
[[nodiscard]] std::vector<std::string> find_shortages(
    const std::vector<ExplainContext::Want>& wants, const World& world);

}  // namespace muster
