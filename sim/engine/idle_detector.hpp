#pragma once

#include <cstdint>
#include <map>

#include "sim/autoscaling/autoscaler.hpp"
#include "sim/jobs/submission/job_intake.hpp"
#include "sim/nodes/fleet.hpp"

namespace muster {

// A copy of the cluster with every node that is on its way, or that `autoscaler` would add.
// `autoscaler` may be null.
[[nodiscard]] Cluster fullest_cluster(const Fleet& fleet, const Autoscaler* autoscaler);

// Decides whether any job can still make progress, so that a run can end early if none can. An
// empty event queue is no test for that, because nodes are lost, fail and come back for ever.
class IdleDetector {
 public:
  // `autoscaler` may be null.
  IdleDetector(const RunState& world, const JobIntake& jobs, const Fleet& fleet,
               Autoscaler* autoscaler);

  // Records an event or a scheduling decision that concerns a job.
  void note_activity() {
    last_activity_ = world_->now;
    awaits_nodes_ = false;
  }
  // Records that a scheduler has given up waiting for the job's pods.
  void note_scheduler_timeout(const Job& job);

  // `next` is the time of the next event or scheduling cycle.
  [[nodiscard]] bool any_job_can_progress(Millis next, bool a_scheduler_has_timer);

 private:
  [[nodiscard]] bool any_job_hangs() const;
  [[nodiscard]] bool only_times_out() const;

  const RunState* world_;
  const JobIntake* jobs_;
  const Fleet* fleet_;
  Autoscaler* autoscaler_;
  // How long the schedulers may take to act on a change.
  Millis reaction_time_ = 0;
  Millis last_activity_ = 0;
  // Whether a dry run since the last activity has shown that more nodes would let a job progress.
  bool awaits_nodes_ = false;
  // By Job::arrival, how many scheduler timeouts each job has had since any job last ended.
  std::map<std::uint64_t, int> timeouts_;
  std::int64_t ended_before_timeouts_ = 0;
};

}  // namespace muster
