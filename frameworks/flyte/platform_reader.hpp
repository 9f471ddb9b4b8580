#pragma once

#include <set>
#include <span>

#include "document/value.hpp"
#include "frameworks/flyte/task.hpp"

namespace muster {

// Reads Flyte's ConfigMaps and PodTemplates among `objects`, which it adds to `used`, and over them
// a Scenario's `flyteConfig`: settings, a path, or a list of those.
[[nodiscard]] FlytePlatform read_flyte_platform(const Value& config, std::span<const Value> objects,
                                                std::set<const Value*>& used, Notes& notes);

// Role names of a task of that type, or those of its `groups`.
[[nodiscard]] std::set<std::string> as_flyte_roles(const Value& list, const std::string& type,
                                                   const std::vector<FlyteRole>& groups = {});

}  // namespace muster
