#pragma once

#include <deque>
#include <span>
#include <vector>

#include "sim/kubelet.hpp"
#include "sim/waiting.hpp"
#include "sim/world.hpp"

namespace muster {

// Takes each job from submission through its attempts to its end, as its operator would.
class JobController {
 public:
  JobController(World& world, Kubelet& kubelet, Waiting& waiting);

  void submit(const JobPlan& plan, std::int64_t number, Millis runtime);

  // News from schedulers and kubelets.
  void admitted(JobId id);
  void pod_bound(PodId pod);
  void pods_started(std::span<const PodId> pods);
  // For a pod that is terminating against the job's will; the caller removes it. Returns the work
  // lost. If that ends the attempt, follow up with fail_if_broken.
  [[nodiscard]] Millis pod_lost(PodId pod, PodEnding cause);
  void fail_if_broken(JobId id, PodEnding cause);
  // Call after removing one of the job's pods.
  void pod_gone(JobId id);

  // Appointments.
  void finish(JobId id);
  void time_out(JobId id);
  void reconcile(JobId id);

  // Ends every live job as unfinished. With `for_good`, none could ever have finished.
  void close(bool for_good);

  [[nodiscard]] std::int64_t live() const { return live_; }
  [[nodiscard]] std::int64_t ended() const { return static_cast<std::int64_t>(arrivals_) - live_; }

 private:
  // A workload's jobs under its maxConcurrent.
  struct Gate {
    int active = 0;
    // With their arrival, as a job can time out here and its slot pass to another.
    std::deque<std::pair<JobId, std::uint64_t>> held;
  };

  void begin_attempt(JobId id);
  void create_next_pods(JobId id);
  void create_pod(PodOwner owner);
  void reconcile_at(JobId id, Millis time);
  void update_pace(JobId id);
  void update_stage(Job& job);
  void set_stage(Job& job, Stage stage);
  void end_attempt(Job& job, PodEnding ending);
  void end(JobId id, JobResult result);
  void release_held(Gate& gate);

  World* world_;
  Kubelet* kubelet_;
  Waiting* waiting_;
  std::vector<Gate> gates_;
  std::uint64_t arrivals_ = 0;
  std::int64_t live_ = 0;
};

}  // namespace muster
