#pragma once

#include <set>
#include <string>

#include "base/time.hpp"

namespace muster::coscheduling {

// The Coscheduling plugin's arguments.
struct CoschedulingConfig {
  // For a PodGroup with no scheduleTimeoutSeconds.
  Millis permit_waiting_time = kMinute;
  Millis backoff = 0;
  // A gang that lacks at most this much of its minimum keeps the nodes that it has.
  int reject_percentage = 10;
  // The profiles of kube-scheduler that enable it.
  std::set<std::string, std::less<>> profiles;
  // Set if the inputs have the plugin's PodGroups but no profile, so every profile is taken to
  // enable it.
  bool is_everywhere = false;
};

}  // namespace muster::coscheduling
