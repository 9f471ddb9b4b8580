#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] JobObject read_spark_application(const Value& object, const JobContext& context);

[[nodiscard]] ScheduleKind scheduled_application_kind();

}  // namespace muster
