#include "formats/workloads/job_objects.hpp"

namespace muster {

bool is_job_object(const ObjectName& /*name*/) { return false; }

void add_job_objects(std::span<const Value* const> /*objects*/, const Dump& /*dump*/,
                     Scenario& /*scenario*/) {}

}  // namespace muster
