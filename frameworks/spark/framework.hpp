#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] const Framework& spark_framework();

}  // namespace muster
