#pragma once

#include "document/value.hpp"
#include "models/job/build.hpp"

namespace muster {

// Gives a JobSet with this `spec` its restarts and deadlines. Throws InputError.
void read_jobset_restarts(const Value& spec, BuiltJob& build, Notes& notes);

// Says what the loss of a pod does, for a role that runs `job`, an entry of `replicatedJobs`, with
// `pods_in_job` pods in each Job. Throws InputError.
void read_jobset_losses(const Value& spec, const Value& job, int pods_in_job, Role& role,
                        Notes& notes);

}  // namespace muster
