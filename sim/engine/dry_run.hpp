#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "scheduler/core/scheduler.hpp"

namespace muster {

// Asks the real schedulers what they would do with a copy of a cluster. No time passes and no
// controller acts, except that between cycles bound pods start and terminating pods are removed.
class DryRun {
 public:
  // Copies of both pods at the time of the preemption. If a whole job preempts, its first pod
  // represents it.
  struct Preemption {
    Pod victim;
    Pod preemptor;
  };

  DryRun(Cluster cluster, std::span<const SchedulerId> schedulers, Millis now);
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;

  [[nodiscard]] Cluster& cluster() { return cluster_; }
  [[nodiscard]] const Cluster& cluster() const { return cluster_; }

  // Takes away the groups and pods of the jobs for which `ended` holds.
  void end_jobs(const std::function<bool(JobId)>& ended);

  // Runs the schedulers' cycles until nothing changes. Returns whether they decided anything.
  bool settle();

  [[nodiscard]] const std::vector<Preemption>& preemptions() const { return preemptions_; }
  // The latest reason that a scheduler gave for not placing the job.
  [[nodiscard]] Refusal refusal_of(JobId job) { return refusals_.grown_to(job); }

 private:
  void evict_job(const JobEviction& eviction);
  void start_and_remove_pods();

  Cluster cluster_;
  std::vector<std::unique_ptr<Scheduler>> schedulers_;
  std::vector<std::size_t> nominators_first_;
  Millis now_;
  std::vector<Preemption> preemptions_;
  IdVector<JobId, Refusal> refusals_;
};

}  // namespace muster
