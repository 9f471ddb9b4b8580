#pragma once

#include <vector>

#include "scheduler/enrolment.hpp"

namespace muster::yunikorn {

// Places the job's application in a queue, and gives it the task groups of its annotation. Without
// one, a job that has a gang minimum gets a task group for each role of it.
[[nodiscard]] Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id);

[[nodiscard]] std::string_view assumption(const SchedulerSettings& settings);

}  // namespace muster::yunikorn
