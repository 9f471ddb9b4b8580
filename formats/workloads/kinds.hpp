#pragma once

#include <vector>

#include "formats/value.hpp"
#include "models/workload.hpp"

// Each reads the value of the key that gives a workload its kind, and returns the workloads that
// result, with the settings of `base`.
namespace muster {

[[nodiscard]] std::vector<Workload> read_gang(const Value& gang, Workload base, Notes& notes);
[[nodiscard]] std::vector<Workload> read_spark(const Value& spark, Workload base, Notes& notes);

}  // namespace muster
