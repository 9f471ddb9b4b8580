#include <benchmark/benchmark.h>

#include <vector>

#include "scheduler/kube/placement/kube_policy.hpp"
#include "scheduler/volcano/session/volcano_policy.hpp"

namespace muster {
namespace {

// Filters and scores every node for one pod, as a class with no index must.
template <typename Policy, auto... kArguments>
void full_scan(benchmark::State& state) {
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
  const Policy policy(cluster, kArguments...);
  std::vector<Score> scores(nodes.size());
  for ([[maybe_unused]] auto iteration : state) {
    policy.rate(cls, nodes, scores);
    benchmark::DoNotOptimize(scores.data());
  }
  state.SetItemsProcessed(state.iterations() * state.range());
}

BENCHMARK(full_scan<kube::KubePolicy>)->Arg(5000)->Arg(50'000);
BENCHMARK(full_scan<volcano::VolcanoPolicy, SchedulerId{}>)->Arg(5000)->Arg(50'000);

}  // namespace
}  // namespace muster
