#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frameworks/flyte/platform/platform.hpp"

// The namespaces of Flyte's projects, and what Flyte creates in them.
namespace muster {

[[nodiscard]] std::string flyte_namespace_of(const FlyteProjects& projects,
                                             const std::string& project, const std::string& domain);

// Whether some project and domain would have this namespace.
[[nodiscard]] bool is_flyte_project_namespace(const FlyteProjects& projects,
                                              const std::string& name_space);

// The ResourceQuotas, LimitRanges and PodTemplates that the cluster resource manager creates in the
// namespace. Warns of each template that it could not fill in.
[[nodiscard]] std::vector<Value> flyte_project_objects(const FlyteProjects& projects,
                                                       const std::string& name_space, Notes& notes);

}  // namespace muster
