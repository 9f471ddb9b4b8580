#pragma once

#include "models/workloads/spark/job.hpp"

namespace muster {

// Says when the executors of `form` come and go, and what the loss of a pod does.
void set_life_cycle(const SparkJob& job, JobForm& form, Notes& notes);

}  // namespace muster
