#include <benchmark/benchmark.h>

#include <vector>
#include "analysis/explain/scheduler_explainer.hpp"
#include "bench/scan_bench.hpp"

namespace muster {
namespace {

// Filters and scores every node for one pod, as a class with no index must.
void full_scan(benchmark::State& state, const SchedulerPlugin* scheduler) {
  Catalog catalog(ResourceTable({}), {});
  PodTemplate pod;
  pod.main_container().requests = {{"cpu", Quantity::whole(4)},
                                   {"memory", Quantity::mebibytes(9000)}};
  const PodClass& cls = catalog[catalog.intern(pod, {})];
  Cluster cluster(catalog, RandomStream(1));
  std::vector<NodeId> nodes;
  for (int count = 0; count < state.range(); ++count) {
    const ResourceList size = {{"cpu", Quantity::whole(16 + count % 49)},
                               {"memory", Quantity::mebibytes(65'536 + count)},
                               {"pods", Quantity::whole(110)}};
    nodes.push_back(cluster.add_node(cluster.intern({}), catalog.resources().dense(size)));
  }
  const auto policy = scheduler->answers.explainer.node_policy(cluster);
  std::vector<Score> scores(nodes.size());
  for ([[maybe_unused]] auto iteration : state) {
    policy->rate(cls, nodes, scores);
    benchmark::DoNotOptimize(scores.data());
  }
  state.SetItemsProcessed(state.iterations() * state.range());
}

}  // namespace

void register_scans() {
  for (const SchedulerPlugin* scheduler :
       {&scheduler_plugin(kKubeScheduler), &default_gang_scheduler()}) {
    const std::string name = "full_scan/" + std::string(scheduler->traits.name);
    benchmark::RegisterBenchmark(name.c_str(), full_scan, scheduler)->Arg(5000)->Arg(50'000);
  }
}

}  // namespace muster
