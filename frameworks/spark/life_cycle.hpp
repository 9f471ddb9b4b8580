#pragma once

#include "frameworks/spark/job.hpp"

namespace muster {

// Sets when the executors of `job_template` come and go, and what the loss of a pod does.
void set_life_cycle(const SparkJob& job, JobTemplate& job_template, Notes& notes);

}  // namespace muster
