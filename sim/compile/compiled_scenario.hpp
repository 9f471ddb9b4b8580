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

struct RolePlan {
  const Role* role = nullptr;
  ClassId cls{};
  // The pods that an attempt begins with, and when. A scheduler of whole jobs gets all at once.
  int replicas = 0;
  int start_order = 0;
  // Spark's driver creates them in its own time.
  bool paced = false;
  bool in_group = false;
  // Its pods only hold room, and are none of the job's own.
  bool is_placeholder = false;
  // Into CompiledScenario::role_names.
  std::size_t name = 0;
  // False for dumped pods that name a scheduler which is not modelled.
  bool has_scheduler = true;
  // By index into AdmissionControl::quotas, in thousandths.
  std::vector<std::pair<std::size_t, Int128>> quota_usage;
};

// A JobTemplate in the schedulers' terms.
struct JobPlan {
  const Workload* workload = nullptr;
  const JobTemplate* job_template = nullptr;
  // Into Scenario::workloads (one past the end for the background), and into
  // CompiledScenario::plans.
  std::size_t workload_index = 0;
  std::size_t index = 0;
  // The workload's place in order of namespace and name.
  std::uint32_t name_rank = 0;
  // Independent pods that can fall back to another form have its role too, with no replicas.
  // Those of placeholders come last.
  std::vector<RolePlan> roles;
  int start_steps = 1;
  // The form's full size and its minimum.
  int workers = 0;
  RoleCounts minimum;
  // What one of its jobs counts for among others: its GPUs, or else its CPUs, or else its pods.
  double weight = 0;
  // A replayed job ran to its end in the record, so its owner would submit it again.
  bool resubmitted_if_preempted = false;
  // As overlays, objectives and results know it.
  std::string queue;

  // The first group that one of its jobs gets: its admitter's, or else its gang scheduler's.
  GroupSpecId group = kNo<GroupSpecId>;
  // That of its gang scheduler, which is the same as `group` if it has no admitter.
  GroupSpecId gang = kNo<GroupSpecId>;
  // These two are about `group`.
  bool group_needs_admission = false;
  bool pods_await_admission = false;
  // Behind an admitter, its pods also wait for the gang scheduler to admit the gang.
  bool pods_await_gang = false;
  // Its gang scheduler takes whole jobs, in order of arrival.
  bool is_taken_whole = false;
  // Its gang scheduler reserves room for it with placeholders.
  bool has_task_groups = false;
  // Why it waits while no scheduler has refused it.
  Reason unrefused = Reason::kCycle;
  // For each of its groups that can never start: why not, in a sentence.
  std::map<GroupSpecId, std::string> why_inadmissible;

  [[nodiscard]] bool has_admitter() const { return group != gang; }
  // Each of its groups, in the order in which a job gets them.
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
  // Into CompiledScenario::pool_names. Node objects share one.
  std::size_t name = 0;
  // The DaemonSets that take room on its nodes, and those of them with no dumped pod there to do
  // so.
  std::vector<ClassId> daemons;
  std::vector<ClassId> undumped_daemons;
  // What the DaemonSets leave of `allocatable`.
  Amounts room;
  // Where the pool does not say, its allocatable amounts.
  Amounts capacity;
  // 0 if it is not known.
  double price = 0;
  bool spot = false;
};

// A scenario checked and interned for simulation. It is only read, so all runs share one.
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
  // The workload's submissions in the run with that seed, past the horizon too. A workflow's task
  // has those of its workflow.
  [[nodiscard]] ArrivalStream arrivals(std::size_t workload, std::uint64_t seed) const;
  // Whether its jobs are one batch, to be paid for as a whole, and not a load that goes on: it has
  // no horizon, and they arrive within an hour or most of their work falls after the last arrival.
  [[nodiscard]] bool is_batch() const { return is_batch_; }
  // Those that some pod names, in the order of their turns.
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
