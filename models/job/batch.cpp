#include "models/job/batch.hpp"

#include <algorithm>

namespace muster {

JobTemplate batch_template(Role role, Completions completions, int parallelism) {
  role.replicas = std::min(completions.count, parallelism);
  role.on_loss = PodLossPolicy::always(LossAction::kFailAttempt);
  return {.roles = {std::move(role)}, .shortfall_fails = false, .completions = completions};
}

}  // namespace muster
