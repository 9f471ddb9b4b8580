#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "models/job/role.hpp"
#include "models/job/stage_graph.hpp"

namespace muster {

// Placeholder pods that hold room on nodes until the real pods of one role replace them.
struct TaskGroup {
  std::string name;
  int members = 0;
  PodTemplate placeholder;
};

// The role of placeholders in results.
inline constexpr std::string_view kPlaceholderRole = "placeholder";

// How a job comes by its PodGroup, under a scheduler that has them.
struct GroupRule {
  enum class Kind : std::uint8_t {
    // It has none of its own, so the scheduler's controller makes one for its first pod.
    kAutomatic,
    // The user asked for one, which is wasted on any other scheduler.
    kDeclared,
    // Its operator makes one that covers the job's minimum, if there is a gang scheduler.
    kWholeMinimum,
  };

  // What `minResources` sums, for the resources that are not stated.
  enum class Sum : std::uint8_t {
    kNothing,
    kCpuAndMemoryOfAllPods,
    kAllPods,
    // The first `minMember` pods, by priority.
    kFirstPods,
  };

  Kind kind = Kind::kAutomatic;
  // Nothing: 1 for a declared group, and the job's own minimum for a whole one.
  std::optional<int> min_member;
  std::map<std::string, int> min_task_member;
  ResourceList stated;
  Sum sum = Sum::kNothing;
  // Pods are created only once the group is admitted.
  bool holds_back_pods = false;
  std::string priority_class_name;
  // Empty: the API of the default gang scheduler, and the name of the job.
  std::string api_version;
  std::string name;
  Origin origin;
  // No operator states `minResources`. They exist only under a scheduler whose own job controller
  // sums them.
  bool summed_by_scheduler = false;
  // It follows a PodGroup among the inputs, and has only the pods that name that.
  bool is_object = false;
  // The scheduleTimeoutSeconds of the PodGroup.
  std::optional<Millis> permit_timeout;
  // The placeholders that the job asks for, under a scheduler that reserves room with them.
  std::vector<TaskGroup> task_groups;

  // For a job whose pods are created only once the whole gang is admitted.
  static GroupRule whole_gang() {
    return {.kind = Kind::kWholeMinimum,
            .sum = Sum::kFirstPods,
            .holds_back_pods = true,
            .summed_by_scheduler = true};
  }
};

// How many losses one attempt survives.
struct LossLimit {
  // Every restart counts.
  int most = std::numeric_limits<int>::max();
  // Older ones are forgotten.
  Millis window = kNever;
  // So does every replacement of a pod that failed.
  bool counts_failures = false;
};

struct RetryRule {
  enum class Growth : std::uint8_t { kNone, kLinear, kDoubling };

  // Of the delay, with each failure.
  Growth growth = Growth::kNone;
  // A separate budget that lost pods spend in place of `retries`, and the framework that keeps it.
  std::optional<int> system_retries;
  std::string_view system_retries_of;
  // Attempts take the workload's next form after this many failures. A negative number counts back
  // from the last attempt, and 0 means never.
  int fall_back_after = 0;
};

// How Spark's driver asks for the pods of the last role.
struct Allocation {
  struct Dynamic {
    int least = 0;
    // The job's full size.
    int most = 1;
    // The share of the executors that a stage could use which it asks for.
    double ratio = 1;
    Millis first_step = kSecond;
    Millis later_steps = kSecond;
    // It may be kNever.
    Millis idle_timeout = kMinute;
  };

  int batch_size = 10;
  Millis batch_delay = kSecond;
  int max_pending = std::numeric_limits<int>::max();
  // Work begins with this many, or after the wait with any.
  int start_with = 0;
  Millis start_wait = 30 * kSecond;
  std::optional<Dynamic> dynamic;
};

// A stretch of a job that can keep only so many workers busy.
struct Phase {
  // Of the run time at full size. A job's shares sum to 1.
  double share = 1;
  int width = 1;
};

// For a job whose pods each do a piece of work of their own, as many at once as its one role has
// replicas. Attempts and retries are then those of a piece.
struct Completions {
  int count = 1;
  // The job succeeds although this many pieces run out of retries.
  int may_fail = 0;
  // All pieces draw on one budget, as under a batch Job's backoffLimit.
  bool share_retries = false;
};

// Pods, by their duty.
struct RoleCounts {
  int workers = 0;
  int coordinators = 0;
  int auxiliaries = 0;

  [[nodiscard]] int& operator[](RoleKind kind) {
    if (kind == RoleKind::kWorker) return workers;
    return kind == RoleKind::kCoordinator ? coordinators : auxiliaries;
  }
  [[nodiscard]] int all() const { return workers + coordinators + auxiliaries; }
  // How many more it takes to have `wanted`.
  [[nodiscard]] int short_of(const RoleCounts& wanted) const;
};

// A framework's words for the parts of a job, for messages.
struct JobTerms {
  std::string_view worker = "worker";
  // The settings that give the rework window, and the scheduler of all roles. Empty if it has none.
  std::string_view rework_setting;
  std::string_view scheduler_setting;
};

// The shape of a job: its pods, and how their losses affect it.
struct JobTemplate {
  std::vector<Role> roles;
  // The workers that must run for the job to progress.
  int min_workers = 1;
  // Whether falling below its minimum fails a started attempt, or only pauses it.
  bool shortfall_fails = true;
  // A replaced worker takes with it what it did in this last stretch of time, unless it has the
  // time to hand that over.
  Millis rework_window = 0;
  Millis handover_time = kNever;
  LossLimit loss_limit;
  RetryRule retry;
  GroupRule group;
  std::optional<Allocation> allocation;
  // With none, all of its workers are busy throughout.
  std::vector<Phase> phases;
  std::optional<Completions> completions;
  // From an event log. Its tasks then set the pace, and each worker runs this many at once.
  std::shared_ptr<const StageGraph> stages;
  int task_slots = 1;
  JobTerms terms;

  // These count the pods that an attempt begins with.
  [[nodiscard]] RoleCounts role_counts() const;
  [[nodiscard]] int workers() const { return role_counts().workers; }
  [[nodiscard]] int pods() const { return role_counts().all(); }
  // The workers with which it takes its run time.
  [[nodiscard]] int full_size() const;
  // The pods without which it cannot progress.
  [[nodiscard]] RoleCounts minimum() const { return {min_workers, role_counts().coordinators}; }
  // Those, and all that a later wave waits for.
  [[nodiscard]] RoleCounts minimum_to_start() const;
  [[nodiscard]] int last_start_order() const;
};

// Of all the pods that an attempt begins with.
[[nodiscard]] ResourceList requests_of(const JobTemplate& job_template);

// Throws InputError if the job would have no pod, or more than the limit.
void check_size(const JobTemplate& job_template, const Origin& origin);

}  // namespace muster
