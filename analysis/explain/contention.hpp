#pragma once

#include <string>
#include <vector>

#include "analysis/explain/context.hpp"

namespace muster {

// Returns a sentence for each resource that would fall short even if pods could be split over
// nodes. It computes a maximum flow from roles through the nodes that they may use. The minimum cut
// names the roles that compete and the pools that they compete for.
[[nodiscard]] std::vector<std::string> find_shortages(
    const std::vector<ExplainContext::UnplacedPods>& unplaced_pods, const RunState& world);

}  // namespace muster
