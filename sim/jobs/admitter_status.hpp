#pragma once

#include "sim/engine/world.hpp"
#include "sim/work/work_model.hpp"

namespace muster {

// Tells the job's admitter whether the job's pods are ready, as the job's operator would. Does
// nothing until the job is admitted. Requires: the job has an admitter.
void report_readiness(RunState& world, const Job& job, const WorkModel& work);

}  // namespace muster
