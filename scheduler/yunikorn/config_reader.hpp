#pragma once

#include "import/objects/kinds.hpp"

namespace muster::yunikorn {

// Reads the queues.yaml that the ConfigMap holds.
void read_configuration(const Value& config_map, ObjectReading& reading);

}  // namespace muster::yunikorn
