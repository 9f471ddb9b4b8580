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

}  // namespace

BuiltJob build_flyte_attempts(const FlyteTask& task, const FlytePlatform& platform,
                              const std::function<BuiltJob(bool interruptible)>& build_attempt) {
  const bool threshold_is_zero = !platform.ignore_retry_cause &&
                                 platform.interruptible_threshold == -(platform.system_retries + 1);
  const bool interruptible =
      task.interruptible.value_or(platform.interruptible_by_default) && !threshold_is_zero;
  BuiltJob build = build_attempt(interruptible);
  RetryRule& retry = build.job_template.retry = retry_rule(task, platform);
  if (!interruptible) retry.fall_back_after = 0;
  if (retry.fall_back_after != 0) {
    build.fallback = build_attempt(false).job_template;
    build.fallback->retry = retry;
  }
  const int retries = task.retries.value_or(0);
  if (retries > 0 || platform.default_max_attempts > 1)
    build.policy.retries = retries > 0 ? retries : platform.default_max_attempts - 1;
  if (task.retries) build.retries_given = {"the task's retries", task.retries_origin};
  build.policy.timeout = task.timeout;
  if (task.active_deadline)
    build.policy.timeout = std::min(*task.active_deadline, task.timeout.value_or(kNever));
  return build;
}

}  // namespace muster
