#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] const Framework& leader_worker_set_framework();

}  // namespace muster
