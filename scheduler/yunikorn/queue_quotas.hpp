#pragma once

#include "scheduler/core/queue_quotas.hpp"

namespace muster::yunikorn {

// A queue's quota is what it is guaranteed. See SchedulerPlugin::queue_quotas.
[[nodiscard]] QueueQuotas queue_quotas(const Catalog& catalog, const Amounts& allocatable);

}  // namespace muster::yunikorn
