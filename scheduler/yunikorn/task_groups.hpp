#pragma once

#include "models/job/workload.hpp"
#include "scheduler/yunikorn/details.hpp"

namespace muster::yunikorn {

// Gives each job template the task groups that YuniKorn's annotation on its pods declares.
// YuniKorn runs a job whose annotation it cannot read as no gang, so a fault is only a warning.
void read_task_groups(Workload& workload, Notes& notes);

// Warns of the parameters that YuniKorn would ignore.
GangPolicy gang_policy_of(const JobTemplate& job_template, const Origin& origin, Notes& notes);

}  // namespace muster::yunikorn
