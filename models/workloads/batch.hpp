#pragma once

#include "models/job.hpp"

namespace muster {

// Independent pods of one role, at most `parallelism` at a time. Each loss spends a retry.
[[nodiscard]] JobForm batch_form(Role role, Pieces pieces, int parallelism);

}  // namespace muster
