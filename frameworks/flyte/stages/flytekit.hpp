#pragma once

#include "frameworks/flyte/task.hpp"

// The first stage: what flytekit 1.16 makes of a task's arguments.
namespace muster {

// Moves the resources of the task and of Ray's roles into the pods that carry them. A printed task
// has been through this, so only its overrides change. Throws InputError where flytekit would
// raise.
void serialise_flyte_task(FlyteTask& task, Notes& notes);

}  // namespace muster
