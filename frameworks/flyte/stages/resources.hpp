#pragma once

#include <string_view>

#include "frameworks/flyte/stages/launch.hpp"

// The arithmetic on requests and limits that FlyteAdmin and the plugins share. An amount of zero
// counts as not given.
namespace muster {

// A missing request takes the limit or else `usual`, and a missing limit takes the request.
void assign_resource(Container& container, std::string_view name, Quantity usual);

// Lowers the request and the limit to `most`, and the request to the limit. Both are then stated,
// even if they are zero.
void bound_resource(Container& container, std::string_view name, Quantity most,
                    FlyteLaunch& launch);

// What FlytePropeller does to each container: the two steps above for CPU and memory, and for disk
// and GPUs only if the container names them.
void adjust_resources(Container& container, bool assigns_defaults, FlyteLaunch& launch);

// A role's resources after adjust_resources, with no regard to the task's.
[[nodiscard]] FlyteResources completed_by_itself(const FlyteResources& resources,
                                                 FlyteLaunch& launch);

// Drops zeros, and calls a GPU nvidia.com/gpu whatever gpu-resource-name says.
[[nodiscard]] FlyteResources with_kubernetes_names(FlyteResources resources);

void rename_gpu(Container& container, std::string_view name);

// Merges key by key, and `resources` wins.
void put_resources(Container& container, const FlyteResources& resources);

}  // namespace muster
