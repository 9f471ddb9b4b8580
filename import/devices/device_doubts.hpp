#pragma once

#include <string>

#include "models/scenario/scenario.hpp"

namespace muster {

// Withholds the verdicts and runs of those jobs' pods that claim devices. `what` is the subject of
// a sentence.
void add_device_doubt(const std::string& what, const JobScope& jobs, Scenario& scenario);

// Adds the doubts that depend on a job's scheduler, and warns of every fault and doubt of a claim.
// Requires: the jobs are linked to their schedulers.
void note_device_doubts(Scenario& scenario);

}  // namespace muster
