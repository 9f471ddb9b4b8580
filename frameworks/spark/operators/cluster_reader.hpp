#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

// Reads a SparkCluster of Apache's operator: a standalone master and its workers.
[[nodiscard]] JobObject read_spark_cluster(const Value& object, const JobContext& context);

}  // namespace muster
