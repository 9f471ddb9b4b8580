#pragma once

#include <optional>
#include <vector>

#include "models/scenario/job_slice.hpp"
#include "sim/engine/simulation.hpp"
#include "sim/metrics/job_statistics.hpp"

namespace muster {

// The index of one workload, or nothing for all workloads together.
using WorkloadScope = std::optional<std::size_t>;

// Throws InputError if the objective names no workload.
[[nodiscard]] std::vector<WorkloadScope> scopes_of(const Objective& objective,
                                                   const Scenario& scenario);

// For each of the scenario's job plans: whether its jobs are in both the scope and the slice.
[[nodiscard]] std::vector<bool> plans_within(const CompiledScenario& compiled, WorkloadScope scope,
                                             const JobSlice& slice);

// The ranges of GPUs, such as "5-8", below which every run has the metrics of its jobs as
// `gpus.5-8`. There are none if all jobs are in one range.
[[nodiscard]] std::vector<std::string> gpu_ranges_of(const CompiledScenario& compiled);

// The outcome of a run with no events: the paths of the metrics that `measure` gives.
[[nodiscard]] Outcome shape_of_outcomes(const CompiledScenario& compiled);

// Simulates, and adds the metrics of the slices of jobs that objectives and tables ask about.
[[nodiscard]] Outcome measure(const CompiledScenario& compiled, RunOptions options);

}  // namespace muster
