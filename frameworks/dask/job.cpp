#include "frameworks/dask/job.hpp"

namespace muster {

BuiltJob build_dask(const DaskJob& job) {
  BuiltJob build{.job_template = {.shortfall_fails = false,
                                  .rework_window = kDefaultReworkWindow,
                                  .terms = {.worker = "worker of Ray or Dask"}},
                 .endless = !job.runner};
  std::vector<Role>& roles = build.job_template.roles;
  const auto add_coordinator = [&](const char* name, const TracedPod& pod, LossAction reaction) {
    roles.push_back(Role::of(name, 1, pod));
    roles.back().kind = RoleKind::kCoordinator;
    roles.back().on_loss = PodLossPolicy::always(reaction);
  };
  if (job.runner) add_coordinator("runner", *job.runner, LossAction::kFailAttempt);
  // A Deployment replaces a lost scheduler, but the task graph is gone.
  add_coordinator("scheduler", job.scheduler, LossAction::kRestart);
  if (job.workers > 0) {
    roles.push_back(Role::of("worker", job.workers, job.worker));
  } else {
    roles.front().kind = RoleKind::kWorker;
  }
  return build;
}

}  // namespace muster
