#pragma once

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <set>
#include <vector>

#include "sim/compile/cost_window.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

// Each resource's amount, in the scheduler's units, times milliseconds.
using ResourceTime = Eigen::ArrayXd;

// Converts to hours times the resource's unit: cores, bytes or devices.
[[nodiscard]] double in_resource_hours(const ResourceTime& time, ResourceId resource);

// Counts node launches, failures and removals, node-hours and utilisation.
class NodeStatistics {
 public:
  NodeStatistics(const CompiledScenario& compiled, CostWindow window);

  void launched(const Machine& node, Millis now);
  void refused() { ++refused_; }
  void failed() { ++failed_; }
  void ready(const event::NodeReady& ready, Millis now);
  void lost(const event::NodeLost& lost, Millis now);
  // Records that a pod held its requests on the node from `from` to `to`.
  void allocated(const Machine& node, const PodClass& pod, Millis from, Millis to);

  void report(Metrics& metrics, Millis end);

 private:
  // Sums are kept for the whole run, and for the window.
  enum Span : std::uint8_t { kWholeRun, kWindow };

  // Integrates a changing number of nodes over time, in node-milliseconds.
  struct Meter {
    std::int64_t nodes = 0;
    Millis since = 0;
    std::array<double, 2> total{};

    void step(int change, Millis now, const CostWindow& window);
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
  void end_repair(const Machine& node, Millis now);
  void add_pool(Totals& totals, std::size_t pool, Span span) const;
  void report_use(Metrics& metrics, Span span) const;
  void add_utilisation(Metrics& metrics, const std::vector<std::string>& under,
                       const ResourceTime& available, const ResourceTime& allocated) const;

  const CompiledScenario* compiled_;
  CostWindow window_;
  std::vector<Pool> pools_;
  // By span, and then by index into CompiledScenario::pool_names.
  std::array<std::vector<ResourceTime>, 2> allocated_;
  std::set<std::uint32_t> slots_under_repair_;
  Meter under_repair_;
  std::int64_t launched_ = 0;
  std::int64_t interrupted_ = 0;
  std::int64_t failed_ = 0;
  std::int64_t removed_ = 0;
  std::int64_t refused_ = 0;
  std::int64_t ready_ = 0;
  std::int64_t peak_ = 0;
};

}  // namespace muster
