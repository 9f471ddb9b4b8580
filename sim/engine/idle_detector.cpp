#include "sim/engine/idle_detector.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/core/registry.hpp"
#include "sim/autoscaling/forecast.hpp"
#include "sim/engine/dry_run.hpp"

namespace muster {
namespace {

// After this many timeouts, an admitter's back-off has stopped growing.
constexpr int kMostFruitlessTimeouts = 8;

}  // namespace

Cluster fullest_cluster(const Fleet& fleet, const Autoscaler* autoscaler) {
  Cluster cluster = fleet.with_all_nodes_ready();
  for (ScaleUpForecast forecast(autoscaler); forecast.grow(cluster);) {
  }
  return cluster;
}

IdleDetector::IdleDetector(const RunState& world, const JobIntake& jobs, const Fleet& fleet,
                           Autoscaler* autoscaler)
    : world_(&world), jobs_(&jobs), fleet_(&fleet), autoscaler_(autoscaler) {
  for (const SchedulerId id : world.compiled->schedulers())
    reaction_time_ = std::max(reaction_time_, traits_of(id).period);
}

void IdleDetector::note_scheduler_timeout(const Job& job) {
  if (std::exchange(ended_before_timeouts_, jobs_->ended()) != jobs_->ended()) timeouts_.clear();
  ++timeouts_[job.arrival];
}

bool IdleDetector::any_job_can_progress(Millis next, bool a_scheduler_has_timer) {
  if (jobs_->live() == 0 || next == kNever) return false;
  if (world_->events.concerns_jobs() || next <= last_activity_ + reaction_time_) return true;
  if (any_job_hangs()) return true;
  if (a_scheduler_has_timer) return !only_times_out();
  if (autoscaler_ != nullptr && autoscaler_->may_make_room(next - last_activity_)) return true;
  if (!awaits_nodes_) {
    // The dry run is set so late that every waiting time which a scheduler watches has run out.
    DryRun dry_run(fleet_->with_all_nodes_ready(), world_->compiled->schedulers(),
                   world_->now + kLongestDuration);
    ScaleUpForecast forecast(autoscaler_);
    do {
      awaits_nodes_ = dry_run.settle();
    } while (!awaits_nodes_ && forecast.grow(dry_run.cluster()));
  }
  return awaits_nodes_;
}

// A job that hangs has no event of its own, and goes on once the fault is detected.
bool IdleDetector::any_job_hangs() const {
  const auto hangs = [&](PodId pod) {
    const Job& job = world_->jobs[world_->cluster[pod].owner.job];
    return job.attempt.hang.any() && job.state() == JobState::kRunning && !job.is_background();
  };
  return std::ranges::any_of(world_->undetected_failures, [&](NodeId node) {
    return std::ranges::any_of(world_->cluster.pods_on(node), hangs);
  });
}

// A job can time out and be requeued for ever. That is no progress unless nodes are still to come.
bool IdleDetector::only_times_out() const {
  const auto is_spent = [](const auto& entry) { return entry.second >= kMostFruitlessTimeouts; };
  // A job that is admitted has no pods yet if its gang scheduler has not admitted it too.
  const auto awaits_gang_scheduler = [](const Group& group) {
    return group.exists() && group.admitted_by != kNo<GroupId> &&
           group.phase == GroupPhase::kPending;
  };
  return jobs_->ended() == ended_before_timeouts_ && std::ranges::any_of(timeouts_, is_spent) &&
         (world_->cluster.pending_count() > 0 ||
          std::ranges::any_of(world_->cluster.groups(), awaits_gang_scheduler)) &&
         fullest_cluster(*fleet_, autoscaler_).nodes().count() <= world_->cluster.nodes().count();
}

}  // namespace muster
