#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "sim/jobs/job_controller.hpp"
#include "sim/metrics/service_metrics.hpp"

namespace muster {

// Keeps each service at the number of replicas that its curve gives, and measures the time for
// which they did not run.
class ServiceScaler {
 public:
  // `horizon` is when jobs stop arriving.
  ServiceScaler(RunState& world, JobIntake& intake, JobController& jobs, Millis horizon);
  ServiceScaler(const ServiceScaler&) = delete;
  ServiceScaler& operator=(const ServiceScaler&) = delete;

  // Requires: the jobs of a dump have been adopted.
  void start();
  // Handles EventKind::kServiceStep.
  void step();
  // Requires: no event is pending before `time`.
  void cross_window_edges_before(Millis time);
  // Requires: the run is over, and its jobs have not been closed.
  [[nodiscard]] ReplicaTimes close();

 private:
  struct Replica {
    // kNo for a place that no job has.
    JobId job = kNo<JobId>;
    Millis counted_running = 0;
  };

  struct Service {
    const ReplicaCurve* curve = nullptr;
    // The replicas take these in turn.
    std::vector<const JobPlan*> plans;
    std::vector<Replica> replicas;
    int wanted = 0;
    std::int64_t submitted = 0;
    // Within the window.
    ReplicaTime time;
  };

  void scale(Service& service);
  void count_until(Millis time);
  void count_replica(Service& service, Replica& replica, Millis time);
  void replica_ended(const Job& job);
  [[nodiscard]] bool leaves_jobs_stuck();

  RunState* world_;
  JobIntake* intake_;
  JobController* jobs_;
  Millis horizon_;
  std::map<std::string, Service> services_;
  // The window that is measured, and how far time has been counted.
  Millis from_;
  Millis to_;
  Millis counted_until_ = 0;
  // The jobs that have ended and the running time of the rest, and when either last changed.
  std::pair<std::int64_t, Millis> progress_;
  Millis progressed_at_ = 0;
};

}  // namespace muster
