#pragma once

#include <cstddef>
#include <cstdint>

// Input past these is refused. They lie well above real use, and keep every sum inside its type.
namespace muster::limits {

inline constexpr std::int64_t kFileBytes = std::int64_t{1} << 30;
inline constexpr int kNesting = 200;
inline constexpr std::int64_t kAliasExpansion = 2'000'000;
inline constexpr int kNodes = 1'000'000;
// The lowest domains of one pool's topology.
inline constexpr int kRacks = 20'000;
// The ways in which one Karpenter NodePool can label a node of one instance type.
inline constexpr int kLabelChoices = 100;
// The same, with the values that pods give its labels.
inline constexpr int kLabelChoicesOfPods = 5000;
// Those ways times its instance types.
inline constexpr int kOfferings = 200'000;
inline constexpr int kPodsPerJob = 1'000'000;
// A workflow object: the templates that it calls, how deep, and how often one step awaits another.
inline constexpr int kWorkflowSteps = 10'000;
inline constexpr int kWorkflowDepth = 100;
inline constexpr std::size_t kWorkflowLinks = 1'000'000;
// A longer value of one of its parameters counts as unknown.
inline constexpr std::size_t kParameterBytes = std::size_t{1} << 18;
inline constexpr std::int64_t kLivePods = 20'000'000;
inline constexpr std::int64_t kJobs = 100'000'000;
inline constexpr std::int64_t kLiveJobs = 5'000'000;
inline constexpr std::int64_t kEvents = 1'000'000'000;
inline constexpr int kRetries = 1'000'000;
inline constexpr int kRuns = 1'000'000;
inline constexpr int kYears = 100;
// One resource of one pod or node, in the scheduler's units: 1Pi.
inline constexpr std::int64_t kAmount = std::int64_t{1} << 50;
// One resource of the whole cluster: 4Ei.
inline constexpr std::int64_t kClusterAmount = std::int64_t{1} << 62;

}  // namespace muster::limits
