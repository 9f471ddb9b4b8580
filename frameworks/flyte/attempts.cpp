#include "frameworks/flyte/attempts.hpp"

#include <algorithm>

namespace muster {
namespace {

// Flyte counts the loss of a plain task's pod, and any failed RayJob, as a system failure. The
// failure of another operator's job counts as a user failure, so the threshold on system failures
// is never reached.
RetryRule retry_rule(const FlyteTask& task, const FlytePlatform& platform) {
  if (platform.ignore_retry_cause) return {.fall_back_after = platform.interruptible_threshold};
  if (task.type != "python" && task.type != "ray") return {};
  return {.system_retries = platform.system_retries,
          .system_retries_of = "Flyte",
          .fall_back_after = platform.interruptible_threshold};
}

// The training operator's own deadline fails an attempt just as Flyte's does.
Millis attempt_timeout(const FlyteTask& task, const FlytePlatform& platform) {
  const Millis usual =
      platform.node_execution_deadline > 0 ? platform.node_execution_deadline : kNever;
  return std::min(task.timeout.value_or(usual), task.active_deadline.value_or(kNever));
}

}  // namespace

BuiltJob build_flyte_attempts(const FlyteTask& task, const FlytePlatform& platform,
                              const std::function<BuiltJob(bool interruptible)>& build_attempt) {
  const bool threshold_is_zero = !platform.ignore_retry_cause &&
                                 platform.interruptible_threshold == -(platform.system_retries + 1);
  const bool interruptible =
      task.interruptible.value_or(platform.interruptible_by_default) && !threshold_is_zero;
  BuiltJob build = build_attempt(interruptible);
  RetryRule& retry = build.job_template.retry = retry_rule(task, platform);
  retry.attempt_timeout = attempt_timeout(task, platform);
  // Flyte creates only a plain task's pod itself, and so sees only that pod refused.
  retry.fails_on_small_quota = task.type == "python";
  if (!interruptible) retry.fall_back_after = 0;
  if (retry.fall_back_after != 0) {
    build.fallback = build_attempt(false).job_template;
    build.fallback->retry = retry;
  }
  const int retries = task.retries.value_or(0);
  if (retries > 0 || platform.default_max_attempts > 1)
    build.policy.retries = retries > 0 ? retries : platform.default_max_attempts - 1;
  if (task.retries) build.retries_given = {"the task's retries", task.retries_origin};
  // A map task's timeout is for each of its pods, and their node has none.
  if (task.timeout && !task.map) {
    build.policy.timeout = std::min(2 * *task.timeout, kLongestDuration);
  } else if (platform.node_active_deadline > 0) {
    build.policy.timeout = platform.node_active_deadline;
  }
  return build;
}

}  // namespace muster
