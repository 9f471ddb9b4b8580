#include "models/workloads/batch.hpp"

#include <algorithm>

namespace muster {

JobForm batch_form(Role role, Pieces pieces, int parallelism) {
  role.replicas = std::min(pieces.count, parallelism);
  role.on_loss = LossRule::always(Reaction::kFailAttempt);
  return {.roles = {std::move(role)}, .shortfall_fails = false, .pieces = pieces};
}

}  // namespace muster
