#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/core/registry.hpp"
#include "sim/autoscaling/forecast.hpp"
#include "sim/compile/compiled_scenario.hpp"
#include "sim/engine/world.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

struct RunOptions {
  std::uint64_t seed = 1;
  std::vector<Observer*> observers;
  // Called now and then with a rough share of the run that is done.
  std::function<void(double)> progress;
  SchedulerFactory make_scheduler = muster::make_scheduler;
};

// One run, which is a pure function of the scenario and the seed. Throws InputError if the run
// exceeds a limit.
[[nodiscard]] Outcome simulate(const CompiledScenario& compiled, const RunOptions& options);

class Simulation;

// A run that has been stopped for inspection.
class RunSnapshot {
 public:
  // Simulates every instant up to `at`. Without `at`, only puts the nodes and the dumped pods in
  // place.
  RunSnapshot(const CompiledScenario& compiled, RunOptions options, std::optional<Millis> at);
  RunSnapshot(const RunSnapshot&) = delete;
  RunSnapshot& operator=(const RunSnapshot&) = delete;
  ~RunSnapshot();

  [[nodiscard]] const RunState& world() const;
  // A copy of the cluster with every node that is on its way.
  [[nodiscard]] Cluster with_all_nodes_ready() const;
  [[nodiscard]] ScaleUpForecast forecast() const;
  // Adds a job as if it had just arrived. No scheduling cycle follows.
  JobId submit(const JobPlan& plan, std::int64_t number);

 private:
  RunOptions options_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace muster
