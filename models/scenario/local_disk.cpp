#include "models/scenario/local_disk.hpp"

#include <algorithm>

namespace muster {

void assume_local_disk(Scenario& scenario) {
  const auto asks = [](const Workload& workload) {
    return !workload.existing &&
           std::ranges::any_of(workload.templates, [](const JobTemplate& job_template) {
             return requests_of(job_template).contains(kDiskName);
           });
  };
  const auto settled = [](const NodePool& pool) {
    return !pool.kind.name.empty() || pool.allocatable.contains(kDiskName);
  };
  if (scenario.pools.empty() || std::ranges::any_of(scenario.pools, settled) ||
      std::ranges::none_of(scenario.workloads, asks))
    return;
  for (NodePool& pool : scenario.pools)
    pool.allocatable[std::string(kDiskName)] = Quantity::mebibytes(1 << 20);
  scenario.notes.assume("A node has 1Ti of ephemeral-storage (allocatable).");
}

}  // namespace muster
