#pragma once

#include <set>

#include "scheduler/core/queue_quotas.hpp"

namespace muster::volcano {

// Under the capacity plugin a queue's quota is what it deserves. Under proportion it is the share
// that it would deserve if each of the `used` queues asked for the whole cluster. See
// SchedulerPlugin::queue_quotas.
[[nodiscard]] QueueQuotas queue_quotas(const Catalog& catalog, const Amounts& allocatable,
                                       const std::set<QueueId>& used);

}  // namespace muster::volcano
