#pragma once

#include "import/workloads/kinds.hpp"

namespace muster {

// Reads a workload's `flyte`.
[[nodiscard]] Workloads read_flyte(const Value& value, const Workload& base,
                                   WorkloadContext& context);

}  // namespace muster
