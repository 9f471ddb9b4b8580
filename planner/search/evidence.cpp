#include "planner/search/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "planner/compare/pairing.hpp"
#include "planner/objectives.hpp"
#include "planner/search/sequential.hpp"

namespace muster::planning {
namespace {

// A point that is wrongly failed is lost for good. And the same few unlucky seeds would fail every
// point near the bound, so Student's test alone suffices only for those far past it.
constexpr double kSureOfFailure = 0.99;
constexpr double kMostExcess = 3;

Feasibility feasibility_of(const Reading& reading, bool repeats, double confidence) {
  if (!reading.unmeasured.empty()) return Feasibility::kFails;
  const Sample& sample = reading.estimate.sample;
  const double room = reading.room();
  const Feasibility leaning = room >= 0 ? Feasibility::kLeansToPass : Feasibility::kLeansToFail;
  // Two counts can well be equal by chance.
  if (sample.size() < (sample.deviation() > 0 || repeats ? 2 : 4)) return leaning;
  const double caution = sample.size() < kRunsForASpread ? 4 : 1;
  if (room >= caution * *sample.margin(confidence)) return Feasibility::kPasses;
  // The search's seeds may all be a little unlucky, so the confirmation has the last word.
  if (sample.size() >= kMostSearchRuns)
    return room >= 0 ? Feasibility::kPasses : Feasibility::kFails;
  const bool missed = room + *sample.margin(kSureOfFailure) < 0;
  const bool far = reading.excess() > kFarMiss || futility(reading, kRoomWorthProving) >= 1;
  return missed && far ? Feasibility::kFails : leaning;
}

Reading reading_of(const ObjectiveResult& verdict, const Scenario& scenario) {
  Reading reading{.index = static_cast<std::size_t>(verdict.objective - scenario.objectives.data()),
                  .objective = *verdict.objective,
                  .estimate = *verdict.estimate,
                  .unmeasured = std::string(verdict.unmeasured)};
  if (verdict.workload) reading.workload = scenario.workloads[*verdict.workload].name;
  return reading;
}

Reading reading_of(const EarlyStop::Stopped& stopped, const CompiledScenario& compiled) {
  const Summary empty(compiled);
  const std::vector<ObjectiveResult> verdicts = judge(empty);
  const auto is_meant = [&](const ObjectiveResult& each) {
    return each.objective == &compiled.scenario().objectives[stopped.objective] &&
           each.workload == stopped.scope;
  };
  return reading_of(*std::ranges::find_if(verdicts, is_meant), compiled.scenario());
}

std::vector<double> costs_of(const Measurement& measurement, CostBasis basis) {
  if (basis != CostBasis::kWindow) return figures_of(measurement, std::nullopt, cost_metric(basis));
  std::vector<double> costs = figures_of(measurement, std::nullopt, {"window", "cost", "perHour"});
  for (double& cost : costs) cost = std::isnan(cost) ? 0 : cost * kHoursPerMonth;
  return costs;
}

double sum_of_first(const std::vector<double>& values, std::size_t count) {
  return std::accumulate(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count), 0.0);
}

}  // namespace

double Reading::room() const { return room_under(objective, estimate.sample.mean().value_or(NAN)); }

std::optional<double> Reading::limit(double confidence) const {
  const auto margin = estimate.sample.margin(confidence);
  if (!margin) return std::nullopt;
  return *estimate.sample.mean() + (objective.at_most ? *margin : -*margin);
}

bool Reading::met(double confidence) const {
  return unmeasured.empty() && room_under(objective, limit(confidence).value_or(NAN)) >= 0;
}

bool Reading::clearly_missed() const {
  return !unmeasured.empty() || room() + estimate.sample.margin(0.99).value_or(HUGE_VAL) < 0;
}

double Reading::excess() const {
  if (!unmeasured.empty()) return kMostExcess;
  const double bound = std::abs(objective.bound);
  if (bound == 0) return room() >= 0 ? -1 : 1;
  const double ratio = std::log((std::abs(*estimate.sample.mean()) / bound + 0.1) / 1.1);
  return std::clamp(objective.at_most ? ratio : -ratio, -kMostExcess, kMostExcess);
}

bool Reading::measures_the_same_as(const Reading& other) const {
  return index == other.index && workload == other.workload && estimate.path == other.estimate.path;
}

Evidence Evidence::of(Point point, const Change& change, const Measurement& measurement,
                      Criteria criteria) {
  const Scenario& scenario = measurement.compiled->scenario();
  Evidence evidence{.point = std::move(point),
                    .set = change.set,
                    .runs = static_cast<int>(measurement.trials.size())};
  evidence.feasibilities.resize(scenario.objectives.size(), Feasibility::kPasses);
  for (const TrialResult* trial : measurement.trials) {
    if (!trial->stopped_by) continue;
    evidence.stopped_by = reading_of(*trial->stopped_by, *measurement.compiled);
    evidence.feasibilities[trial->stopped_by->objective] = Feasibility::kFails;
    return evidence;
  }
  const Estimates& estimates = measurement.summary.estimates();
  evidence.costs = costs_of(measurement, criteria.basis);
  evidence.total_cost = estimate_at(estimates, {"cost", "total"}).sample.mean();
  if (const auto hourly = estimate_at(estimates, {"cost", "perHour"}).sample.mean())
    evidence.monthly_bill = *hourly * kHoursPerMonth;
  const auto is_constant = [&](const std::vector<std::string>& path) {
    return estimate_at(estimates, path).sample.deviation() == 0;
  };
  // Two random loads that never wait have one mean turnaround, if they have as many jobs.
  evidence.repeats =
      evidence.runs > 1 && is_constant({"turnaround", "mean"}) && is_constant({"makespan"});
  for (const ObjectiveResult& verdict : judge(measurement.summary)) {
    Reading reading = reading_of(verdict, scenario);
    Feasibility& feasibility = evidence.feasibilities[reading.index];
    feasibility =
        std::min(feasibility, feasibility_of(reading, evidence.repeats, criteria.confidence));
    evidence.readings.push_back(std::move(reading));
  }
  return evidence;
}

Feasibility Evidence::feasibility() const { return std::ranges::min(feasibilities); }

const Reading* Evidence::worst(std::size_t objective) const {
  // An excess has a ceiling, and under a bound of 0 only a sign.
  const auto badness = [](const Reading& each) {
    return std::pair(each.excess(), each.unmeasured.empty() ? -each.room() : HUGE_VAL);
  };
  const Reading* worst = nullptr;
  for (const Reading& reading : readings) {
    if (reading.index != objective) continue;
    if (worst == nullptr || badness(reading) > badness(*worst)) worst = &reading;
  }
  return worst;
}

const Reading& Evidence::culprit(std::size_t objective) const {
  return stopped_by ? *stopped_by : *worst(objective);
}

const Reading& Evidence::counterpart(const Reading& other) const {
  const auto same = std::ranges::find_if(
      readings, [&](const Reading& each) { return each.measures_the_same_as(other); });
  return same != readings.end() ? *same : *worst(other.index);
}

double Evidence::excess(std::size_t objective) const {
  return stopped_by ? kMostExcess : worst(objective)->excess();
}

double Evidence::excess() const {
  double most = -kMostExcess;
  for (std::size_t each = 0; each < feasibilities.size(); ++each)
    most = std::max(most, excess(each));
  return most;
}

double Evidence::mean_cost() const {
  return sum_of_first(costs, costs.size()) / static_cast<double>(costs.size());
}

double Evidence::cost_spread() const {
  const Sample sample = sample_of(costs);
  return sample.mean() > 0 ? sample.deviation() / *sample.mean() : 0;
}

double Evidence::cost_ratio(const Evidence& other) const {
  const std::size_t common = std::min(costs.size(), other.costs.size());
  const double own = sum_of_first(costs, common);
  const double others = sum_of_first(other.costs, common);
  return own == others ? 1 : own / others;
}

}  // namespace muster::planning
