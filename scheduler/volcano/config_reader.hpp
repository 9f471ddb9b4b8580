#pragma once

#include "import/objects/kinds.hpp"

namespace muster::volcano {

// Reads the volcano-scheduler.conf that the ConfigMap holds.
void read_configuration(const Value& config_map, ObjectReading& reading);
void read_queue(const Value& object, ObjectReading& reading);

}  // namespace muster::volcano
