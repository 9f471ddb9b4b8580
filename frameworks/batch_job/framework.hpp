#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] const Framework& batch_job_framework();

}  // namespace muster
