#include "scheduler/yunikorn/queue_quotas.hpp"

#include "scheduler/yunikorn/config.hpp"

namespace muster::yunikorn {

QueueQuotas queue_quotas(const Catalog& catalog, const Amounts& allocatable) {
  const YuniKornConfig& config = config_in(catalog.settings());
  if (!config.given) return {};
  QueueQuotas quotas{.follow_cluster = true};
  for (const YuniKornConfig::Queue& queue : config.queues) {
    quotas.members.push_back(
        {queue.path, queue.parent, stated_in(queue.limits.guaranteed, catalog.resources())});
  }
  quotas.members.front() = {.quota = allocatable.cast<double>()};
  return quotas;
}

}  // namespace muster::yunikorn
