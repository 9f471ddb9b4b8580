#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/fit/fleet_size_series.hpp"
#include "analysis/fit/spot_fit.hpp"
#include "base/text.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {
namespace {

constexpr int kCorrections = 2;
// A probe is a simulation of one pool under the fitted market. It runs until each node has been
// lost about this often, or until the limit on all losses below.
constexpr double kLossesOfEachNode = 12'000;
constexpr double kMostLossesInAProbe = 200'000;
// Fewer spells say nothing of a distribution's shape.
constexpr std::size_t kSpellsForAShape = 5;
constexpr int kFewLosses = 30;

using Format = FittedSpotModel::Statistic::Format;

// Samples the size of a run's only pool, as a trace would.
class FleetSizeRecorder final : public Observer {
 public:
  FleetSizeRecorder(Millis gap, Millis length) : series_{gap, length / gap + 2, {{}}} {}

  void observe(Millis now, const Event& event) override {
    if (std::holds_alternative<event::NodeReady>(event)) series_.record(now, ++nodes_, 0);
    if (const auto* lost = std::get_if<event::NodeLost>(&event); lost != nullptr && lost->was_ready)
      series_.record(now, --nodes_, 1);
  }

  [[nodiscard]] FleetSizeStatistics statistics() const {
    return FleetSizeStatistics::of({&series_, 1});
  }

 private:
  FleetSizeSeries series_;
  int nodes_ = 0;
};

// A distribution with the spells' median and mean. A trace cannot show a spell shorter than its
// sampling interval, so the log-normal fit has that as its minimum.
Distribution length_of(const AvailabilitySpells& spells, Millis gap) {
  const double mean = spells.mean().value_or(spells.time);
  if (spells.whole.size() < kSpellsForAShape) return Exponential{as_printed(mean)};
  const double median = *spells.median();
  const double sigma = std::sqrt(2 * std::max(0.0, std::log(mean / median)));
  return Lognormal{as_printed(median), as_printed(median * std::exp(kNormalP95 * sigma)),
                   as_printed(std::min(median, static_cast<double>(gap)))};
}

// Fits outages to the losses of all nodes, batches to the losses of several, and lifetimes to the
// losses of one. A batch can also take a single node, so the last two rates are corrected against a
// simulated pool.
class MarketFitter {
 public:
  MarketFitter(const FleetSizeStatistics& recorded, Millis gap, RandomStream seeds)
      : recorded_(&recorded),
        gap_(gap),
        single_rate_(single_rate_of(recorded)),
        batch_rate_(batch_rate_of(recorded)) {
    for (int round = 0; round < kCorrections && recorded.batches > 0; ++round) correct(seeds());
  }

  [[nodiscard]] Market market() const {
    const FleetSizeStatistics& recorded = *recorded_;
    Market market{.name = "fit"};
    if (single_rate_ > 0) market.lifetime = Exponential{as_printed(1 / single_rate_)};
    if (recorded.up.endings > 0)
      market.outages = {length_of(recorded.up, gap_), length_of(recorded.down, gap_)};
    if (recorded.batches == 0) return market;
    const double percent = std::round(100 * recorded.batch_lost / recorded.batch_exposed);
    market.batches = {Exponential{as_printed(1 / batch_rate_)}, std::max(1.0, percent) / 100};
    if (recorded.batch_time > 0)
      market.batches->lasting = Exponential{as_printed(recorded.batch_time / recorded.batches)};
    return market;
  }

  [[nodiscard]] FleetSizeStatistics measure(std::uint64_t seed) const {
    return probe(probe_length(), seed);
  }

 private:
  static double single_rate_of(const FleetSizeStatistics& each) {
    return each.singles / each.node_time;
  }
  static double batch_rate_of(const FleetSizeStatistics& each) {
    return each.batches / each.up.time;
  }

  [[nodiscard]] Millis probe_length() const {
    const double losses = std::min(kLossesOfEachNode * recorded_->peak, kMostLossesInAProbe);
    const double length =
        (recorded_->up.time + recorded_->down.time) * losses / recorded_->nodes_lost;
    return static_cast<Millis>(std::clamp<double>(length, kHour, kLongestDuration));
  }

  [[nodiscard]] FleetSizeStatistics probe(Millis length, std::uint64_t seed) const {
    Scenario scenario{.horizon = length};
    scenario.pools.push_back({.name = "probe",
                              .count = recorded_->peak,
                              .provision_delay = 0,
                              .spot = true,
                              .market = std::make_shared<const Market>(market()),
                              .notice = 0});
    FleetSizeRecorder probe(gap_, length);
    static_cast<void>(
        simulate(CompiledScenario(std::move(scenario)), {.seed = seed, .observers = {&probe}}));
    return probe.statistics();
  }

  void correct(std::uint64_t seed) {
    const FleetSizeStatistics seen = probe(probe_length() / 8, seed);
    single_rate_ = std::max(0.0, single_rate_ + single_rate_of(*recorded_) - single_rate_of(seen));
    if (seen.batches > 0)
      batch_rate_ *= std::clamp(batch_rate_of(*recorded_) / batch_rate_of(seen), 0.7, 1.5);
  }

  const FleetSizeStatistics* recorded_;
  Millis gap_;
  // Single losses per node-millisecond, and batches per millisecond with at least one node.
  double single_rate_;
  double batch_rate_;
};

std::optional<double> ratio(std::optional<double> part, double whole) {
  return part && whole > 0 ? std::optional(*part / whole) : std::nullopt;
}

struct StatisticDefinition {
  const char* name;
  const char* label;
  Format format;
  std::optional<double> (*of)(const FleetSizeStatistics&);
};

constexpr auto kStatisticDefinitions = std::to_array<StatisticDefinition>({
    {"shareUp", "time with a node", Format::kShare,
     [](const FleetSizeStatistics& s) { return ratio(s.up.time, s.up.time + s.down.time); }},
    {"medianSpell", "median spell", Format::kSeconds,
     [](const FleetSizeStatistics& s) { return ratio(s.up.median(), kSecond); }},
    {"meanSpell", "mean spell", Format::kSeconds,
     [](const FleetSizeStatistics& s) { return ratio(s.up.mean(), kSecond); }},
    {"medianOutage", "median outage", Format::kSeconds,
     [](const FleetSizeStatistics& s) { return ratio(s.down.median(), kSecond); }},
    {"multiNodeShare", "losses of several nodes", Format::kShare,
     [](const FleetSizeStatistics& s) { return ratio(s.multiple_losses, s.losses); }},
    {"lossesPerNodeHour", "losses in a node-hour", Format::kNumber,
     [](const FleetSizeStatistics& s) { return ratio(s.nodes_lost, s.node_time / kHour); }},
    {"meanNodes", "mean nodes", Format::kNumber,
     [](const FleetSizeStatistics& s) { return ratio(s.node_time, s.up.time + s.down.time); }},
});

bool can_be_fitted(const FleetSizeStatistics& recorded) {
  return recorded.losses > 0 && recorded.node_time > 0;
}

void predict_second_half(std::span<const FleetSizeSeries> all, RandomStream seeds,
                         FittedSpotModel& fit) {
  std::vector<FleetSizeSeries> early;
  std::vector<FleetSizeSeries> late;
  for (const FleetSizeSeries& series : all) {
    if (series.length < 2) continue;
    early.push_back(series.part(0, series.length / 2));
    late.push_back(series.part(series.length / 2, series.length));
  }
  const FleetSizeStatistics first = FleetSizeStatistics::of(early);
  if (!can_be_fitted(first)) return;
  const MarketFitter fitter(first, all.front().gap, seeds.branch("corrections"));
  const FleetSizeStatistics predicted = fitter.measure(seeds());
  const FleetSizeStatistics second = FleetSizeStatistics::of(late);
  for (std::size_t i = 0; i < kStatisticDefinitions.size(); ++i) {
    fit.statistics[i].predicted = kStatisticDefinitions.at(i).of(predicted);
    fit.statistics[i].second_half = kStatisticDefinitions.at(i).of(second);
  }
}

std::vector<FleetSizeSeries> series_of(std::span<const SpotTrace> traces, int fleet, Notes& notes) {
  std::vector<FleetSizeSeries> all;
  for (const SpotTrace& trace : traces) {
    const bool lists_losses = trace.steps.front().capacity == kAnyNumber;
    if (lists_losses && fleet == 0) {
      throw InputError(trace.file, "a list of interruptions does not say how many nodes there were",
                       "give --nodes N");
    }
    if (!lists_losses && fleet > 0)
      notes.warn(trace.file, "--nodes does nothing, as this trace has its own sizes");
    all.push_back(FleetSizeSeries::of(trace, fleet));
  }
  return all;
}

}  // namespace

FittedSpotModel fit_market(std::span<const SpotTrace> traces, int fleet, std::uint64_t seed) {
  FittedSpotModel fit;
  const std::vector<FleetSizeSeries> all = series_of(traces, fleet, fit.notes);
  const FleetSizeStatistics recorded = FleetSizeStatistics::of(all);
  if (!can_be_fitted(recorded))
    throw InputError(traces.front().file, "no node is ever lost", "record for longer");

  RandomStream seeds(seed);
  const MarketFitter fitter(recorded, all.front().gap, seeds.branch("corrections"));
  fit.market = fitter.market();
  const FleetSizeStatistics fitted = fitter.measure(seeds());
  for (const auto& [name, label, format, of] : kStatisticDefinitions)
    fit.statistics.push_back({name, label, format, of(recorded), of(fitted)});
  predict_second_half(all, seeds.branch("halves"), fit);
  if (const auto correlation = correlation_of(all); correlation > 0 && fit.market.outages)
    fit.market.correlation = std::min(1.0, std::round(*correlation * 100) / 100);

  fit.subject = fmt::format("{} of up to {}: {} in all, sampled every {}, with {} losses",
                            counted(std::ssize(all), "trace"), counted(recorded.peak, "node"),
                            format_duration(std::llround(recorded.up.time + recorded.down.time)),
                            format_duration(all.front().gap), recorded.losses);
  fit.notes.warn({},
                 "markets drift, so a fit describes the past: compare the last two columns, and "
                 "try your plan against worse figures too");
  if (recorded.losses < kFewLosses) fit.notes.warn({}, "so few losses give only a rough fit");
  return fit;
}

}  // namespace muster
