#pragma once

#include <deque>
#include <span>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "sim/engine/world.hpp"
#include "sim/jobs/pod_creator.hpp"
#include "sim/metrics/waiting.hpp"
#include "sim/nodes/kubelet.hpp"
#include "sim/work/completion_tracker.hpp"

namespace muster {

// Takes each job from submission through its attempts to its end, as its operator would.
// What happens within an attempt is in job_attempt.cpp, and its dealings with Kueue in
// job_eviction.cpp.
class JobController {
 public:
  JobController(World& world, Kubelet& kubelet, Waiting& waiting);

  // A task's deadline and timeout may count from `workflow_began`.
  JobId submit(const JobPlan& plan, std::int64_t number, Millis runtime,
               std::optional<Millis> workflow_began = {});
  // Submits a task whose workflow's run may not begin yet. Its own limits count from `release`.
  JobId hold(const JobPlan& plan, std::int64_t number, Millis runtime);
  void release(JobId id);
  // For a job that a dump shows under way. Add its pods with adopt_pod.
  JobId adopt(const JobPlan& plan);
  PodId adopt_pod(PodOwner owner) { return creator_.adopt(owner); }
  // Unless a quota refuses it, in which case it is tried again whenever a pod goes.
  void create_pod(PodOwner owner);

  // News from schedulers and kubelets.
  void admitted(GroupId group);
  void pod_bound(PodId pod);
  void pods_started(std::span<const PodId> pods);
  // For a pod that is terminating against the job's will; the caller removes it. Returns the work
  // lost. If that ends the attempt, follow up with fail_if_broken.
  [[nodiscard]] Millis pod_lost(PodId pod, const Disruption& disruption);
  void fail_if_broken(JobId id, PodEnding cause);
  // For a job that its scheduler takes back, once its held pods are terminating. Returns the work
  // lost. Follow up with suspend if it is requeued, and else with fail_if_broken.
  [[nodiscard]] Millis take_back_work(JobId id, JobEviction::Fate fate);
  void suspend(JobId id);
  void placeholder_created(PodId pod) { creator_.count(world_->cluster[pod].owner); }
  // Call after removing one of the job's pods.
  void pod_gone(JobId id);

  // Appointments.
  void finish(JobId id);
  void finish_completion(PodId pod);
  void time_out(JobId id);
  void reconcile(JobId id);
  void retry_quotas();

  // Requires: it is live, and nothing is due for it before `now`.
  [[nodiscard]] WorkDone work_done(JobId id, Millis now);

  // Ends every live job as unfinished. With `for_good`, none could ever have finished.
  void close(bool for_good);

  // Leaves out the background.
  [[nodiscard]] std::int64_t live() const { return live_; }
  [[nodiscard]] std::int64_t ended() const { return static_cast<std::int64_t>(arrivals_) - live_; }
  [[nodiscard]] std::int64_t completions_ended() const { return completions_.ended(); }

 private:
  // A workload's jobs under its maxConcurrent.
  struct Gate {
    int active = 0;
    // With their arrival, as a job can time out here and its slot pass to another.
    std::deque<std::pair<JobId, std::uint64_t>> held;
  };

  JobId add_job(const JobPlan& plan, std::int64_t number, Millis runtime,
                std::optional<Millis> workflow_began);
  // The earlier of two limits stands.
  void apply_limits(Job& job, const JobPolicy& policy, Millis from);
  void announce(const Job& job, const Event& event) const;
  void begin_attempt(JobId id);
  void reconcile_at(JobId id, Millis time);
  void set_stage(Job& job, Stage stage);
  void end_attempt(JobId id, PodEnding ending, bool last);
  void end(JobId id, JobResult result);
  void remove_placeholders(const Job& job);
  void clean_up(JobId id);
  void release_held(Gate& gate);

  void start_driver(Job& job);
  void tend_attempt(JobId id);
  void allocate(JobId id);
  void dismiss_workers(Job& job, int count);
  // Takes a pod that was on a node, or is pending, off its job's books.
  void strike_off(Job& job, PodId pod);
  void replace(Job& job, const Pod& pod);
  void update_pace(JobId id);
  void update_stage(Job& job);
  void report_readiness(const Job& job);

  World* world_;
  Kubelet* kubelet_;
  Waiting* waiting_;
  PodCreator creator_;
  CompletionTracker completions_;
  std::vector<Gate> gates_;
  std::uint64_t arrivals_ = 0;
  std::int64_t live_ = 0;
};

}  // namespace muster
