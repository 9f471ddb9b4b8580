#pragma once

#include "frameworks/spark/job.hpp"

namespace muster {

// Sets when the executors of `build` come and go, and what the loss of a pod does.
void set_life_cycle(const SparkJob& job, const SparkFiles& files, BuiltJob& build, Notes& notes);

}  // namespace muster
