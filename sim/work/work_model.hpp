#pragma once

#include <vector>

#include "sim/jobs/job.hpp"
#include "sim/work/disruption.hpp"
#include "sim/work/worker_time.hpp"

namespace muster {

// What an admitter is told about a job's pods.
struct Readiness {
  // The job counts as ready while this many pods run.
  RoleCounts required;
  // The pods that the job will not need again, and whose quota the admitter may give to others.
  int reclaimable_pods = 0;
};

// Decides how a job's pods turn time into progress, and what the loss of a pod costs. One object
// serves all the jobs of its WorkModelKind in a run, and owns their work state. Work lost is given
// as time at the job's full size.
class WorkModel {
 public:
  virtual ~WorkModel() = default;

  virtual void job_submitted(Job& job) = 0;
  virtual void pod_started(Job& /*job*/, PodId /*pod*/) {}
  // Requires: the job's attempt no longer includes the pod.
  [[nodiscard]] virtual DisruptionEffect pod_lost(Job& job, PodId pod,
                                                  const Disruption& disruption) = 0;

  // Continues with the pods that run now, or pauses unless `runs`. Returns the time of the next
  // milestone, at which the work is complete or its demand changes, or kNever.
  [[nodiscard]] virtual Millis set_pace(Job& job, bool runs) = 0;
  // Advances to the milestone that is due now, and returns whether the work is complete.
  [[nodiscard]] virtual bool reach_milestone(Job& job) = 0;
  // Requires: the job has no pending event before `time`.
  [[nodiscard]] virtual WorkDone work_done(const Job& job, Millis time) = 0;

  // Each of these three returns the work lost. An eviction that is not `fatal` keeps checkpoints.
  [[nodiscard]] virtual Millis evicted(Job& job, bool fatal) = 0;
  [[nodiscard]] virtual Millis timed_out(Job& job) = 0;
  [[nodiscard]] virtual Millis attempt_ended(Job& job) = 0;

  // The pods without which the job cannot progress now.
  [[nodiscard]] virtual RoleCounts required_pods(const Job& job) const { return job.plan->minimum; }
  [[nodiscard]] virtual Readiness readiness(const Job& job) const;

  // Whether each pod has separate work and retries. If so, the model decides when pods are created,
  // and finished work survives a suspension.
  [[nodiscard]] virtual bool has_independent_pods() const { return false; }
  // Adds the pods that the model wants now to Attempt::missing. Returns when it will want more.
  [[nodiscard]] virtual Millis request_pods(Job& /*job*/) { return kNever; }

  // The rest concern jobs with a driver, and are called only while the driver runs.
  virtual void driver_started(Job& /*job*/) {}
  // How many workers the job could keep busy now.
  [[nodiscard]] virtual int demand(const Job& job) const = 0;
  // The idle workers that dynamic allocation may release, each from its time on.
  [[nodiscard]] virtual std::vector<WorkerTime> release_times(Job& /*job*/) { return {}; }
  virtual void worker_released(Job& /*job*/, PodId /*worker*/) {}
};

}  // namespace muster
