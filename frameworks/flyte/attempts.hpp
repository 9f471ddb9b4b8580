#pragma once

#include <functional>

#include "frameworks/flyte/task.hpp"

namespace muster {

// Gives a task its retries and its timeout, and the pods of attempts that fall back to on demand.
[[nodiscard]] BuiltJob build_flyte_attempts(
    const FlyteTask& task, const FlytePlatform& platform,
    const std::function<BuiltJob(bool interruptible)>& build_attempt);

}  // namespace muster
