#pragma once

#include <string_view>

#include "import/workloads/kinds.hpp"

namespace muster {

inline constexpr std::string_view kPaastaConfigKey = "paastaConfig";

// Reads a workload's `tron`.
[[nodiscard]] Workloads read_tron(const Value& tron, const Workload& base,
                                  WorkloadContext& context);

}  // namespace muster
