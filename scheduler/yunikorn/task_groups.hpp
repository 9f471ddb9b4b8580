#pragma once

#include "models/job/workload.hpp"

namespace muster {

// Gives each form the task groups and the timeout that YuniKorn's annotations on its pods declare.
// YuniKorn runs a job whose annotation it cannot read as no gang, so a fault is only a warning.
void read_task_groups(Workload& workload, Notes& notes);

}  // namespace muster
