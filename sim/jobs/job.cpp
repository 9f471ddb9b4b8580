#include "sim/jobs/job.hpp"

#include <fmt/format.h>

#include <array>

namespace muster {

std::string_view name_of(JobResult result) {
  constexpr std::array<std::string_view, 4> kNames = {"unfinished", "succeeded", "failed",
                                                      "timed-out"};
  return kNames.at(static_cast<std::size_t>(result));
}

std::string_view name_of(PodEnding ending) {
  constexpr std::array<std::string_view, 9> kNames = {
      "succeeded",   "preempted",      "interrupted", "evicted",   "consolidated",
      "node-failed", "pods-not-ready", "deleted",     "unfinished"};
  return kNames.at(static_cast<std::size_t>(ending));
}

FailureCause failure_cause_of(PodEnding loss) {
  if (loss == PodEnding::kPreempted) return FailureCause::kPreemption;
  if (loss == PodEnding::kInterrupted) return FailureCause::kInterruption;
  if (loss == PodEnding::kNodeFailed) return FailureCause::kNodeFailure;
  return loss == PodEnding::kEvicted ? FailureCause::kEviction : FailureCause::kConsolidation;
}

std::string Job::name() const {
  const Workload& workload = *plan->workload;
  return workload.existing ? workload.name : fmt::format("{}-{}", workload.name, number);
}

std::string Job::name_of(const Pod& pod) const {
  if (role_of(pod).is_placeholder && pod.owner.role >= plan->job_template->roles.size())
    return fmt::format("{}-placeholder-{}", name(), pod.owner.ordinal);
  const auto& existing = plan->workload->existing;
  if (existing && pod.owner.ordinal < existing->pods.size())
    return existing->pods[pod.owner.ordinal].name;
  const Role& role = *role_of(pod).role;
  if (role.kind == RoleKind::kCoordinator && role.replicas == 1)
    return fmt::format("{}-{}", name(), role.name);
  return fmt::format("{}-{}-{}", name(), role.name, pod.owner.ordinal);
}

}  // namespace muster
