#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::fifo {

[[nodiscard]] const SchedulerPlugin& plugin();

}  // namespace muster::fifo
