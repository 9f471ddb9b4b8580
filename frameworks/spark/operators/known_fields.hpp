#pragma once

#include "import/objects/known_fields.hpp"

// The fields of the Spark operators' objects, from their CustomResourceDefinitions.
namespace muster {

[[nodiscard]] const KnownFields& kubeflow_application_fields();
[[nodiscard]] const KnownFields& apache_application_fields();
[[nodiscard]] const KnownFields& apache_cluster_fields();

}  // namespace muster
