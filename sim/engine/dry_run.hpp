#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "scheduler/core/scheduler.hpp"

namespace muster {

// Asks the real schedulers what they would do with a copy of a cluster. No time passes and no
// controller acts, except that between turns bound pods start and terminating ones go.
class DryRun {
 public:
  // Both as they were when it happened. Where a whole job preempts, its first pod stands for it.
  struct Preemption {
    Pod victim;
    Pod preemptor;
  };

  DryRun(Cluster cluster, std::span<const SchedulerId> schedulers, Millis now);
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;

  [[nodiscard]] Cluster& cluster() { return cluster_; }

  // Takes away the groups and pods of the jobs for which `ended` holds.
  void end_jobs(const std::function<bool(JobId)>& ended);

  // Gives the schedulers turns until nothing changes. Returns whether they decided anything.
  bool settle();

  [[nodiscard]] const std::vector<Preemption>& preemptions() const { return preemptions_; }
  // The latest reason that a scheduler gave for not placing the job.
  [[nodiscard]] Refusal refusal_of(JobId job) { return refusals_.grown_to(job); }

 private:
  void take_back(const JobEviction& eviction);
  void let_kubelets_act();

  Cluster cluster_;
  std::vector<std::unique_ptr<Scheduler>> schedulers_;
  std::vector<std::size_t> nominators_first_;
  Millis now_;
  std::vector<Preemption> preemptions_;
  IdVector<JobId, Refusal> refusals_;
};

}  // namespace muster
