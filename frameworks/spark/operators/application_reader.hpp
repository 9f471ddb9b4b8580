#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] JobObject read_spark_application(const Value& object, const JobContext& context);

}  // namespace muster
