#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/core/state/pod_state.hpp"
#include "sim/compile/compiled_scenario.hpp"
#include "sim/jobs/attempt.hpp"
#include "sim/jobs/job_state.hpp"
#include "sim/jobs/job_timers.hpp"
#include "sim/work/progress.hpp"

namespace muster {

enum class JobResult : std::uint8_t { kUnfinished, kSucceeded, kFailed, kTimedOut };

// Why a pod left its node.
enum class PodEnding : std::uint8_t {
  kSucceeded,
  // The next six are losses: the pod was taken against the job's will.
  kPreempted,
  kInterrupted,
  kEvicted,
  kConsolidated,
  kNodeFailed,
  // An admitter stopped the job, because not all its pods were ready in time.
  kNotReady,
  // The pod's job deleted it, because an attempt failed, the job timed out, or the pod was no
  // longer needed.
  kDeleted,
  // The run ended while the pod was on its node.
  kUnfinished,
};

// Why a job failed. The first five causes are the loss of a pod when the job had no retry left.
enum class FailureCause : std::uint8_t {
  kPreemption,
  kInterruption,
  kEviction,
  kConsolidation,
  kNodeFailure,
  // The scheduler rejected the job, or gave up waiting for its gang.
  kScheduler,
  kTimeout,
};

inline constexpr std::array<std::string_view, 7> kFailureCauses = {
    "preemption",  "interruption", "eviction", "consolidation",
    "nodeFailure", "scheduler",    "timeout"};

[[nodiscard]] FailureCause failure_cause_of(PodEnding loss);

[[nodiscard]] std::string_view name_of(JobResult result);
[[nodiscard]] std::string_view name_of(PodEnding ending);

// Counts the pods of a job that exist, of any attempt, including terminating pods and placeholders.
class InClusterPodCounts {
 public:
  [[nodiscard]] int all() const { return all_; }
  [[nodiscard]] int placeholders() const { return placeholders_; }
  [[nodiscard]] int bound_placeholders() const { return bound_placeholders_; }

  void pod_created(const RolePlan& role) {
    ++all_;
    placeholders_ += role.is_placeholder ? 1 : 0;
  }
  void placeholder_bound() { ++bound_placeholders_; }
  void pod_removed(const RolePlan& role, bool had_node) {
    --all_;
    if (!role.is_placeholder) return;
    --placeholders_;
    bound_placeholders_ -= had_node ? 1 : 0;
  }

 private:
  int all_ = 0;
  int placeholders_ = 0;
  int bound_placeholders_ = 0;
};

// SteadyWork's state for one job. It is stored in the Job, so that one prefetch fetches both.
class SteadyWorkState {
 public:
  // Returns kNever if the job does not progress now, or has another work model.
  [[nodiscard]] Millis finish_time() const { return progress_.finish_time(); }

 private:
  friend class SteadyWork;

  Progress progress_;
};

struct Job {
  // Identity and time limits, which JobIntake sets.
  JobId id{};
  // Changes only when an attempt falls back to the workload's next template.
  const JobPlan* plan = nullptr;
  // Counts from 1 within the workload.
  std::int64_t number = 0;
  // The job's position among all submissions. Unlike `id`, it is never reused.
  std::uint64_t arrival = 0;
  Millis submitted = 0;
  // When the job could have started, had neither it nor the earlier tasks of its workflow waited.
  Millis earliest_start = 0;
  Millis runtime = 0;
  Millis deadline = kNever;
  Millis timeout_at = kNever;
  // False for background jobs, and if the job or its workflow arrived during the warm-up.
  bool measured = true;

  // The job's history over all attempts, which the results report.
  JobResult result = JobResult::kUnfinished;
  // The cause that would be reported if the job failed now.
  FailureCause failure = FailureCause::kScheduler;
  // When the job first made progress.
  Millis started = kNever;
  int attempts = 0;
  // How many attempts ended because the job was requeued. Those attempts use up no retry.
  int suspensions = 0;
  // How often an admitter gave up waiting for the job's pods to be ready.
  int readiness_timeouts = 0;
  // How many failed attempts the job's failure policy does not count.
  int free_retries = 0;
  // How many attempts timed out.
  int timeouts = 0;
  // At how many instants a scheduler has stopped the job, and the latest such instant.
  int evictions = 0;
  Millis evicted_at = kNever;
  // When the loss of a pod last restarted the job within an attempt.
  Millis restarted_at = kNever;
  Millis work_lost = 0;
  // The running time in which it has hung on a failed node, and its time_running when the present
  // hang began.
  Millis time_hung = 0;
  Millis hung_from = kNever;

  StateClock clock;
  WaitRecord wait_record;
  JobTimers timers;
  SteadyWorkState steady_work;
  Attempt attempt;

  // The state of the job's pods that outlasts an attempt.
  InClusterPodCounts in_cluster;
  std::uint32_t next_ordinal = 0;
  // The initializers that have yet to complete. Once none is left, a suspension repeats none.
  int initializers_left = 0;
  // Pods that keep running after the job has ended.
  std::vector<PodRef> leftovers;

  [[nodiscard]] JobState state() const { return clock.state(); }
  [[nodiscard]] bool live() const { return state() < JobState::kEnded; }
  // The failed attempts that count against retries_after_loss, if the present one were to fail too.
  [[nodiscard]] int failures() const {
    return attempts - suspensions - free_retries -
           (plan->workload->counts_timeouts_apart() ? timeouts : 0);
  }
  void count_eviction(Millis now) { evictions += std::exchange(evicted_at, now) != now ? 1 : 0; }
  [[nodiscard]] Millis time_running(Millis now) const { return clock.time_running(now); }
  [[nodiscard]] Millis time_serving(Millis now) const {
    return std::min(time_running(now), hung_from) - time_hung;
  }
  void set_hung(Millis now, bool is_hung) {
    if (hung_from != kNever) time_hung += time_running(now) - hung_from;
    hung_from = is_hung ? time_running(now) : kNever;
  }
  // The time from submission to first progress.
  [[nodiscard]] Millis wait(Millis now) const { return std::min(started, now) - submitted; }
  // All the time since submission in which the job made no progress.
  [[nodiscard]] Millis queued(Millis now) const { return now - submitted - time_running(now); }
  [[nodiscard]] const JobPolicy& policy() const { return plan->workload->policy; }
  [[nodiscard]] const RolePlan& role_of(const Pod& pod) const {
    return plan->roles[pod.owner.role];
  }

  [[nodiscard]] bool has_worked(const Pod& pod) const {
    return pod.has_run && role_of(pod).role->kind == RoleKind::kWorker;
  }

  // A gang's pods exit by themselves when the job succeeds, but a driver deletes its executors.
  [[nodiscard]] bool exits_by_itself(const Pod& pod) const {
    return plan->minimum.coordinators == 0 || role_of(pod).role->kind == RoleKind::kCoordinator;
  }
  [[nodiscard]] bool is_background() const { return plan->workload->is_background(); }
  [[nodiscard]] bool is_daemon() const {
    return plan->workload->existing && plan->workload->existing->is_daemon_set;
  }
  // Whether the job's pods belong to an operator, and not to a Job, ReplicaSet or StatefulSet.
  [[nodiscard]] bool has_custom_controller() const {
    const auto& existing = plan->workload->existing;
    if (existing) return existing->object() != nullptr || existing->owner.empty();
    // A workflow engine's map task has completions too, and only it has system retries.
    return plan->work != WorkModelKind::kCompletions || plan->job_template->retry.system_retries;
  }
  // The age by which schedulers order a group of this job that is created at `time`.
  [[nodiscard]] GroupAge age_at(Millis time) const {
    return {time, (std::uint64_t{plan->name_rank} << 32) + number, arrival};
  }

  // For example, "etl-12".
  [[nodiscard]] std::string name() const;
  // For example, "etl-12-executor-3".
  [[nodiscard]] std::string name_of(const Pod& pod) const;
  [[nodiscard]] std::string qualified_name_of(const Pod& pod) const {
    return plan->workload->name_space + "/" + name_of(pod);
  }
};

}  // namespace muster
