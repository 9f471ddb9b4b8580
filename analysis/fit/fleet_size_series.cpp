#include "analysis/fit/fleet_size_series.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace muster {
namespace {

std::int64_t end_of(const FleetSizeSeries& series, std::size_t sample) {
  return sample + 1 < series.samples.size() ? series.samples[sample + 1].index : series.length;
}

void count_spells(const FleetSizeSeries& series, FleetSizeStatistics& statistics) {
  std::int64_t began = 0;
  for (std::size_t i = 0; i < series.samples.size(); ++i) {
    const int nodes = series.samples[i].nodes;
    const std::int64_t end = end_of(series, i);
    const auto time = static_cast<double>((end - series.samples[i].index) * series.gap);
    AvailabilitySpells& spells = nodes > 0 ? statistics.up : statistics.down;
    spells.time += time;
    statistics.node_time += time * nodes;
    statistics.peak = std::max(statistics.peak, nodes);
    if (i + 1 == series.samples.size() || (series.samples[i + 1].nodes > 0) == (nodes > 0))
      continue;
    ++spells.endings;
    if (began > 0) spells.whole.push_back((end - began) * series.gap);
    began = end;
  }
}

// The time from a loss until some nodes come back, or the rest are lost too.
Millis shortage_after(const FleetSizeSeries& series, std::size_t sample) {
  const std::vector<FleetSizeSeries::Observation>& samples = series.samples;
  if (samples[sample].nodes >= samples[sample - 1].nodes) return 0;
  std::size_t last = sample;
  while (last + 1 < samples.size() && samples[last + 1].nodes > 0 &&
         samples[last + 1].nodes <= samples[last].nodes) {
    ++last;
  }
  return (end_of(series, last) - samples[sample].index) * series.gap;
}

void count_losses(const FleetSizeSeries& series, FleetSizeStatistics& statistics) {
  for (std::size_t i = 1; i < series.samples.size(); ++i) {
    const auto [index, nodes, lost] = series.samples[i];
    if (lost == 0) continue;
    statistics.nodes_lost += lost;
    ++statistics.losses;
    statistics.multiple_losses += lost > 1 ? 1 : 0;
    if (nodes == 0) continue;
    ++(lost > 1 ? statistics.batches : statistics.singles);
    if (lost == 1) continue;
    statistics.batch_exposed += std::max(lost, series.samples[i - 1].nodes);
    statistics.batch_lost += lost;
    statistics.batch_time += static_cast<double>(shortage_after(series, i));
  }
}

// The indicator of having a node at each sample, minus its mean.
Eigen::VectorXf centred_presence(const FleetSizeSeries& series) {
  Eigen::VectorXf presence(series.length);
  for (std::size_t i = 0; i < series.samples.size(); ++i) {
    const auto [index, nodes, lost] = series.samples[i];
    presence.segment(index, end_of(series, i) - index).setConstant(nodes > 0 ? 1 : 0);
  }
  return presence.array() - presence.mean();
}

}  // namespace

FleetSizeSeries FleetSizeSeries::of(const SpotTrace& trace, int fleet) {
  FleetSizeSeries series{.gap = trace.gap};
  int before = 0;
  for (const MarketStep& step : trace.steps) {
    const int nodes = step.capacity == kAnyNumber ? fleet : step.capacity;
    series.record(step.time, nodes, std::max(step.taken, before - nodes));
    before = nodes;
  }
  series.length = std::max(trace.length / trace.gap, series.samples.back().index + 1);
  return series;
}

void FleetSizeSeries::record(Millis time, int nodes, int lost) {
  const std::int64_t index = (time + gap - 1) / gap;
  if (samples.empty() || samples.back().index < index) samples.push_back({index});
  samples.back().nodes = nodes;
  samples.back().lost = std::min(samples.back().lost + lost, limits::kNodes);
}

FleetSizeSeries FleetSizeSeries::part(std::int64_t from, std::int64_t to) const {
  FleetSizeSeries part{gap, to - from};
  for (const auto& [index, nodes, lost] : samples) {
    if (index < to) part.record(std::max<std::int64_t>(0, index - from) * gap, nodes, lost);
  }
  return part;
}

std::optional<double> AvailabilitySpells::median() const {
  if (whole.empty()) return std::nullopt;
  std::vector<Millis> lengths = whole;
  const auto middle = lengths.begin() + (std::ssize(lengths) - 1) / 2;
  std::ranges::nth_element(lengths, middle);
  return *middle;
}

std::optional<double> AvailabilitySpells::mean() const {
  return endings == 0 ? std::nullopt : std::optional(time / endings);
}

FleetSizeStatistics FleetSizeStatistics::of(std::span<const FleetSizeSeries> all) {
  FleetSizeStatistics statistics;
  for (const FleetSizeSeries& series : all) {
    count_spells(series, statistics);
    count_losses(series, statistics);
  }
  return statistics;
}

std::optional<double> correlation_of(std::span<const FleetSizeSeries> all) {
  double sum = 0;
  int pairs = 0;
  for (std::size_t i = 0; i + 1 < all.size(); ++i) {
    const Eigen::VectorXf first = centred_presence(all[i]);
    for (const FleetSizeSeries& other : all.subspan(i + 1)) {
      if (other.length != all[i].length || other.gap != all[i].gap) continue;
      const Eigen::VectorXf second = centred_presence(other);
      if (first.isZero() || second.isZero()) continue;
      sum += first.dot(second) / (first.norm() * second.norm());
      ++pairs;
    }
  }
  return pairs == 0 ? std::nullopt : std::optional(sum / pairs);
}

}  // namespace muster
