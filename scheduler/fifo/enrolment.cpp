#include "scheduler/fifo/enrolment.hpp"

namespace muster::fifo {

Enrolment enrol(const Applicant& applicant, Catalog& catalog, SchedulerId id) {
  const JobForm& form = *applicant.form;
  PodGroup group;
  if (applicant.is_whole())
    group.min_member = form.last_wave() > 0 ? form.pods() : form.minimum().all();
  return {.group = catalog.intern(group, id),
          .all_at_once = applicant.is_whole(),
          .unrefused = Reason::kBehind};
}

}  // namespace muster::fifo
