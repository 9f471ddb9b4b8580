#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "sim/outcome.hpp"

namespace muster {

// Each resource's amount, in the scheduler's units, times milliseconds.
using ResourceTime = Eigen::ArrayXd;

// In the resource's own unit (cores, bytes or devices), times hours.
[[nodiscard]] double in_resource_hours(const ResourceTime& time, ResourceId resource);

// The nodes' comings and goings, and the use made of them.
class NodeStatistics {
 public:
  explicit NodeStatistics(const Blueprint& blueprint);

  void launched(const Machine& node, Millis now);
  void refused() { ++refused_; }
  void ready(const Machine& node, Millis now);
  void lost(const event::NodeLost& lost, Millis now);
  [[nodiscard]] ResourceTime& allocated_on(const Machine& node) {
    return allocated_[node.plan->name];
  }

  void report(Metrics& metrics, Millis end);

 private:
  // Node-milliseconds under a count that changes.
  struct Meter {
    std::int64_t nodes = 0;
    Millis since = 0;
    double total = 0;

    void step(int change, Millis now);
  };

  struct Pool {
    Meter billed;
    Meter ready;
  };

  struct Totals {
    double node_hours = 0;
    ResourceTime available;
  };

  Pool& pool_of(const Machine& node);
  void add_pool(Totals& totals, std::size_t pool) const;
  void add_utilisation(Metrics& metrics, const std::vector<std::string>& under,
                       const ResourceTime& available, const ResourceTime& allocated) const;

  const Blueprint* blueprint_;
  std::vector<Pool> pools_;
  // By index into Blueprint::pool_names.
  std::vector<ResourceTime> allocated_;
  std::int64_t launched_ = 0;
  std::int64_t interrupted_ = 0;
  std::int64_t removed_ = 0;
  std::int64_t refused_ = 0;
  std::int64_t ready_ = 0;
  std::int64_t peak_ = 0;
};

}  // namespace muster
