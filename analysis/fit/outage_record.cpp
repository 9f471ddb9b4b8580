#include "analysis/fit/outage_record.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "sim/metrics/job_statistics.hpp"

namespace muster {

OutageRecord::OutageRecord(std::vector<Incident> incidents, int nodes, Millis length)
    : nodes_(nodes), to_(length) {
  std::ranges::sort(incidents, {},
                    [](const Incident& each) { return std::tie(each.node, each.start, each.end); });
  for (Incident& incident : incidents) {
    Incident* last = outages_.empty() ? nullptr : &outages_.back();
    if (last != nullptr && last->node == incident.node &&
        (incident.start < last->end || incident.start == last->start)) {
      last->end = std::max(last->end, incident.end);
    } else {
      outages_.push_back(std::move(incident));
    }
  }
  std::ranges::stable_sort(outages_, {}, &Incident::start);
}

OutageRecord OutageRecord::between(Millis from, Millis to) const {
  OutageRecord part = *this;
  part.from_ = from;
  part.to_ = to;
  if (to < to_)
    std::erase_if(part.outages_, [&](const Incident& each) { return each.start >= to; });
  return part;
}

std::vector<Incident> OutageRecord::begun() const {
  return {std::ranges::lower_bound(outages_, from_, {}, &Incident::start), outages_.end()};
}

std::vector<Millis> OutageRecord::repairs() const {
  std::vector<Millis> lengths;
  for (const Incident& each : begun()) lengths.push_back(std::min(each.end, to_) - each.start);
  return lengths;
}

int OutageRecord::nodes_that_failed() const {
  std::set<std::string> names;
  for (const Incident& each : begun()) names.insert(each.node);
  return static_cast<int>(names.size());
}

std::vector<Millis> OutageRecord::time_by_nodes_down() const {
  std::map<Millis, int> changes = {{to_, 0}};
  for (const Incident& each : outages_) {
    ++changes[std::clamp(each.start, from_, to_)];
    --changes[std::clamp(each.end, from_, to_)];
  }
  std::vector<Millis> times;
  int down = 0;
  Millis since = from_;
  for (const auto& [time, change] : changes) {
    if (std::ssize(times) <= down) times.resize(down + 1);
    times[down] += time - std::exchange(since, time);
    down += change;
  }
  return times;
}

double OutageRecord::time_up() const {
  double up = 0;
  int nodes_up = nodes_;
  for (const Millis time : time_by_nodes_down()) up += static_cast<double>(time) * nodes_up--;
  return up;
}

std::optional<double> OutageRecord::share_in_bursts() const {
  const std::vector<Incident> faults = begun();
  const auto follows_closely = [&](std::size_t index) {
    return index > 0 && index < faults.size() &&
           faults[index].start - faults[index - 1].start <= kMinute;
  };
  std::int64_t close = 0;
  for (std::size_t index = 0; index < faults.size(); ++index)
    close += follows_closely(index) || follows_closely(index + 1) ? 1 : 0;
  return fraction(close, std::ssize(faults));
}

std::vector<FitStatistic> OutageRecord::statistics() const {
  using enum FitStatistic::Format;
  std::vector<Millis> lengths = repairs();
  Metrics times;
  add_times(times, {}, lengths);
  const auto repair = [&](const std::string& name) {
    return std::ranges::find(times, std::vector{name}, &Metric::path)->value;
  };
  std::vector<Millis> at_most = time_by_nodes_down();
  std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
  const auto down_at = [&](Millis percent) {
    return static_cast<double>(std::ranges::lower_bound(at_most, (length() * percent + 99) / 100) -
                               at_most.begin());
  };
  const auto duration = static_cast<double>(length());
  return {
      {"faultsPerDay", "faults a day", kNumber,
       static_cast<double>(lengths.size()) * kDay / duration},
      {"repairMean", "mean repair", kSeconds, repair("mean")},
      {"repairP50", "median repair", kSeconds, repair("p50")},
      {"repairP95", "p95 repair", kSeconds, repair("p95")},
      {"shareDown", "share of nodes down", kSmallShare, 1 - time_up() / duration / nodes_},
      {"nodesDownP95", "nodes down at once, p95", kNumber, down_at(95)},
      {"nodesDownMax", "nodes down at once, max", kNumber, down_at(100)},
      {"shareInBursts", "faults within 1m of another", kShare, share_in_bursts()},
      {"shareThatFailed", "nodes that ever failed", kShare, fraction(nodes_that_failed(), nodes_)}};
}

}  // namespace muster
