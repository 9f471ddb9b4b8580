#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

#include <filesystem>
#include <set>
#include "bench/scan_bench.hpp"
#include "import/inputs.hpp"
#include "sim/engine/simulation.hpp"

namespace muster {
namespace {

double pods_bound(const Outcome& outcome) {
  const std::vector<std::string> path = {"pods", "bound"};
  return std::ranges::find(outcome.metrics, path, &Metric::path)->value.value_or(0);
}

// One whole run on one thread, from reading the file to the metrics. The rate is per CPU-second.
void whole_run(benchmark::State& state, const std::string& file) {
  double pods = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const CompiledScenario compiled(Inputs::read({file}).scenario());
    pods += pods_bound(simulate(compiled, {}));
  }
  state.counters["pods_bound"] = {pods, benchmark::Counter::kIsRate};
}

}  // namespace
}  // namespace muster

int main(int argc, char** argv) {
  const std::filesystem::directory_iterator folder(MUSTER_SOURCE_DIR "/bench/scenarios");
  for (const std::filesystem::path& file :
       std::set<std::filesystem::path>(begin(folder), end(folder))) {
    benchmark::RegisterBenchmark(("whole_run/" + file.stem().string()).c_str(), muster::whole_run,
                                 file.string())
        ->Unit(benchmark::kSecond);
  }
  muster::register_scans();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
