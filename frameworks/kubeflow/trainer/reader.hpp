#pragma once

#include "import/workloads/framework.hpp"

namespace muster {

[[nodiscard]] JobObject read_train_job(const Value& object, const JobContext& context);

}  // namespace muster
