#include "frameworks/flyte/stages/retention.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace muster {
namespace {

constexpr std::string_view kLingeringRule = "pods-outlive-job";
constexpr int kMostWorkflowTtlHours = 23;

}  // namespace

// The collector counts whole hours of the clock, and runs at intervals. On average a workflow so
// waits for half an hour and half an interval beyond its time to live.
Millis flyte_object_lifetime(const FlytePlatform& platform) {
  if (platform.delete_on_finalize) return 0;
  if (platform.workflow_ttl_hours <= 0) return kNever;
  return std::min(platform.workflow_ttl_hours, kMostWorkflowTtlHours) * kHour + kHour / 2 +
         platform.gc_interval / 2;
}

Millis flyte_ray_retention(const FlyteLaunch& launch) {
  const FlytePlatform& platform = launch.platform;
  const Millis usual = platform.ray_shuts_down ? platform.ray_time_to_live : kNever;
  return std::min(launch.task.ray_time_to_live.value_or(usual), flyte_object_lifetime(platform));
}

void report_lingering_pods(BuiltJob& build, FlyteLaunch& launch) {
  std::erase_if(build.misconfigurations,
                [](const Misconfiguration& each) { return each.rule == kLingeringRule; });
  const FlyteTask& task = launch.task;
  const std::vector<Role>& roles = build.job_template.roles;
  const Role& longest = *std::ranges::max_element(roles, {}, &Role::retention_after_job);
  const Millis stay = longest.retention_after_job;
  if (stay == 0) return;
  if (stay != kNever && stay == flyte_object_lifetime(launch.platform)) {
    launch.notes.assume(fmt::format(
        "Flyte collects a workflow, and the pods that it left, {} after each of its tasks ends "
        "(propeller.max-ttl-hours and gc-interval).",
        format_duration(stay)));
  }
  if (task.ray_time_to_live || task.kubeflow.time_to_live != kNever) return;
  const bool is_ray = task.type == "ray";
  launch.report(kLingeringRule, task.origin,
                fmt::format("{} {} after the task has ended",
                            is_ray ? "the Ray cluster keeps its room"
                                   : "its " + longest.name + " pods keep their room",
                            stay == kNever ? "for good" : "for " + format_duration(stay)),
                fmt::format("set {} in task_config, or delete-resource-on-finalize in plugins.k8s",
                            is_ray ? "shutdown_after_job_finishes"
                                   : "run_policy.clean_pod_policy to RUNNING"));
}

}  // namespace muster
