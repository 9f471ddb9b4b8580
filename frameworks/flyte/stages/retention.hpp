#pragma once

#include "frameworks/flyte/stages/launch.hpp"

// How long a task's pods stay after it has ended.
namespace muster {

// How long Flyte keeps a finished task's object, and so any pod that still runs. It may be kNever.
[[nodiscard]] Millis flyte_object_lifetime(const FlytePlatform& platform);

[[nodiscard]] Millis flyte_ray_retention(const FlyteLaunch& launch);

// Reports pods that stay although the task did not ask for it. This takes the place of the
// operator's own finding, whose remedy is not in Flyte's terms.
void report_lingering_pods(BuiltJob& build, FlyteLaunch& launch);

}  // namespace muster
