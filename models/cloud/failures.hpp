#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/distribution.hpp"

namespace muster {

// Faults that take all the nodes that share a value of one label, such as a rack.
struct DomainFailures {
  Origin origin;
  std::string label;
  // For each value of the label.
  Millis mtbf = kNever;
  Distribution repair;
};

// How the hardware of a pool fails. Times between faults are exponential.
struct FailureModel {
  Origin origin;
  // The mean time for which one node works. kNever if only whole domains fail.
  Millis mtbf = kNever;
  // From detection until the node is ready again. Nodes that are replaced need none.
  std::optional<Distribution> repair;
  // From a fault until the cluster notices it.
  Millis detection = 0;
  std::vector<DomainFailures> domains;
};

// The first fault after `time` of a Poisson process. The process is a function of `draws` alone, so
// its faults come at the same times whenever and however often it is asked.
[[nodiscard]] Millis next_fault(RandomStream draws, Millis mtbf, Millis time);

// The time in which one node of a real cluster was out of service.
struct Incident {
  std::string node;
  Millis start = 0;
  // kNever if the node was still down when the log ended.
  Millis end = kNever;
};

}  // namespace muster
