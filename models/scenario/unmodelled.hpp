#pragma once

#include <vector>

#include "models/scenario/scenario.hpp"

namespace muster {

// The settings of the workload, its pods and the cluster that muster does not model, and that could
// decide whether its pods get nodes. No verdict on the workload is sure unless this is empty.
[[nodiscard]] std::vector<Unmodelled> unmodelled_for(const Workload& workload,
                                                     const Scenario& scenario);

}  // namespace muster
