#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/cloud/market.hpp"

namespace muster {

// A fleet's size at even intervals, kept as the samples at which something happened.
struct Series {
  struct Sample {
    std::int64_t index = 0;
    int nodes = 0;
    // Since the sample before.
    int lost = 0;
  };

  Millis gap = kMinute;
  std::int64_t length = 0;
  // The first has the index 0.
  std::vector<Sample> samples;

  // `fleet` is its size where the trace does not say.
  static Series of(const SpotTrace& trace, int fleet);
  // Requires: times do not go back.
  void record(Millis time, int nodes, int lost);
  [[nodiscard]] Series part(std::int64_t from, std::int64_t to) const;
};

// Spells of having at least one node, or of having none.
struct Spells {
  double time = 0;
  int endings = 0;
  // The lengths of those that both began and ended within a series.
  std::vector<Millis> whole;

  [[nodiscard]] std::optional<double> median() const;
  // All of the time over the number of endings, so that spells which were cut off count too.
  [[nodiscard]] std::optional<double> mean() const;
};

// Of several series together. Times are milliseconds.
struct SeriesStatistics {
  Spells up;
  Spells down;
  int peak = 0;
  double node_time = 0;
  double nodes_lost = 0;
  // Samples in which any node was lost, and several.
  int losses = 0;
  int multiple_losses = 0;
  // Losses that left some nodes: of one, and of several.
  int singles = 0;
  int batches = 0;
  // Sums over the batches: the nodes before, those lost, and the time until some came back.
  double batch_exposed = 0;
  double batch_lost = 0;
  double batch_time = 0;

  static SeriesStatistics of(std::span<const Series> all);
};

// Pearson's, of having a node: the mean over the pairs of equal length. Nothing if there is none.
[[nodiscard]] std::optional<double> correlation_of(std::span<const Series> all);

}  // namespace muster
