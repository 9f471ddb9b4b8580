#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

#include "import/inputs.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {
namespace {

double pods_bound(const Outcome& outcome) {
  const std::vector<std::string> path = {"pods", "bound"};
  return std::ranges::find(outcome.metrics, path, &Metric::path)->value.value_or(0);
}

// One whole run on one thread, from reading the file to the metrics. The rate is per CPU-second.
void whole_run(benchmark::State& state, const std::string& name) {
  const std::string file = MUSTER_SOURCE_DIR "/bench/scenarios/" + name + ".yaml";
  double pods = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const CompiledScenario compiled(Inputs::read({file}).scenario());
    pods += pods_bound(simulate(compiled, {}));
  }
  state.counters["pods_bound"] = {pods, benchmark::Counter::kIsRate};
}

BENCHMARK_CAPTURE(whole_run, day_kube, "day-kube")->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(whole_run, day_volcano, "day-volcano")->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(whole_run, backlog_volcano, "backlog-volcano")->Unit(benchmark::kSecond);

}  // namespace
}  // namespace muster

BENCHMARK_MAIN();
