#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

// Apache's own operator for Spark. The pods of its applications come under the rules of
// spark_framework.
[[nodiscard]] const Framework& apache_operator_framework();

}  // namespace muster
