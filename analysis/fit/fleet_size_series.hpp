#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/cloud/market.hpp"

namespace muster {

// A fleet's size sampled at even intervals. Only the samples at which something happened are
// stored.
struct FleetSizeSeries {
  struct Observation {
    std::int64_t index = 0;
    int nodes = 0;
    // The nodes lost since the previous sample.
    int lost = 0;
  };

  Millis gap = kMinute;
  std::int64_t length = 0;
  // The first sample has the index 0.
  std::vector<Observation> samples;

  // `fleet` is the number of nodes to assume where the trace does not give it.
  static FleetSizeSeries of(const SpotTrace& trace, int fleet);
  // Requires: times do not go back.
  void record(Millis time, int nodes, int lost);
  [[nodiscard]] FleetSizeSeries part(std::int64_t from, std::int64_t to) const;
};

// A spell is an unbroken period of having at least one node, or of having none.
struct AvailabilitySpells {
  double time = 0;
  int endings = 0;
  // The lengths of the spells that both began and ended within a series.
  std::vector<Millis> whole;

  [[nodiscard]] std::optional<double> median() const;
  // The total time over the number of endings, so that censored spells count too.
  [[nodiscard]] std::optional<double> mean() const;
};

// Pooled statistics of several series. Times are in milliseconds.
struct FleetSizeStatistics {
  AvailabilitySpells up;
  AvailabilitySpells down;
  int peak = 0;
  double node_time = 0;
  double nodes_lost = 0;
  // The number of samples in which any node was lost, and in which several were.
  int losses = 0;
  int multiple_losses = 0;
  // Among the losses that left some nodes: those of one node, and those of several.
  int singles = 0;
  int batches = 0;
  // Sums over the batches: the nodes before, those lost, and the time until some came back.
  double batch_exposed = 0;
  double batch_lost = 0;
  double batch_time = 0;

  static FleetSizeStatistics of(std::span<const FleetSizeSeries> all);
};

// The Pearson correlation of having a node, averaged over the pairs of series of equal length.
// Nothing if there is no such pair.
[[nodiscard]] std::optional<double> correlation_of(std::span<const FleetSizeSeries> all);

}  // namespace muster
