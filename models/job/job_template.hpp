#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/job/role.hpp"
#include "models/job/stage_graph.hpp"
#include "models/kube/network_topology.hpp"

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
    // The job declares none, so the scheduler's controller makes one for its first pod.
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
  // The default is 1 for kDeclared, and the job's minimum for kWholeMinimum.
  std::optional<int> min_member;
  std::map<std::string, int> min_task_member;
  // The part of `minResources` that the user wrote.
  ResourceList stated;
  Sum sum = Sum::kNothing;
  // Pods are created only once the group is admitted.
  bool holds_back_pods = false;
  std::string priority_class_name;
  // The defaults are the API of the default gang scheduler, and the name of the job.
  std::string api_version;
  std::string name;
  Origin origin;
  // No operator states `minResources`. They exist only under a scheduler whose own job controller
  // sums them.
  bool summed_by_scheduler = false;
  // The rule copies a PodGroup object among the inputs, and covers only the pods that name that
  // object.
  bool is_object = false;
  // The scheduleTimeoutSeconds of the PodGroup.
  std::optional<Millis> permit_timeout;
  // The placeholders that the job asks for, under a scheduler that reserves room with them.
  std::vector<TaskGroup> task_groups;
  // Where the user states `minResources`. Empty if its operator leaves no way to.
  std::string_view min_resources_setting = "minResources";
  GroupLayout layout;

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
  // The most losses. Every restart of the job's pods counts as one.
  int most = std::numeric_limits<int>::max();
  // Losses that are older than this are forgotten.
  Millis window = kNever;
  // Whether replacing a pod that failed counts as a loss too.
  bool counts_failures = false;
};

struct RetryRule {
  enum class Growth : std::uint8_t { kNone, kLinear, kDoubling };

  // How the retry delay grows with each failure.
  Growth growth = Growth::kNone;
  // A separate budget that lost pods spend in place of `retries`, and the framework that keeps it.
  std::optional<int> system_retries;
  std::string_view system_retries_of;
  // Attempts use the workload's second template after this many failures. A negative number counts
  // back from the last attempt, and 0 means never.
  int fall_back_after = 0;
  // An attempt fails this long after it began, whether or not it ran. That spends `retries`.
  Millis attempt_timeout = kNever;
  // The job fails, and does not wait, if a quota refuses a pod that would take all of it or more.
  bool fails_on_small_quota = false;
  // A job that an admitter has let start keeps its admission from one attempt to the next.
  bool keeps_admission = false;
};

// How a driver pod requests its executors, which are the pods of the last role.
struct ExecutorRequestPolicy {
  // Dynamic allocation: the number of executors follows the backlog of tasks.
  struct Dynamic {
    int least = 0;
    // The job's full size.
    int most = 1;
    // The fraction that the driver requests of the executors that a stage could use.
    double ratio = 1;
    Millis first_step = kSecond;
    Millis later_steps = kSecond;
    // How long an idle executor is kept. The longest that applies counts, and any may be kNever.
    Millis idle_timeout = kMinute;
    Millis cache_timeout = kNever;
    // Empty if the driver does not track shuffle output. If it does, an executor is also kept for
    // as long as a stage may read its output.
    std::optional<Millis> shuffle_timeout = kNever;
  };

  int batch_size = 10;
  Millis batch_delay = kSecond;
  int max_pending = std::numeric_limits<int>::max();
  // Work begins once this many executors run, or after `start_wait` with any number.
  int start_with = 0;
  Millis start_wait = 30 * kSecond;
  std::optional<Dynamic> dynamic;
};

// What becomes of a driver's stages when an executor is lost.
struct ShuffleRules {
  // Shuffle output is written to a remote service, so it outlives every executor.
  bool is_remote = false;
  // A decommissioned executor that has no peer left copies its output to remote storage.
  bool has_fallback_storage = false;
  // The job's attempt fails when one stage finds its input gone this many times in a row.
  int most_fetch_failures = 4;
};

// For a job whose pods each complete an independent index, with as many at once as its one role has
// replicas. Attempts and retries are then counted for each index.
struct Completions {
  int count = 1;
  // The job succeeds even if this many indexes run out of retries.
  int may_fail = 0;
  // All indexes share one budget of retries, as under a batch Job's backoffLimit.
  bool share_retries = false;
};

// Numbers of pods, by RoleKind.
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

// An attempt fails if its pods take longer than this to run.
struct StartTimeouts {
  // From the attempt's beginning until its first pod runs.
  Millis first_pod = kNever;
  // From then until `workers_needed` workers run.
  Millis workers = kNever;
  int workers_needed = 0;

  [[nodiscard]] bool any() const { return first_pod != kNever || workers != kNever; }
};

// A framework's words for the parts of a job, for messages.
struct JobTerms {
  std::string_view worker = "worker";
  // The settings that give the rework window, and the scheduler of all roles. Empty if it has none.
  std::string_view rework_setting;
  std::string_view scheduler_setting;
  // The settings that give its pods a limit on CPU, where they have none by default.
  std::string_view cpu_limit_setting;
};

// The shape of a job: its pods, and how their losses affect it.
struct JobTemplate {
  std::vector<Role> roles;
  // The workers that must run for the job to progress.
  int min_workers = 1;
  // Whether falling below its minimum fails a started attempt, or only pauses it.
  bool shortfall_fails = true;
  // A lost worker's work in this last stretch of time must be redone, unless the worker gets
  // `handover_time` to pass it on.
  Millis rework_window = 0;
  Millis handover_time = kNever;
  LossLimit loss_limit;
  RetryRule retry;
  GroupRule group;
  std::optional<ExecutorRequestPolicy> allocation;
  // If this is empty, all the workers are busy throughout.
  std::vector<WorkPhase> phases;
  std::optional<Completions> completions;
  // The stages from an event log. Their tasks then set the job's pace, and each worker runs
  // `task_slots` tasks at once.
  std::shared_ptr<const StageGraph> stages;
  int task_slots = 1;
  // For a job with no event log: the stages of each phase, which say what a lost worker costs. They
  // apply where `rework_window` is kNever and the job has no checkpoints.
  std::span<const StageShape> stage_shapes;
  ShuffleRules shuffle;
  JobTerms terms;
  StartTimeouts start_timeouts;
  // For a service: how many independent groups the roles make up. See split_services.
  int replica_groups = 0;

  // These count the pods that an attempt begins with.
  [[nodiscard]] RoleCounts role_counts() const;
  [[nodiscard]] int workers() const { return role_counts().workers; }
  [[nodiscard]] int pods() const { return role_counts().all(); }
  [[nodiscard]] int initializers() const;
  // The number of workers with which the job takes its stated run time.
  [[nodiscard]] int full_size() const;
  // The pods without which the job cannot progress.
  [[nodiscard]] RoleCounts minimum() const { return {min_workers, role_counts().coordinators}; }
  // minimum(), raised to cover all the pods that a role with a later start order waits for, but
  // for the initializers, which have gone by then.
  [[nodiscard]] RoleCounts minimum_to_start() const;
  [[nodiscard]] int last_start_order() const;
  [[nodiscard]] bool hands_over_in(Millis grace) const {
    return grace > 0 && grace >= handover_time;
  }
};

// The summed requests of all the pods that an attempt begins with.
[[nodiscard]] ResourceList requests_of(const JobTemplate& job_template);

// The summed requests of the job at its full size, which under dynamic allocation is more.
[[nodiscard]] ResourceList full_requests_of(const JobTemplate& job_template);
// The GPUs of any make that the job has at its full size. A share of one counts as its fraction.
[[nodiscard]] double gpus_of(const JobTemplate& job_template);

// Throws InputError if the job would have no pod, or more than the limit.
void check_size(const JobTemplate& job_template, const Origin& origin);

}  // namespace muster
