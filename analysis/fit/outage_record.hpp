#pragma once

#include <optional>
#include <vector>

#include "analysis/fit/statistic.hpp"
#include "models/cloud/failures.hpp"

namespace muster {

// When the nodes of a fleet were down, as recorded or as simulated, within a stretch of time.
class OutageRecord {
 public:
  // Incidents of one node that overlap become one outage.
  OutageRecord(std::vector<Incident> incidents, int nodes, Millis length);

  [[nodiscard]] OutageRecord first_half() const { return between(from_, (from_ + to_) / 2); }
  [[nodiscard]] OutageRecord second_half() const { return between((from_ + to_) / 2, to_); }

  [[nodiscard]] int nodes() const { return nodes_; }
  [[nodiscard]] Millis length() const { return to_ - from_; }
  // The lengths of the outages that began in the stretch, each cut off at its end.
  [[nodiscard]] std::vector<Millis> repairs() const;
  // How many different nodes those were of.
  [[nodiscard]] int nodes_that_failed() const;
  // Summed over the nodes, in milliseconds.
  [[nodiscard]] double time_up() const;

  // Always the same statistics, with the values in FitStatistic::recorded.
  [[nodiscard]] std::vector<FitStatistic> statistics() const;

 private:
  [[nodiscard]] OutageRecord between(Millis from, Millis to) const;
  [[nodiscard]] std::vector<Incident> begun() const;
  // The time for which no node, one node, two nodes and so on were down.
  [[nodiscard]] std::vector<Millis> time_by_nodes_down() const;
  [[nodiscard]] std::optional<double> share_in_bursts() const;

  // In order of their start.
  std::vector<Incident> outages_;
  int nodes_;
  Millis from_ = 0;
  Millis to_;
};

}  // namespace muster
