#pragma once

#include "analysis/explain/recorded/dumped_jobs.hpp"

// The verdicts that follow from a dump's status alone, because no scheduler has a part in them.
namespace muster {

// A scheduler or a controller that works has acted on a pod by this age.
inline constexpr Millis kLongestUsualReaction = 2 * kMinute;
// A node has booted, or an image has been pulled, by this age. Karpenter and Cluster Autoscaler
// both give up on a node after as long.
inline constexpr Millis kLongestUsualStart = 15 * kMinute;

// A failed submission, a suspension, a scheduling gate, a missing scheduler, or a container that
// cannot start. `refusal` is why the API server would refuse the pods that the job lacks, or "".
[[nodiscard]] std::optional<Verdict> hold_of(const DumpedJob& job, const std::string& refusal,
                                             const Scenario& scenario);

// Nothing if muster models the scheduler of that name.
[[nodiscard]] std::optional<Verdict> hold_by_unknown_scheduler(const std::string& name,
                                                               const Scenario& scenario);

// Nothing unless the job lacks pods, and its controller has recorded that it failed to create one.
[[nodiscard]] std::optional<Verdict> verdict_of_refused_pods(const DumpedJob& job,
                                                             const ClusterStatus& status);

// For a job that has pods which are starting on their nodes.
[[nodiscard]] Verdict verdict_of_starting_pods(const DumpedJob& job, const ClusterStatus& status);

}  // namespace muster
