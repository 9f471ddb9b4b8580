#pragma once

#include "scheduler/core/group_binding.hpp"

namespace muster::volcano {

// Every job has a PodGroup: one that it declares, or the one that Volcano makes for its first pod.
[[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id);

}  // namespace muster::volcano
