#pragma once

#include "frameworks/spark/job.hpp"

namespace muster {

// Gives the job the PodGroup that its conf or its minResources asks for, if any.
void declare_group(const SparkJob& job, const SparkFiles& files, BuiltJob& build, Notes& notes);

}  // namespace muster
