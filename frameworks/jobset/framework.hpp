#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] const Framework& jobset_framework();

}  // namespace muster
