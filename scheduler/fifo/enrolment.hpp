#pragma once

#include "scheduler/enrolment.hpp"

namespace muster::fifo {

[[nodiscard]] Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id);

}  // namespace muster::fifo
