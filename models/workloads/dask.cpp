#include "models/workloads/dask.hpp"

namespace muster {

Build build_dask(const DaskJob& job) {
  Build build{.form = {.shortfall_fails = false, .rework_window = kDefaultReworkWindow},
              .endless = !job.runner};
  std::vector<Role>& roles = build.form.roles;
  const auto add_server = [&](const char* name, const TracedPod& pod, Reaction reaction) {
    roles.push_back(Role::of(name, 1, pod));
    roles.back().duty = Duty::kServes;
    roles.back().on_loss = LossRule::always(reaction);
  };
  if (job.runner) add_server("runner", *job.runner, Reaction::kFailAttempt);
  // Its Deployment replaces it, but the task graph is gone.
  add_server("scheduler", job.scheduler, Reaction::kRestart);
  if (job.workers > 0) {
    roles.push_back(Role::of("worker", job.workers, job.worker));
  } else {
    roles.front().duty = Duty::kWorks;
  }
  return build;
}

}  // namespace muster
