#include "planner/search/capacity_bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "planner/objectives.hpp"
#include "planner/trials/upper_bound.hpp"
#include "scheduler/core/placement/eligibility.hpp"
#include "sim/compile/warnings.hpp"

namespace muster::planning {
namespace {

constexpr std::size_t kMostSampledJobs = 1'000'000;
// One seed's jobs can be far from typical, as when they come in a few large bursts. So further
// seeds are sampled until one of these two limits is reached.
constexpr std::size_t kMostSampledSeeds = 8;
constexpr std::size_t kJobsThatAreTypical = 50'000;

using PoolSet = std::vector<bool>;

struct SampledJob {
  const JobPlan* plan;
  Millis submitted;
  Millis runtime;
  // Jobs of one random burst have the same value.
  std::size_t burst;
};

// What an objective allows: `exempt` jobs may be served at any time, and the others at most `delay`
// late.
struct Allowance {
  double exempt = 0;
  double delay = 0;
};

// The pods of a role that an attempt cannot do without.
int pods_needed(const JobPlan& plan, const RolePlan& role) {
  if (role.role->kind != RoleKind::kWorker)
    return role.role->kind == RoleKind::kCoordinator ? role.replicas : 0;
  const int spare = std::max(0, plan.job_template->workers() - plan.job_template->min_workers);
  return std::max(0, std::min(role.replicas, role.role->replicas) - spare);
}

// A later task of a workflow may well be submitted after the horizon.
bool arrives_by_itself(const JobPlan& plan) {
  return !plan.workload->task || plan.workload->task->awaits == 0;
}

bool within(const PoolSet& inner, const PoolSet& outer) {
  return std::ranges::equal(inner, outer, [](bool in, bool out) { return !in || out; });
}

// Computes the capacity bounds from the jobs of one seed.
class BoundCalculator {
 public:
  BoundCalculator(const CompiledScenario& compiled, std::uint64_t seed)
      : compiled_(&compiled), loses_pods_(can_lose_pods(compiled)) {
    for (const JobPlan& plan : compiled.plans()) {
      for (const RolePlan& role : plan.roles) pools_of_.try_emplace(role.cls, usable_pools(role));
    }
    for (std::size_t index = 0; index < compiled.scenario().workloads.size(); ++index) {
      sample(index, seed);
    }
  }

  [[nodiscard]] std::size_t jobs() const { return jobs_.size(); }

  [[nodiscard]] std::vector<CapacityConstraint> load() const {
    std::vector<CapacityConstraint> load;
    add_hours(load, {}, [](const SampledJob& job, const RolePlan& role) {
      const auto& completions = job.plan->job_template->completions;
      const int pods = completions && role.replicas > 0 ? completions->count : role.replicas;
      return pods * static_cast<double>(job.runtime);
    });
    return load;
  }

  [[nodiscard]] std::vector<CapacityConstraint> least() const {
    std::vector<CapacityConstraint> least;
    // A script can add nodes, or open them to other pods.
    if (!compiled_->scenario().events.empty()) return least;
    // The exempt jobs are a share of all jobs, so the sample must not have been truncated.
    const bool counted = jobs_.size() < kMostSampledJobs;
    for (const UpperBound& upper_bound : upper_bounds_of(*compiled_)) {
      if (upper_bound.metric_group == "wait" || upper_bound.metric_group == "queued") {
        add_gangs(least, upper_bound);
        if (counted) add_hours_for_waits(least, upper_bound);
      } else if (counted && upper_bound.metric_group == "jobs" &&
                 upper_bound.statistic == "lateFraction") {
        add_hours_for_deadlines(least, upper_bound);
      }
    }
    return least;
  }

 private:
  [[nodiscard]] double pods_per_node(const RolePlan& role, const PoolPlan& pool) const {
    const PodClass& cls = compiled_->catalog()[role.cls];
    if (!eligibility(cls.pod->constraints, pool.pool->kind).allowed()) return 0;
    std::int64_t pods = limits::kPodsPerJob;
    for (const auto& [resource, amount] : cls.needs) {
      pods = std::min(pods, pool.allocatable[resource] / amount);
    }
    return static_cast<double>(pods);
  }

  [[nodiscard]] PoolSet usable_pools(const RolePlan& role) const {
    PoolSet usable;
    for (const PoolPlan& pool : compiled_->pools()) usable.push_back(pods_per_node(role, pool) > 0);
    return usable;
  }

  void sample(std::size_t index, std::uint64_t seed) {
    const Scenario& scenario = compiled_->scenario();
    const Workload& workload = scenario.workloads[index];
    if (workload.existing) return;
    ArrivalGenerator arrivals = compiled_->arrivals(index, seed);
    RandomStream random = RandomStream(seed).branch(index);
    const bool by_chance = std::holds_alternative<Poisson>(workload.arrivals.pattern);
    for (auto next = arrivals.next();
         next && next->time < scenario.horizon.value_or(kNever) && jobs_.size() < kMostSampledJobs;
         next = arrivals.next()) {
      const auto& modelled = workload.policy.runtime;
      const bool follows = by_chance && !jobs_.empty() && jobs_.back().submitted == next->time;
      jobs_.push_back({&compiled_->plan(index, next->job_template), next->time,
                       modelled ? draw(*modelled, random) : next->runtime.value_or(0),
                       follows ? jobs_.back().burst : jobs_.size()});
      horizon_ = std::max(horizon_, scenario.horizon.value_or(next->time + 1));
    }
  }

  [[nodiscard]] bool counts_for(const UpperBound& upper_bound, const SampledJob& job) const {
    return upper_bound.plans[job.plan->index] && job.submitted >= compiled_->scenario().warmup;
  }

  [[nodiscard]] double jobs_under(const UpperBound& upper_bound) const {
    return static_cast<double>(std::ranges::count_if(
        jobs_, [&](const auto& job) { return counts_for(upper_bound, job); }));
  }

  // No objective on waits is met if a job never starts.
  void add_gangs(std::vector<CapacityConstraint>& requirements,
                 const UpperBound& upper_bound) const {
    std::vector<bool> seen(compiled_->plans().size());
    std::map<std::vector<double>, CapacityConstraint> largest;
    for (const SampledJob& job : jobs_) {
      if (!counts_for(upper_bound, job) || seen[job.plan->index]) continue;
      seen[job.plan->index] = true;
      for (const RolePlan& role : job.plan->roles) {
        CapacityConstraint gang{.needed = static_cast<double>(pods_needed(*job.plan, role))};
        for (const PoolPlan& pool : compiled_->pools()) {
          gang.per_node.push_back(pods_per_node(role, pool));
        }
        gang.what = fmt::format("a job of {} needs room for {} of its {} pods at once",
                                job.plan->workload->name, gang.needed, role.role->name);
        if (CapacityConstraint& known = largest[gang.per_node]; gang.needed > known.needed)
          known = gang;
      }
    }
    for (const auto& [per_node, gang] : largest) {
      if (gang.needed > 0) requirements.push_back(gang);
    }
  }

  // A job that is replayed stage by stage can be quicker than its recorded runtime.
  [[nodiscard]] static bool has_known_work(const JobPlan& plan) {
    return arrives_by_itself(plan) && !plan.job_template->stages;
  }

  // Once started, a job does its work, unless it times out, loses pods or is sent back to its
  // queue.
  [[nodiscard]] bool runs_through(const JobPlan& plan) const {
    const Workload& workload = *plan.workload;
    const bool times_out = workload.policy.timeout || plan.job_template->start_timeouts.any() ||
                           plan.job_template->retry.attempt_timeout != kNever ||
                           (workload.task && workload.task->whole.timeout);
    const bool may_be_rejected =
        plan.job_template->retry.fails_on_small_quota && !plan.roles.front().quota_usage.empty();
    return has_known_work(plan) && !times_out && !may_be_rejected && !loses_pods_ &&
           !plan.has_admitter();
  }

  void add_hours_for_waits(std::vector<CapacityConstraint>& requirements,
                           const UpperBound& upper_bound) const {
    const double bound = std::max(0.0, upper_bound.objective->bound) * kSecond;
    const std::optional<double> tail = tail_of(upper_bound.statistic);
    Allowance allowance{tail.value_or(0), bound};
    if (!tail && bound > 0) {
      // Markov's inequality: with a mean wait of `bound`, a share of at most bound / delay of the
      // jobs waits longer than `delay`.
      allowance.delay = std::sqrt(bound * static_cast<double>(horizon_));
      allowance.exempt = bound / allowance.delay;
    }
    allowance.exempt *= jobs_under(upper_bound);
    std::vector<bool> steady;
    for (const JobPlan& plan : compiled_->plans()) steady.push_back(runs_through(plan));
    add_hours(requirements, allowance, [&](const SampledJob& job, const RolePlan& role) {
      if (!counts_for(upper_bound, job) || !steady[job.plan->index]) return 0.0;
      const Millis in_time = std::min(job.runtime, horizon_ - job.submitted);
      return pods_needed(*job.plan, role) * static_cast<double>(in_time);
    });
  }

  void add_hours_for_deadlines(std::vector<CapacityConstraint>& requirements,
                               const UpperBound& upper_bound) const {
    Allowance allowance{.exempt = upper_bound.objective->bound * jobs_under(upper_bound)};
    for (const JobPlan& plan : compiled_->plans()) {
      const auto deadline = static_cast<double>(plan.workload->policy.deadline.value_or(0));
      if (upper_bound.plans[plan.index]) allowance.delay = std::max(allowance.delay, deadline);
    }
    add_hours(requirements, allowance, [&](const SampledJob& job, const RolePlan& role) {
      const bool due = counts_for(upper_bound, job) && job.plan->workload->policy.deadline &&
                       has_known_work(*job.plan);
      return due ? pods_needed(*job.plan, role) * static_cast<double>(job.runtime) : 0;
    });
  }

  // Adds a constraint for each resource and each set of pools that some pods are confined to.
  // `pod_time` gives the pod-milliseconds that a role of a job must get by the horizon plus the
  // allowed delay.
  template <typename PodTime>
  void add_hours(std::vector<CapacityConstraint>& requirements, Allowance allowance,
                 PodTime pod_time) const {
    std::set<PoolSet> sets = {PoolSet(compiled_->pools().size(), true)};
    for (const auto& [cls, pools] : pools_of_) sets.insert(pools);
    for (const PoolSet& pools : sets) {
      std::set<ClassId> confined;
      for (const auto& [cls, usable] : pools_of_) {
        if (within(usable, pools)) confined.insert(cls);
      }
      for (ResourceId resource = 0; resource < compiled_->resources().size(); ++resource) {
        std::vector<double> works;
        for (const SampledJob& job : jobs_) {
          double& work = works.emplace_back();
          for (const RolePlan& role : job.plan->roles) {
            const auto amount =
                static_cast<double>(compiled_->catalog()[role.cls].request[resource]);
            if (amount > 0 && confined.contains(role.cls)) {
              work += amount * pod_time(job, role);
            }
          }
        }
        const double mean =
            due_work(works, allowance) / (static_cast<double>(horizon_) + allowance.delay);
        if (mean > 0) requirements.push_back(requirement_for(mean, resource, pools));
      }
    }
  }

  // A lower bound on the work that is due: the largest jobs are taken to be the exempt ones, and
  // three standard deviations are subtracted, as another seed may bring less.
  [[nodiscard]] double due_work(const std::vector<double>& works, Allowance allowance) const {
    const auto exempt =
        std::clamp(std::ceil(allowance.exempt), 0.0, static_cast<double>(works.size()));
    std::vector<std::size_t> jobs(works.size());
    std::iota(jobs.begin(), jobs.end(), 0);
    const auto due = jobs.end() - static_cast<std::ptrdiff_t>(exempt);
    std::ranges::nth_element(jobs, due, {}, [&](std::size_t job) { return works[job]; });
    std::vector<double> bursts(works.size());
    for (const std::size_t job : std::span(jobs.begin(), due))
      bursts[jobs_[job].burst] += works[job];
    const double squares = std::inner_product(bursts.begin(), bursts.end(), bursts.begin(), 0.0);
    return std::accumulate(bursts.begin(), bursts.end(), 0.0) - 3 * std::sqrt(squares);
  }

  [[nodiscard]] CapacityConstraint requirement_for(double mean, ResourceId resource,
                                                   const PoolSet& pools) const {
    const std::string& name = compiled_->resources().name(resource);
    const double unit = resource == kCpu ? 1000 : is_bytes(name) ? 1 << 30 : 1;
    CapacityConstraint hours{
        .needed = mean,
        .what = fmt::format("the work that is due takes at least {:.1f}{} {} on average",
                            mean / unit, is_bytes(name) ? "Gi" : "", name)};
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      const auto amount = static_cast<double>(compiled_->pools()[pool].allocatable[resource]);
      hours.per_node.push_back(pools[pool] ? amount : 0);
    }
    return hours;
  }

  const CompiledScenario* compiled_;
  bool loses_pods_;
  std::map<ClassId, PoolSet> pools_of_;
  std::vector<SampledJob> jobs_;
  Millis horizon_ = 1;
};

}  // namespace

double CapacityConstraint::supplied_by(std::span<const int> nodes) const {
  return std::inner_product(per_node.begin(), per_node.end(), nodes.begin(), 0.0);
}

CapacityBounds CapacityBounds::of(const CompiledScenario& compiled, std::uint64_t seed) {
  CapacityBounds bounds;
  for (std::size_t jobs = 0;
       jobs < kJobsThatAreTypical && bounds.least.size() < kMostSampledSeeds;) {
    const BoundCalculator calculator(compiled, seed + bounds.least.size());
    if (bounds.least.empty()) bounds.load = calculator.load();
    bounds.least.push_back(calculator.least());
    jobs += calculator.jobs();
  }
  return bounds;
}

const CapacityConstraint* CapacityBounds::unmet_by(std::span<const int> nodes) const {
  const auto is_unmet = [&](const CapacityConstraint& each) {
    return each.supplied_by(nodes) < each.needed;
  };
  const auto falls_short = [&](const auto& of_seed) {
    return std::ranges::any_of(of_seed, is_unmet);
  };
  return std::ranges::all_of(least, falls_short) ? &*std::ranges::find_if(least.front(), is_unmet)
                                                 : nullptr;
}

}  // namespace muster::planning
