#pragma once

#include "sim/jobs/submission/job_intake.hpp"

namespace muster {

// Puts the jobs, groups and pods of a dump into a world whose nodes are ready.
void load_starting_state(RunState& world, JobIntake& intake, AttemptController& attempts,
                         Kubelet& kubelet);

}  // namespace muster
