#pragma once

#include <optional>

#include "analysis/explain/explanation.hpp"
#include "scheduler/core/placement/node_chooser.hpp"

namespace muster {

// Pods of one role that are left without a node.
struct LeftPods {
  const Role* role;
  ClassId cls;
  int count;
};

// Why the cluster's nodes do not take all of the pods: too little free room, room in the wrong
// places, or the pods that are there. Nothing if they would.
[[nodiscard]] std::optional<RootCause> lack_of_room(const LeftPods& pods, const Cluster& cluster,
                                                    NodeChooser& chooser);

// Such as "3 executor pods".
[[nodiscard]] std::string counted_pods(const LeftPods& pods);

}  // namespace muster
