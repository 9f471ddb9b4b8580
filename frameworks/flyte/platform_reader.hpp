#pragma once

#include <set>
#include <string_view>

#include "document/value.hpp"
#include "frameworks/flyte/task.hpp"
#include "import/workloads/context.hpp"

namespace muster {

inline constexpr std::string_view kFlyteConfigKey = "flyteConfig";
// A ConfigMap is Flyte's if its namespace or name contains this.
inline constexpr std::string_view kFlyteConfigMapWord = "flyte";

// Flyte's ConfigMaps and PodTemplates among the objects, which then count as used, and over them
// the Scenario's `flyteConfig`: settings, a path, or a list of those.
[[nodiscard]] const FlytePlatform& flyte_platform(WorkloadContext& context);

// Role names of a task of that type, or those of its `groups`.
[[nodiscard]] std::set<std::string> as_flyte_roles(const Value& list, const std::string& type,
                                                   const std::vector<FlyteRole>& groups = {});

}  // namespace muster
