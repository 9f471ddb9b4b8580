#pragma once

#include <vector>

#include "import/workloads/context.hpp"
#include "models/job/workload.hpp"

// Each reads the value of the key that gives a workload its kind, and returns the workloads that
// result, with the settings of `base`.
namespace muster {

using Workloads = std::vector<Workload>;

[[nodiscard]] Workloads read_batch(const Value& batch, const Workload& base,
                                   WorkloadContext& context);
[[nodiscard]] Workloads read_gang(const Value& gang, const Workload& base,
                                  WorkloadContext& context);
[[nodiscard]] Workloads read_manifest(const Value& manifest, const Workload& base,
                                      WorkloadContext& context);

// One of the workloads that an entry with a pattern, or a file of several, gives: BASE-PART.
[[nodiscard]] inline Workload part_of(Workload base, const std::string& part) {
  base.name += "-" + part;
  return base;
}

}  // namespace muster
