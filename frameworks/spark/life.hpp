#pragma once

#include "frameworks/spark/job.hpp"

namespace muster {

// Says when the executors of `form` come and go, and what the loss of a pod does.
void set_life_cycle(const SparkJob& job, JobTemplate& job_template, Notes& notes);

}  // namespace muster
