#pragma once

#include "frameworks/flyte/stages/launch.hpp"

// The second stage: what FlyteAdmin does to a task.
namespace muster {

// Throws InputError if FlyteAdmin would not register the task. It never looks at a node's
// overrides, or at the resources of a role.
void register_flyte_task(const FlyteTask& task, const FlytePlatform& platform);

// The resources of a task without a pod, with the platform's defaults and within its limits. Empty
// for a task with a pod, which FlyteAdmin leaves alone.
[[nodiscard]] FlyteResources resources_at_launch(FlyteLaunch& launch);

}  // namespace muster
