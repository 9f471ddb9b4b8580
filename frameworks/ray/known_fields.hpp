#pragma once

#include <string_view>

#include "import/objects/known_fields.hpp"

namespace muster {

// The fields of a RayCluster, RayJob or RayService, from KubeRay's CustomResourceDefinitions.
[[nodiscard]] KnownFields ray_fields(std::string_view kind);

}  // namespace muster
