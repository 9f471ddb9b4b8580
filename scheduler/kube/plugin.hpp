#pragma once

#include "scheduler/core/plugin.hpp"

namespace muster::kube {

[[nodiscard]] const SchedulerPlugin& plugin();

// Each is defined in the file of its name.
[[nodiscard]] const SchedulerReader& reader();
[[nodiscard]] const SchedulerInitializer& initializer();

}  // namespace muster::kube
