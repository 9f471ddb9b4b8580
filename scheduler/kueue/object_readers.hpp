#pragma once

#include "import/objects/kinds.hpp"

namespace muster::kueue {

// config_reader.cpp.
void read_configuration(const Value& object, ObjectReading& reading);

// queue_reader.cpp.
[[nodiscard]] JobScope jobs_awaiting_queue(const std::string& name);
void read_cluster_queue(const Value& object, ObjectReading& reading);
void read_cohort(const Value& object, ObjectReading& reading);
void read_local_queue(const Value& object, ObjectReading& reading);
void read_resource_flavor(const Value& object, ObjectReading& reading);
void read_workload_priority_class(const Value& object, ObjectReading& reading);

// workload_reader.cpp.
void read_workload(const Value& object, ObjectReading& reading);

}  // namespace muster::kueue
