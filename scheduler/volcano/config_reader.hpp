#pragma once

#include "import/objects/kinds.hpp"

namespace muster::volcano {

// Reads the volcano-scheduler.conf that the ConfigMap holds.
void read_configuration(const Value& config_map, Reading& reading);
void read_queue(const Value& object, Reading& reading);

}  // namespace muster::volcano
