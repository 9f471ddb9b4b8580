#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

// Reads a SparkApplication of spark.apache.org, as release 1.0 of Apache's operator does.
[[nodiscard]] JobObject read_apache_application(const Value& object, const JobContext& context);

}  // namespace muster
