#pragma once

#include "frameworks/flyte/task.hpp"

namespace muster {

// Puts `resources` on the container key by key, under Kubernetes' names.
void override_resources(Container& container, const FlyteResources& resources,
                        const FlytePlatform& platform);

// A missing request takes the limit or else the platform's default, and a missing limit takes the
// request. Then they are clamped.
void complete_resources(Container& container, const FlytePlatform& platform);

// Lowers resources to the platform's limits, and each request to its own limit, with no warning.
void clamp_resources(Container& container, const FlytePlatform& platform);

// Throws InputError where FlyteAdmin would refuse to register the task.
void check_registration(const FlyteResources& resources, const FlytePlatform& platform);

}  // namespace muster
