#pragma once

#include <span>
#include <vector>

#include "import/init/nodes/pools.hpp"
#include "models/job/workload.hpp"

// Invented pools and jobs, which let a first scenario run although its dump has no nodes or no
// jobs.
namespace muster::init {

// Pools with room for a job of each workload at once.
[[nodiscard]] std::vector<InferredPool> pools_for(std::span<const Workload> workloads);

// An entry of `workloads` that keeps about half of the largest pool busy.
[[nodiscard]] YamlNode example_for(const std::vector<InferredPool>& pools);

}  // namespace muster::init
