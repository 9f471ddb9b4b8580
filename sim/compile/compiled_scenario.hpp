#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "models/scenario/scenario.hpp"
#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/catalog.hpp"

namespace muster {

struct Route;

// Which WorkModel decides when a job is done.
enum class WorkModelKind : std::uint8_t { kSteady, kCompletions, kExecutors, kReplay };

struct RolePlan {
  const Role* role = nullptr;
  ClassId cls{};
  // How many pods an attempt begins with, and in which step they are created. A scheduler that
  // takes whole jobs gets all pods in the first step.
  int replicas = 0;
  int start_order = 0;
  // Whether the job's driver creates these pods at its own pace.
  bool paced = false;
  bool in_group = false;
  // Whether the pods only reserve room, and do none of the job's work.
  bool is_placeholder = false;
  // An index into CompiledScenario::role_names.
  std::size_t name = 0;
  // False for dumped pods that name a scheduler which is not modelled.
  bool has_scheduler = true;
  // What one pod uses of each quota: an index into AdmissionControl::quotas, and thousandths.
  std::vector<std::pair<std::size_t, Int128>> quota_usage;
};

// A JobTemplate in the schedulers' terms.
struct JobPlan {
  const Workload* workload = nullptr;
  const JobTemplate* job_template = nullptr;
  // Indexes into Scenario::workloads (one past the end for the background) and into
  // CompiledScenario::plans.
  std::size_t workload_index = 0;
  std::size_t index = 0;
  // The workload's place in order of namespace and name.
  std::uint32_t name_rank = 0;
  // A job with completions that can fall back to another template also has that template's role,
  // with no replicas. The roles of placeholders come last.
  std::vector<RolePlan> roles;
  int start_steps = 1;
  // The pods that must complete before the others are created.
  int initializers = 0;
  WorkModelKind work = WorkModelKind::kSteady;
  // JobTemplate::minimum(), kept here because every change to a job's pods reads it.
  RoleCounts minimum;
  // gpus_of() its template.
  double gpus = 0;
  // The size of one job for weighted statistics: its GPUs, or else its CPUs, or else its pods.
  double weight = 0;
  // A job from a trace ran to its end in reality, so its owner would submit it again.
  bool resubmitted_if_preempted = false;
  // The queue's name as overlays, objectives and results use it.
  std::string queue;

  // The first group that a job gets: that of its admitter, or else that of its gang scheduler.
  GroupSpecId group = kNo<GroupSpecId>;
  // The gang scheduler's group, which equals `group` if the job has no admitter.
  GroupSpecId gang = kNo<GroupSpecId>;
  // Whether `group` must be admitted, and whether the pods are created only after that.
  bool group_needs_admission = false;
  bool pods_await_admission = false;
  // Whether, behind an admitter, the pods also wait for the gang scheduler to admit the gang.
  bool pods_await_gang = false;
  // Whether the gang scheduler takes whole jobs, in order of arrival.
  bool is_taken_whole = false;
  // Whether the gang scheduler reserves room for the job with placeholders.
  bool has_task_groups = false;
  // The reason reported for a waiting job that no scheduler has refused.
  Reason default_wait_reason = Reason::kCycle;
  // For each group that can never start, a sentence that says why.
  std::map<GroupSpecId, std::string> why_inadmissible;

  [[nodiscard]] bool has_admitter() const { return group != gang; }
  // Whether the job's stage shapes say what a lost worker costs.
  [[nodiscard]] bool has_default_stages() const {
    return job_template->rework_window == kNever && !workload->policy.checkpoint &&
           !workload->is_background();
  }
  // The groups of a job, in the order in which the job gets them.
  [[nodiscard]] std::vector<GroupSpecId> groups() const {
    std::vector<GroupSpecId> all;
    if (has_admitter()) all.push_back(group);
    if (gang != kNo<GroupSpecId>) all.push_back(gang);
    return all;
  }
};

struct PoolPlan {
  const NodePool* pool = nullptr;
  Amounts allocatable;
  // An index into CompiledScenario::pool_names. The Node objects of a dump share one name.
  std::size_t name = 0;
  // The DaemonSets that take room on the pool's nodes, and those of them that have no dumped pod
  // there.
  std::vector<ClassId> daemons;
  std::vector<ClassId> undumped_daemons;
  // What the DaemonSets leave of `allocatable`.
  Amounts room;
  // The room in which an autoscaler expects a pod to fit before it launches such a node.
  Amounts expected_room;
  // The allocatable amounts stand in for any capacity that the pool does not state.
  Amounts capacity;
  // The price per hour, or 0 if it is not known.
  double price = 0;
  bool spot = false;
};

// A scenario that has been checked and interned for simulation. It is immutable, so all runs share
// one.
class CompiledScenario {
 public:
  // A snapshot needs no run times and no horizon.
  enum class Purpose : std::uint8_t { kRun, kSnapshot };

  // Throws InputError for a scenario that cannot serve its purpose.
  explicit CompiledScenario(Scenario scenario, Purpose purpose = Purpose::kRun);
  CompiledScenario(const CompiledScenario&) = delete;
  CompiledScenario& operator=(const CompiledScenario&) = delete;

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const ResourceTable& resources() const { return catalog_.resources(); }
  [[nodiscard]] const std::vector<PoolPlan>& pools() const { return pools_; }
  [[nodiscard]] const std::vector<JobPlan>& plans() const { return plans_; }
  [[nodiscard]] const JobPlan& plan(std::size_t workload, int job_template) const {
    return plans_[first_plan_[workload] + job_template];
  }
  // The workload's submissions in the run with that seed, including those past the horizon. A
  // workflow's task has the submissions of its workflow.
  [[nodiscard]] ArrivalGenerator arrivals(std::size_t workload, std::uint64_t seed) const;
  // Whether the jobs are one batch, to be paid for as a whole, and not a continuing load: the
  // scenario has no horizon, and the jobs arrive within an hour or most of their work falls after
  // the last arrival.
  [[nodiscard]] bool is_batch() const { return is_batch_; }
  // The schedulers that some pod names, in the order in which their cycles run.
  [[nodiscard]] const std::vector<SchedulerId>& schedulers() const { return schedulers_; }
  [[nodiscard]] const std::vector<std::string>& role_names() const { return role_names_; }
  [[nodiscard]] bool has_placeholders() const { return !placeholder_roles_.empty(); }
  [[nodiscard]] const std::vector<std::string>& pool_names() const { return pool_names_; }

 private:
  void add_workloads();
  void add_workload(const Workload& workload, std::size_t index, std::uint32_t name_rank);
  void add_daemon_sets();
  void add_roles_and_group(JobPlan& plan);
  RolePlan plan_role(const Role& role, ClassId cls, const JobPlan& plan);
  void add_groups(JobPlan& plan, const Route& route);
  void add_placeholders(JobPlan& plan, std::span<const ClassId> classes);
  [[nodiscard]] Amounts room_at_full_size() const;

  Scenario scenario_;
  Catalog catalog_;
  std::vector<PoolPlan> pools_;
  std::vector<JobPlan> plans_;
  std::deque<Role> placeholder_roles_;
  std::vector<std::size_t> first_plan_;
  std::vector<SchedulerId> schedulers_;
  std::vector<std::string> role_names_;
  std::vector<std::string> pool_names_;
  bool is_batch_ = false;
};

}  // namespace muster
