#pragma once

#include <vector>

#include "document/value.hpp"
#include "models/job/build.hpp"

namespace muster {

// Gives a JobSet its restarts, loss limit and deadline, and returns what the loss of a pod does,
// for each of the `replicatedJobs` in `spec`. Throws InputError.
[[nodiscard]] std::vector<LossAction> read_jobset_failures(const Value& spec, BuiltJob& build,
                                                           Notes& notes);

}  // namespace muster
