#pragma once

#include "frameworks/flyte/task.hpp"

namespace muster {

// Takes a task through the stages in stages/: flytekit serialises it, FlyteAdmin registers and
// launches it, FlytePropeller's plugin builds its pods, and the API server takes them. Throws
// InputError where one of those would refuse it.
[[nodiscard]] BuiltJob build_flyte(FlyteTask task, const FlytePlatform& platform,
                                   const SparkFiles& files, Notes& notes);

}  // namespace muster
