#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frameworks/flyte/stages/launch.hpp"

// How FlytePropeller finds PodTemplates, and how it merges one pod with another.
namespace muster {

// Null if there is none.
[[nodiscard]] const Container* find_container(const std::vector<Container>& containers,
                                              std::string_view name);

// The PodTemplate that a task names. Throws InputError at `origin` if Flyte would not find it.
[[nodiscard]] const FlytePod& named_pod_template(const std::string& name, const Origin& origin,
                                                 const FlyteTask& task,
                                                 const FlytePlatform& platform, Notes& notes);

// The PodTemplate that the task names, or else the platform's default, or else null.
[[nodiscard]] const FlytePod* base_template_of(FlyteLaunch& launch);

// Fills in the resources that a container lacks from one container of the template: that of the
// same name, or else `primary`, or else `default`. Flyte does so before it adjusts resources.
void fill_from_template(Container& container, const FlytePod& base, bool is_init, bool is_sidecar,
                        FlyteLaunch& launch);

// Puts the pod on the template. The template's containers only lend their resources.
// `primary_init` names the init container that `primary-init` is for.
void put_on_template(TracedPod& traced, const FlytePod& base, const std::string& primary_init,
                     FlyteLaunch& launch);

// Puts a role's pod on top. Containers are merged by name, and those that only `upper` has are
// dropped.
void overlay_flyte_pod(TracedPod& traced, const FlytePod& upper, FlyteLaunch& launch);

}  // namespace muster
