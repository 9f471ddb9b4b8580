#include "analysis/fit/failure_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <map>

#include "analysis/fit/outage_record.hpp"
#include "base/empirical_sample.hpp"
#include "base/text.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {
namespace {

constexpr std::size_t kRepairValues = 25;
constexpr std::size_t kFewOutages = 30;
// The model is simulated until about this many nodes and faults have been seen, in at most so many
// runs.
constexpr std::size_t kProbeEffort = 50'000;
constexpr std::size_t kMostProbeRuns = 50;

class IncidentRecorder final : public Observer {
 public:
  void observe(Millis now, const Event& event) override {
    if (const auto* failed = std::get_if<event::NodeFailed>(&event)) {
      latest_[failed->node.slot] = incidents_.size();
      incidents_.push_back({failed->node.name(), now});
    } else if (const auto* ready = std::get_if<event::NodeReady>(&event);
               ready != nullptr && ready->repaired) {
      incidents_[latest_[ready->node.slot]].end = now;
    }
  }

  [[nodiscard]] const std::vector<Incident>& incidents() const { return incidents_; }

 private:
  std::vector<Incident> incidents_;
  std::map<std::uint32_t, std::size_t> latest_;
};

// The likeliest mtbf, and repairs as they were recorded. Requires: there is an outage.
FailureModel model_of(const OutageRecord& record) {
  const std::vector<Millis> repairs = record.repairs();
  Distribution repair = distribution_like(repairs, kRepairValues);
  const auto round = [](Millis& time) { time = as_printed(static_cast<double>(time)); };
  if (auto* sample = std::get_if<Empirical>(&repair)) std::ranges::for_each(sample->values, round);
  if (auto* fixed = std::get_if<FixedDuration>(&repair)) round(fixed->value);
  return {.mtbf = as_printed(record.time_up() / static_cast<double>(repairs.size())),
          .repair = std::move(repair)};
}

// Simulates the model fitted to `record` for `length`, and returns the mean of each statistic over
// the runs. If `record` is only the first half of that time, they are of the second half.
std::vector<std::optional<double>> simulated_statistics(const OutageRecord& record, Millis length,
                                                        RandomStream seeds) {
  Scenario scenario{.horizon = length};
  scenario.pools.push_back({.name = "probe",
                            .count = record.nodes(),
                            .failures = std::make_shared<const FailureModel>(model_of(record))});
  const CompiledScenario compiled(std::move(scenario));
  const std::size_t runs = std::clamp<std::size_t>(
      kProbeEffort / (record.repairs().size() + record.nodes()), 1, kMostProbeRuns);
  std::vector<std::pair<double, int>> sums(record.statistics().size());
  for (std::size_t run = 0; run < runs; ++run) {
    IncidentRecorder recorder;
    static_cast<void>(simulate(compiled, {.seed = seeds(), .observers = {&recorder}}));
    const OutageRecord whole(recorder.incidents(), record.nodes(), length);
    const auto statistics = (length > record.length() ? whole.second_half() : whole).statistics();
    for (std::size_t index = 0; index < sums.size(); ++index) {
      sums[index].first += statistics[index].recorded.value_or(0);
      sums[index].second += statistics[index].recorded ? 1 : 0;
    }
  }
  std::vector<std::optional<double>> means;
  means.reserve(sums.size());
  for (const auto& [sum, count] : sums)
    means.push_back(count > 0 ? std::optional(sum / count) : std::nullopt);
  return means;
}

std::vector<FitStatistic> compare_with_model(const OutageRecord& record, RandomStream seeds) {
  std::vector<FitStatistic> statistics = record.statistics();
  const auto fitted = simulated_statistics(record, record.length(), seeds.branch("whole"));
  for (std::size_t index = 0; index < statistics.size(); ++index)
    statistics[index].fitted = fitted[index];
  if (record.first_half().repairs().empty()) return statistics;
  const auto predicted =
      simulated_statistics(record.first_half(), record.length(), seeds.branch("half"));
  const std::vector<FitStatistic> later = record.second_half().statistics();
  for (std::size_t index = 0; index < statistics.size(); ++index) {
    statistics[index].predicted = predicted[index];
    statistics[index].second_half = later[index].recorded;
  }
  return statistics;
}

void warn_of_weak_fit(FittedFailureModel& fit, std::size_t outages) {
  if (outages < kFewOutages) {
    fit.notes.warn({}, fmt::format("the log has only {}, so the model is rough",
                                   counted(static_cast<std::int64_t>(outages), "outage")));
  }
  const FitStatistic& down =
      *std::ranges::find(fit.statistics, "nodesDownP95", &FitStatistic::name);
  const double recorded = down.recorded.value_or(0);
  const double fitted = down.fitted.value_or(0);
  if (recorded <= 1.2 * fitted + 1) return;
  fit.notes.warn({},
                 fmt::format("the log's faults come in waves, and the model's do not: at the "
                             "95th percentile it has {:.0f} nodes down where the log has {}, so "
                             "it asks for too few spares; add domains, or try a shorter mtbf too",
                             fitted, recorded));
}

}  // namespace

FittedFailureModel fit_failures(std::vector<Incident> incidents, int nodes, std::uint64_t seed,
                                const Origin& origin) {
  Millis length = 0;
  for (const Incident& each : incidents)
    length = std::max(length, each.end == kNever ? each.start : each.end);
  const auto open = std::ranges::count(incidents, kNever, &Incident::end);
  if (open == std::ssize(incidents))
    throw InputError(origin, "no incident has an end", "give the time of each repair");
  const OutageRecord record(std::move(incidents), nodes, length);
  if (const int named = record.nodes_that_failed(); nodes < named) {
    throw InputError(origin,
                     nodes == 0 ? "a log of incidents does not show the nodes that never failed"
                                : fmt::format("the log names more nodes than --nodes {}", nodes),
                     fmt::format("give the size of the fleet with --nodes, at least {}", named));
  }
  if (length < kMinute || record.time_up() <= 0) {
    throw InputError(origin, "the log covers too little time in which nodes worked",
                     "record for longer, or give its times a unit, as in 3.5d");
  }
  const std::size_t outages = record.repairs().size();
  // The exact interval for the rate of a Poisson process.
  const auto mtbf_at = [&](std::size_t faults, double probability) {
    const boost::math::chi_squared shape(2 * static_cast<double>(faults));
    return as_printed(2 * record.time_up() / quantile(shape, probability));
  };
  FittedFailureModel fit{
      .subject =
          fmt::format("{} among {} over {}", counted(static_cast<std::int64_t>(outages), "outage"),
                      counted(nodes, "node"), format_duration(length)),
      .model = model_of(record),
      .least_mtbf = mtbf_at(outages + 1, 0.975),
      .most_mtbf = mtbf_at(outages, 0.025),
      .statistics = compare_with_model(record, RandomStream(seed))};
  if (open > 0) {
    fit.notes.warn(origin, fmt::format("{} had no end, and so lasted until the end of the log",
                                       counted(open, "incident")));
  }
  warn_of_weak_fit(fit, outages);
  return fit;
}

}  // namespace muster
