#pragma once

#include <map>

#include "scheduler/core/state/cluster.hpp"

namespace muster::yunikorn {

// By class, the pending pods that YuniKorn does not mark Unschedulable: those that the shim has yet
// to submit, those that wait for placeholders, and those for which their queue has no room.
[[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id);

}  // namespace muster::yunikorn
