#pragma once

#include <string_view>
#include <vector>

#include "scheduler/volcano/config.hpp"

// The tree that queues form under the capacity plugin's enableHierarchy.
namespace muster::volcano {

inline constexpr std::string_view kRootQueue = "root";

// The queue, and then its ancestors up to root. Without a hierarchy it is the queue alone. A parent
// that is not among the inputs counts as root, which is left out if it is not among them either.
[[nodiscard]] std::vector<const Queue*> path_of(const Queue& queue,
                                                const SchedulerSettings& settings);
// False without a hierarchy.
[[nodiscard]] bool has_children(const Queue& queue, const SchedulerSettings& settings);

// Throws InputError for a cycle. A missing parent withholds the verdicts of the jobs beneath it.
void check_queue_tree(Scenario& scenario);

}  // namespace muster::volcano
