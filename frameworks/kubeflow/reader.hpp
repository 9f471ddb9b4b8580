#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] JobObject read_kubeflow_job(const Value& object, const JobContext& context);

}  // namespace muster
