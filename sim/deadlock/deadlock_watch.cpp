#include "sim/deadlock/deadlock_watch.hpp"

#include <algorithm>

namespace muster {
namespace {

// The budget for searches, counted in pods, jobs and nodes copied.
constexpr std::uint64_t kStartingCredit = 1'000'000;
constexpr std::uint64_t kCreditPerBinding = 4;

}  // namespace

void DeadlockWatch::before_disruption_of(const Job& job) {
  if (!is_stalled(job) || job.attempt.in_deadlock) return;
  const Cluster& cluster = world_->cluster;
  if (spent_ > kStartingCredit + kCreditPerBinding * cluster.bindings()) return;
  spent_ += cluster.pods().size() + cluster.nodes().slot_count() + world_->jobs.size();
  search();
}

void DeadlockWatch::search() {
  for (const std::vector<JobId>& jobs : find_deadlocks(*world_, fullest_)) {
    // A deadlock that has only gained or lost members is not reported again.
    const bool known =
        std::ranges::any_of(jobs, [&](JobId id) { return world_->jobs[id].attempt.in_deadlock; });
    for (const JobId id : jobs) world_->jobs[id].attempt.in_deadlock = true;
    if (known) continue;
    const Deadlock deadlock = describe_deadlock(jobs, *world_, *waiting_);
    world_->publish(event::DeadlockFound{deadlock});
  }
}

}  // namespace muster
