#pragma once

#include "scheduler/core/queue_quotas.hpp"

// Kueue's answers to the hooks of SchedulerPlugin that have these names.
namespace muster::kueue {

[[nodiscard]] QueueQuotas queue_quotas(const Catalog& catalog);
[[nodiscard]] std::vector<QuotaCharges> quota_charges(const Catalog& catalog, const GroupSpec& spec,
                                                      std::size_t role);

}  // namespace muster::kueue
