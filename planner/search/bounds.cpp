#include "planner/search/bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "planner/lab/promise.hpp"
#include "scheduler/eligibility.hpp"

namespace muster::planning {
namespace {

// Leaving jobs out only weakens a bound.
constexpr std::size_t kMostSampledJobs = 1'000'000;

using PoolSet = std::vector<bool>;

struct SampledJob {
  const JobPlan* plan;
  Millis submitted;
  Millis runtime;
};

// What an objective allows: this share of the jobs may be served at any time, and the others at
// most this much later than at once.
struct Leeway {
  double excused = 0;
  double delay = 0;
};

// The pods of a role that an attempt cannot do without.
int pods_needed(const JobPlan& plan, const RolePlan& role) {
  if (role.role->duty != Duty::kWorks) return role.role->duty == Duty::kServes ? role.replicas : 0;
  const int spare = std::max(0, plan.form->workers() - plan.form->min_workers);
  return std::max(0, std::min(role.replicas, role.role->replicas) - spare);
}

// A later task of a workflow may well be submitted after the horizon.
bool arrives_by_itself(const JobPlan& plan) {
  return !plan.workload->task || plan.workload->task->awaits == 0;
}

bool within(const PoolSet& inner, const PoolSet& outer) {
  return std::ranges::equal(inner, outer, [](bool in, bool out) { return !in || out; });
}

class Bounder {
 public:
  Bounder(const Blueprint& blueprint, std::uint64_t seed) : blueprint_(&blueprint) {
    for (const JobPlan& plan : blueprint.plans()) {
      for (const RolePlan& role : plan.roles) {
        pools_of_.try_emplace(role.cls, usable_pools(role));
        top_priority_ = std::max(top_priority_, blueprint.catalog()[role.cls].priority);
      }
    }
    for (std::size_t index = 0; index < blueprint.scenario().workloads.size(); ++index) {
      sample(index, RandomStream(seed).branch(index));
    }
  }

  [[nodiscard]] Bounds bounds() const {
    Bounds bounds;
    add_hours(bounds.load, {}, [](const SampledJob& job, const RolePlan& role) {
      const auto& pieces = job.plan->form->pieces;
      const int pods = pieces && role.replicas > 0 ? pieces->count : role.replicas;
      return pods * static_cast<double>(job.runtime);
    });
    // A script can add nodes, or open them to other pods.
    if (!blueprint_->scenario().events.empty()) return bounds;
    for (const Promise& promise : ceilings_of(*blueprint_)) {
      if (promise.family == "wait") {
        add_gangs(bounds.least, promise);
        add_hours_for_waits(bounds.least, promise);
      } else if (promise.family == "jobs" && promise.statistic == "lateFraction") {
        add_hours_for_deadlines(bounds.least, promise);
      }
    }
    return bounds;
  }

 private:
  [[nodiscard]] double pods_per_node(const RolePlan& role, const PoolPlan& pool) const {
    const PodClass& cls = blueprint_->catalog()[role.cls];
    if (!eligibility(cls.pod->constraints, pool.pool->kind).allowed()) return 0;
    std::int64_t pods = limits::kPodsPerJob;
    for (const auto& [resource, amount] : cls.needs) {
      pods = std::min(pods, pool.allocatable[resource] / amount);
    }
    return static_cast<double>(pods);
  }

  [[nodiscard]] PoolSet usable_pools(const RolePlan& role) const {
    PoolSet usable;
    for (const PoolPlan& pool : blueprint_->pools())
      usable.push_back(pods_per_node(role, pool) > 0);
    return usable;
  }

  void sample(std::size_t index, RandomStream random) {
    const Scenario& scenario = blueprint_->scenario();
    const Workload& workload = scenario.workloads[index];
    if (workload.standing) return;
    ArrivalStream arrivals(arrivals_of(workload), random.branch("arrivals"));
    for (auto next = arrivals.next();
         next && next->time < scenario.horizon.value_or(kNever) && jobs_.size() < kMostSampledJobs;
         next = arrivals.next()) {
      const auto& modelled = workload.policy.runtime;
      jobs_.push_back({&blueprint_->plan(index, next->form), next->time,
                       modelled ? draw(*modelled, random) : next->runtime.value_or(0)});
      horizon_ = std::max(horizon_, scenario.horizon.value_or(next->time + 1));
    }
  }

  [[nodiscard]] bool counts_for(const Promise& promise, const SampledJob& job) const {
    return promise.plans[job.plan->index] && job.submitted >= blueprint_->scenario().warmup;
  }

  [[nodiscard]] double jobs_under(const Promise& promise) const {
    return static_cast<double>(
        std::ranges::count_if(jobs_, [&](const auto& job) { return counts_for(promise, job); }));
  }

  // No objective on waits is met if a job never starts.
  void add_gangs(std::vector<Minimum>& requirements, const Promise& promise) const {
    std::vector<bool> seen(blueprint_->plans().size());
    std::map<std::vector<double>, Minimum> largest;
    for (const SampledJob& job : jobs_) {
      if (!counts_for(promise, job) || seen[job.plan->index]) continue;
      seen[job.plan->index] = true;
      for (const RolePlan& role : job.plan->roles) {
        Minimum gang{.needed = static_cast<double>(pods_needed(*job.plan, role))};
        for (const PoolPlan& pool : blueprint_->pools()) {
          gang.per_node.push_back(pods_per_node(role, pool));
        }
        gang.what = fmt::format("a job of {} needs room for {} of its {} pods at once",
                                job.plan->workload->name, gang.needed, role.role->name);
        if (Minimum& known = largest[gang.per_node]; gang.needed > known.needed) known = gang;
      }
    }
    for (const auto& [per_node, gang] : largest) {
      if (gang.needed > 0) requirements.push_back(gang);
    }
  }

  // A job that is replayed stage by stage can be quicker than its recorded runtime.
  [[nodiscard]] static bool has_known_work(const JobPlan& plan) {
    return arrives_by_itself(plan) && !plan.form->stages;
  }

  // Once started, a job does its work unless it is timed out, preempted or interrupted.
  [[nodiscard]] bool runs_through(const JobPlan& plan) const {
    if (plan.workload->policy.timeout || !has_known_work(plan)) return false;
    return std::ranges::all_of(plan.roles, [&](const auto& role) {
      for (std::size_t pool = 0; pool < blueprint_->pools().size(); ++pool) {
        if (pools_of_.at(role.cls)[pool] && blueprint_->pools()[pool].pool->loses_nodes())
          return false;
      }
      return blueprint_->catalog()[role.cls].priority == top_priority_;
    });
  }

  void add_hours_for_waits(std::vector<Minimum>& requirements, const Promise& promise) const {
    const double bound = std::max(0.0, promise.objective->bound) * kSecond;
    Leeway leeway{promise.tail().value_or(0), bound};
    if (!promise.tail() && bound > 0) {
      // Under a mean of `bound`, at most bound / delay of the jobs wait longer than any delay.
      leeway.delay = std::sqrt(bound * static_cast<double>(horizon_));
      leeway.excused = bound / leeway.delay;
    }
    leeway.excused *= jobs_under(promise);
    std::vector<bool> steady;
    for (const JobPlan& plan : blueprint_->plans()) steady.push_back(runs_through(plan));
    add_hours(requirements, leeway, [&](const SampledJob& job, const RolePlan& role) {
      if (!counts_for(promise, job) || !steady[job.plan->index]) return 0.0;
      const Millis in_time = std::min(job.runtime, horizon_ - job.submitted);
      return pods_needed(*job.plan, role) * static_cast<double>(in_time);
    });
  }

  void add_hours_for_deadlines(std::vector<Minimum>& requirements, const Promise& promise) const {
    Leeway leeway{.excused = promise.objective->bound * jobs_under(promise)};
    for (const JobPlan& plan : blueprint_->plans()) {
      const auto deadline = static_cast<double>(plan.workload->policy.deadline.value_or(0));
      if (promise.plans[plan.index]) leeway.delay = std::max(leeway.delay, deadline);
    }
    add_hours(requirements, leeway, [&](const SampledJob& job, const RolePlan& role) {
      const bool due = counts_for(promise, job) && job.plan->workload->policy.deadline &&
                       has_known_work(*job.plan);
      return due ? pods_needed(*job.plan, role) * static_cast<double>(job.runtime) : 0;
    });
  }

  // For each set of pools that some pods are confined to, and each resource. `pod_time` gives the
  // pod-milliseconds that a role of a job must have by the horizon and the leeway's delay.
  template <typename PodTime>
  void add_hours(std::vector<Minimum>& requirements, Leeway leeway, PodTime pod_time) const {
    std::set<PoolSet> sets = {PoolSet(blueprint_->pools().size(), true)};
    for (const auto& [cls, pools] : pools_of_) sets.insert(pools);
    for (const PoolSet& pools : sets) {
      std::set<ClassId> confined;
      for (const auto& [cls, usable] : pools_of_) {
        if (within(usable, pools)) confined.insert(cls);
      }
      for (ResourceId resource = 0; resource < blueprint_->resources().size(); ++resource) {
        std::vector<double> works;
        for (const SampledJob& job : jobs_) {
          double& work = works.emplace_back();
          for (const RolePlan& role : job.plan->roles) {
            const auto amount =
                static_cast<double>(blueprint_->catalog()[role.cls].request[resource]);
            if (amount > 0 && confined.contains(role.cls)) {
              work += amount * pod_time(job, role);
            }
          }
        }
        const double mean =
            due_work(works, leeway) / (static_cast<double>(horizon_) + leeway.delay);
        if (mean > 0) requirements.push_back(requirement_for(mean, resource, pools));
      }
    }
  }

  // The largest jobs are the ones excused, and another seed may bring three deviations less.
  static double due_work(std::vector<double>& works, Leeway leeway) {
    const auto excused = std::min(std::ceil(leeway.excused), static_cast<double>(works.size()));
    const auto due = works.end() - static_cast<std::ptrdiff_t>(std::max(0.0, excused));
    std::ranges::nth_element(works, due);
    const double squares = std::inner_product(works.begin(), due, works.begin(), 0.0);
    return std::accumulate(works.begin(), due, 0.0) - 3 * std::sqrt(squares);
  }

  [[nodiscard]] Minimum requirement_for(double mean, ResourceId resource,
                                        const PoolSet& pools) const {
    const std::string& name = blueprint_->resources().name(resource);
    const double unit = resource == kCpu ? 1000 : is_bytes(name) ? 1 << 30 : 1;
    Minimum hours{.needed = mean,
                  .what = fmt::format("the work that is due takes at least {:.1f}{} {} on average",
                                      mean / unit, is_bytes(name) ? "Gi" : "", name)};
    for (std::size_t pool = 0; pool < pools.size(); ++pool) {
      const auto amount = static_cast<double>(blueprint_->pools()[pool].allocatable[resource]);
      hours.per_node.push_back(pools[pool] ? amount : 0);
    }
    return hours;
  }

  const Blueprint* blueprint_;
  std::map<ClassId, PoolSet> pools_of_;
  std::int32_t top_priority_ = std::numeric_limits<std::int32_t>::min();
  std::vector<SampledJob> jobs_;
  Millis horizon_ = 1;
};

}  // namespace

double Minimum::supplied_by(std::span<const int> nodes) const {
  return std::inner_product(per_node.begin(), per_node.end(), nodes.begin(), 0.0);
}

Bounds Bounds::of(const Blueprint& blueprint, std::uint64_t seed) {
  return Bounder(blueprint, seed).bounds();
}

}  // namespace muster::planning
