#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] JobObject read_ray(const Value& object, const JobContext& context);

}  // namespace muster
