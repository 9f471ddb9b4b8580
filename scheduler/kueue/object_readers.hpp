#pragma once

#include "import/objects/kinds.hpp"

namespace muster::kueue {

// config_reader.cpp.
void read_configuration(const Value& object, Reading& reading);

// queue_reader.cpp.
void read_cluster_queue(const Value& object, Reading& reading);
void read_cohort(const Value& object, Reading& reading);
void read_local_queue(const Value& object, Reading& reading);
void read_resource_flavor(const Value& object, Reading& reading);
void read_workload_priority_class(const Value& object, Reading& reading);

// workload_reader.cpp.
void read_workload(const Value& object, Reading& reading);

}  // namespace muster::kueue
