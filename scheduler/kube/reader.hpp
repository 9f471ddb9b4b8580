#pragma once

#include "import/objects/kinds.hpp"

namespace muster::kube {

// Reads a KubeSchedulerConfiguration. Each plugin of kube-scheduler takes its own part first.
void read_configuration(const Value& whole, ObjectReading& reading);

}  // namespace muster::kube
