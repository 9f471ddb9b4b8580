#pragma once

#include <set>

#include "document/value.hpp"
#include "frameworks/flyte/task.hpp"
#include "import/workloads/context.hpp"

namespace muster {

// What Flyte's configuration among the inputs and in the Scenario's `flyteConfig` comes to.
[[nodiscard]] const FlytePlatform& flyte_platform(WorkloadContext& context);

[[nodiscard]] FlytePod read_flyte_pod_template(const Value& object, Notes& notes);

// Role names of a task of that type, or those of its `groups`.
[[nodiscard]] std::set<std::string> as_flyte_roles(const Value& list, const std::string& type,
                                                   const std::vector<FlyteRole>& groups = {});

}  // namespace muster
