#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scheduler/core/state/pod_state.hpp"
#include "sim/compile/compiled_scenario.hpp"
#include "sim/engine/event_queue.hpp"
#include "sim/work/allocator.hpp"
#include "sim/work/progress.hpp"
#include "sim/work/stage_replay.hpp"

namespace muster {

enum class Stage : std::uint8_t {
  // The stages in which a job waits.
  kHeld,
  kQuota,
  kAdmission,
  kPlacement,
  kStartup,
  kRetry,

  kRunning,
  // Its pods may still be leaving.
  kEnded,
  // The slot holds no job.
  kVacant,
};

inline constexpr std::size_t kWaitingStages = static_cast<std::size_t>(Stage::kRunning);

enum class JobResult : std::uint8_t { kUnfinished, kSucceeded, kFailed, kTimedOut };

// How a pod's stay on a node ended.
enum class PodEnding : std::uint8_t {
  kSucceeded,
  // Losses.
  kPreempted,
  kInterrupted,
  kEvicted,
  kConsolidated,
  // By its own job, which failed an attempt, timed out or had no more use for it.
  kDeleted,
  // The run ended first.
  kUnfinished,
};

// What made a job fail. All but the last two are losses of a pod for which it had no retry left.
enum class FailureCause : std::uint8_t {
  kPreemption,
  kInterruption,
  kEviction,
  kConsolidation,
  // Its scheduler rejected it, or gave up waiting for its gang.
  kScheduler,
  kTimeout,
};

inline constexpr std::array<std::string_view, 6> kFailureCauses = {
    "preemption", "interruption", "eviction", "consolidation", "scheduler", "timeout"};

[[nodiscard]] FailureCause failure_cause_of(PodEnding loss);

[[nodiscard]] std::string_view name_of(JobResult result);
[[nodiscard]] std::string_view name_of(PodEnding ending);

struct Job {
  JobId id{};
  const JobPlan* plan = nullptr;
  // From 1 within its workload.
  std::int64_t number = 0;
  // Its place among all submissions.
  std::uint64_t arrival = 0;
  Millis submitted = 0;
  // When it could have started, had neither it nor the tasks before it in its workflow waited.
  Millis earliest_start = 0;
  Millis runtime = 0;
  // Its deadline, and when it times out.
  Millis due = kNever;
  Millis cutoff = kNever;
  // First progress.
  Millis started = kNever;
  // False if it arrived during the warm-up.
  bool measured = true;

  Stage stage = Stage::kVacant;
  // The time that it had spent running when it came to this stage, and when that was.
  Millis ran = 0;
  Millis stage_began = 0;
  JobResult result = JobResult::kUnfinished;
  // What would be to blame if it failed now.
  FailureCause failure = FailureCause::kScheduler;
  int attempts = 0;
  // Of its earlier attempts, those that its queue ended. They spend no retry.
  int suspensions = 0;
  // How often a scheduler has stopped it, and when that last was.
  int evictions = 0;
  Millis evicted_at = kNever;
  Progress progress;
  Millis work_lost = 0;
  bool in_deadlock = false;

  // The current attempt.
  GroupId group = kNo<GroupId>;
  // Leaves out those that are terminating.
  std::vector<PodId> pods;
  // Lost or refused by a quota, and to be created again.
  std::vector<PodOwner> missing;
  // How many of its waves have been created.
  int start_steps = 0;
  RoleCounts held;
  RoleCounts running;
  bool has_run = false;
  bool over_quota = false;
  // Its reaction to the latest loss.
  Reaction fate = Reaction::kReplace;
  // When the losses came that count towards its limit.
  std::vector<Millis> losses;
  Millis restarted_at = kNever;
  // While Spark's driver runs.
  std::optional<Allocator> allocator;
  // Likewise, for a job from an event log. It takes the place of `progress`.
  std::unique_ptr<StageReplay> replay;
  std::uint32_t next_ordinal = 0;

  // Includes terminating pods, of any attempt.
  int pods_in_cluster = 0;
  // Those of them that are placeholders, which are not in `pods`, and of those the ones on nodes.
  int placeholders = 0;
  int placeholders_held = 0;
  // Those that stay after it has ended.
  std::vector<PodRef> leftovers;
  EventQueue::Id finish = kNo<EventQueue::Id>;
  EventQueue::Id timeout = kNo<EventQueue::Id>;
  EventQueue::Id reconcile = kNo<EventQueue::Id>;
  Millis reconcile_time = 0;

  [[nodiscard]] bool live() const { return stage < Stage::kEnded; }
  // If the present attempt were to fail.
  [[nodiscard]] int failures() const { return attempts - suspensions; }
  void count_eviction(Millis now) { evictions += std::exchange(evicted_at, now) != now ? 1 : 0; }
  [[nodiscard]] Millis time_running(Millis now) const {
    return ran + (stage == Stage::kRunning ? now - stage_began : 0);
  }
  // Until its first progress; and all of its time without progress.
  [[nodiscard]] Millis wait(Millis now) const { return std::min(started, now) - submitted; }
  [[nodiscard]] Millis queued(Millis now) const { return now - submitted - time_running(now); }
  [[nodiscard]] const JobPolicy& policy() const { return plan->workload->policy; }
  [[nodiscard]] const RolePlan& role_of(const Pod& pod) const {
    return plan->roles[pod.owner.role];
  }

  // The pods without which it cannot progress now. Between its stages, a driver needs no executor.
  [[nodiscard]] RoleCounts needs() const {
    const bool alone =
        replay && replay->demand() == 0 && (has_run || plan->job_template->workers() == 0);
    return alone ? RoleCounts{0, plan->minimum.coordinators} : plan->minimum;
  }
  [[nodiscard]] bool next_step_is_due() const {
    return start_steps > 0 && start_steps < plan->start_steps && missing.empty() &&
           running.all() == std::ssize(pods);
  }
  // It has all the pods that it has asked for, and will ask for more.
  [[nodiscard]] bool awaits_own_controller() const {
    return (start_steps < plan->start_steps || allocator) && !pods.empty() && missing.empty() &&
           held.all() == std::ssize(pods);
  }
  void forget_attempt();

  [[nodiscard]] bool is_background() const { return plan->workload->is_background(); }
  [[nodiscard]] bool is_daemon() const {
    return plan->workload->existing && plan->workload->existing->is_daemon_set;
  }
  // Whether its pods belong to an operator, and not to a Job, ReplicaSet or StatefulSet.
  [[nodiscard]] bool has_custom_controller() const {
    const auto& existing = plan->workload->existing;
    if (existing) return existing->object() != nullptr || existing->owner.empty();
    // Flyte's map tasks have pieces too.
    return !plan->job_template->completions || plan->job_template->retry.system_retries;
  }
  // For a group that is created at `time`.
  [[nodiscard]] GroupAge age_at(Millis time) const {
    return {time, (std::uint64_t{plan->name_rank} << 32) + number, arrival};
  }

  // "etl-12".
  [[nodiscard]] std::string name() const;
  // "etl-12-executor-3".
  [[nodiscard]] std::string name_of(const Pod& pod) const;
  [[nodiscard]] std::string qualified_name_of(const Pod& pod) const {
    return plan->workload->name_space + "/" + name_of(pod);
  }
};

}  // namespace muster
