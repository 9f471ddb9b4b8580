#include "scheduler/kueue/local_queues/victim_order.hpp"

#include <algorithm>
#include <map>
#include <string_view>

namespace muster::kueue {

// Kueue compares shares only between LocalQueues of different names, whatever their namespaces.
// That is no strict order where several names each have several namespaces, so the LocalQueues of
// one name all rank by the highest share among them.
void order_by_share(std::vector<const AdmittedWorkload*>& candidates, const UsageLedger& ledger) {
  const auto name_of = [](const AdmittedWorkload* workload) {
    const std::string_view key = *workload->local_queue;
    return key.substr(key.find('/'));
  };
  std::map<std::string_view, double> shares;
  for (const AdmittedWorkload* each : candidates) {
    double& share = shares[name_of(each)];
    share = std::max(share, ledger.share(*each->local_queue));
  }
  std::ranges::stable_sort(candidates, std::greater(), [&](const AdmittedWorkload* each) {
    return std::pair(each->is_evicted, shares[name_of(each)]);
  });
}

}  // namespace muster::kueue
