#pragma once

#include "models/job/job_template.hpp"

namespace muster {

// Independent pods of one role, at most `parallelism` at a time. Each loss spends a retry.
[[nodiscard]] JobTemplate batch_template(Role role, Completions completions, int parallelism);

}  // namespace muster
