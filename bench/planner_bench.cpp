// Compares the planner with an exhaustive search.
// Usage: muster_planner_bench [FIRST [COUNT [SEEDS [FIRST_SEED]]]]
// It takes COUNT problems from FIRST on, and plans each from SEEDS different seeds.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/planning_problems.hpp"
#include "import/experiments/experiment_reader.hpp"
#include "import/inputs.hpp"
#include "planner/objectives.hpp"
#include "planner/search/plan.hpp"

namespace muster::planning {
namespace {

constexpr int kExhaustiveRuns = 20;
constexpr int kRunsToResolve = 64;
constexpr int kRunsOfTheAudit = 400;
// A plan's seeds are 1 + 10,000 times its number, which must stay under 100 to keep clear of these.
constexpr std::uint64_t kTableSeed = 1'000'000;
constexpr std::uint64_t kAuditSeed = 2'000'000;

TrialRunner runner_for(const Inputs& inputs) {
  return TrialRunner(
      {.derive = [&](const VariantChange& change) { return inputs.scenario({}, change); }});
}

PointEvaluation run_in_full(const Inputs& inputs, const TrialSeries& series) {
  TrialRunner runner = runner_for(inputs);
  return PointEvaluation::of({}, series.change, runner.measure(series), {0.95, CostBasis::kWindow});
}

// Every point, by rising cost.
std::vector<PointEvaluation> exhaust(const Inputs& inputs, const PlanRequest& request) {
  std::vector<PointEvaluation> table;
  for (const Variant& point : sweep(request.vary)) {
    table.push_back(run_in_full(inputs, {point.change, kTableSeed, kExhaustiveRuns}));
  }
  std::ranges::stable_sort(table, {}, &PointEvaluation::mean_cost);
  return table;
}

PointEvaluation audit(const Inputs& inputs, const std::vector<Setting>& set) {
  return run_in_full(inputs, {{.set = set}, kAuditSeed, kRunsOfTheAudit});
}

struct Optima {
  // The cheapest point whose means are within their bounds by enough for kRunsToResolve runs to
  // show it at 95 %; and the cheapest whose means are within them at all.
  const PointEvaluation* provable = nullptr;
  const PointEvaluation* ideal = nullptr;
};

// The table's few runs only screen, so that noise does not choose the optimum.
Optima optima_in(const std::vector<PointEvaluation>& table, const Inputs& inputs) {
  const auto provable = [](const ObjectiveMetric& metric) {
    const SampleStatistics& sample = metric.estimate.sample;
    return slack_of(metric.objective, *sample.mean()) >=
           normal_quantile(0.95) * sample.deviation() / std::sqrt(kRunsToResolve);
  };
  Optima optima;
  for (const PointEvaluation& point : table) {
    if (std::ranges::any_of(point.metrics, &ObjectiveMetric::clearly_missed)) continue;
    const PointEvaluation audited = audit(inputs, point.set);
    if (audited.excess() > 0) continue;
    if (optima.ideal == nullptr) optima.ideal = &point;
    if (std::ranges::all_of(audited.metrics, provable)) return {&point, optima.ideal};
  }
  throw std::logic_error("this problem has no plan");
}

struct ClassCount {
  int plans = 0;
  int near_optimum = 0;
  int near_ideal = 0;
  int frugal = 0;
  int sound = 0;
};

void judge_planner(int problem, int first_seed, int seeds, ClassCount& class_count) {
  const Inputs inputs = Inputs::parse(planning_problem(problem), "problem.yaml");
  const PlanRequest request = read_plan(inputs.settings());
  const std::vector<PointEvaluation> table = exhaust(inputs, request);
  const Optima optima = optima_in(table, inputs);
  for (int seed = first_seed; seed < first_seed + seeds; ++seed) {
    TrialRunner runner = runner_for(inputs);
    const Plan plan = make_plan(runner, request, 1 + 10'000 * seed);
    const auto found =
        std::ranges::find(table, describe(plan.best.evaluation.set),
                          [](const PointEvaluation& each) { return describe(each.set); });
    const double cost = plan.feasible ? found->mean_cost() : HUGE_VAL;
    const double above = cost / optima.provable->mean_cost() - 1;
    const double above_ideal = cost / optima.ideal->mean_cost() - 1;
    const double share = plan.trials / static_cast<double>(table.size() * kExhaustiveRuns);
    const bool sound = audit(inputs, found->set).excess() <= 0;
    ++class_count.plans;
    class_count.near_optimum += above <= 0.01 ? 1 : 0;
    class_count.near_ideal += above_ideal <= 0.01 ? 1 : 0;
    class_count.frugal += share <= 0.1 ? 1 : 0;
    class_count.sound += sound ? 1 : 0;
    fmt::print("{:7} {:9} {:6} {:6} {:5.1f}% {:+7.2f}% {:+7.2f}% {:5} {}\n", problem,
               request.vary.size(), table.size(), plan.trials, share * 100, above * 100,
               above_ideal * 100, sound, describe(optima.provable->set));
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace muster::planning

int main(int argc, char** argv) {
  const auto argument = [&](int index, int otherwise) {
    return index < argc ? std::stoi(argv[index]) : otherwise;
  };
  const int first = argument(1, 1);
  muster::planning::ClassCount class_count;
  fmt::print("PROBLEM VARIABLES POINTS TRIALS  SHARE  OPTIMUM    IDEAL HOLDS THE OPTIMUM\n");
  for (int problem = first; problem < first + argument(2, 20); ++problem) {
    judge_planner(problem, argument(4, 0), argument(3, 1), class_count);
  }
  fmt::print(
      "Of {} plans, {} are within 1% of the optimum and {} of the ideal, {} took at most a "
      "tenth of the trials, and {} hold.\n",
      class_count.plans, class_count.near_optimum, class_count.near_ideal, class_count.frugal,
      class_count.sound);
}
