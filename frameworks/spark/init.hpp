#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] InitRules spark_init_rules();

}  // namespace muster
