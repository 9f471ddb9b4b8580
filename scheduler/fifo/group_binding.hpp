#pragma once

#include "scheduler/core/group_binding.hpp"

namespace muster::fifo {

[[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id);

}  // namespace muster::fifo
