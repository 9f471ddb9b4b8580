#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] const Framework& argo_framework();

}  // namespace muster
