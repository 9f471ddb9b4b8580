#pragma once

#include "frameworks/flyte/stages/launch.hpp"

namespace muster {

// Builds the pods of one attempt as the plugin for the task's type does, and hands them to that
// type's operator. Throws InputError if the plugin or the API server would refuse them.
[[nodiscard]] BuiltJob build_flyte_attempt(FlyteLaunch& launch, const SparkFiles& files,
                                           bool interruptible);

}  // namespace muster
