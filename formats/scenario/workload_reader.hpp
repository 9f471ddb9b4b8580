#pragma once

#include <vector>

#include "formats/value.hpp"
#include "models/workload.hpp"

namespace muster {

// One entry of `workloads`, which a grouped trace turns into several. `epoch` is the date of time
// 0.
[[nodiscard]] std::vector<Workload> read_workload(const Value& value, Millis epoch, Notes& notes);

}  // namespace muster
