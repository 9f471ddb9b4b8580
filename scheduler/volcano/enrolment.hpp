#pragma once

#include "scheduler/enrolment.hpp"

namespace muster::volcano {

// Every job has a PodGroup: its own, or the one that Volcano makes for its first pod.
[[nodiscard]] Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id);

}  // namespace muster::volcano
