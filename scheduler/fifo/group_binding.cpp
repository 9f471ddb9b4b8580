#include "scheduler/fifo/group_binding.hpp"

namespace muster::fifo {

GroupBinding bind_group(const JobRequest& request, Catalog& catalog, SchedulerId id) {
  const JobTemplate& job_template = *request.job_template;
  PodGroup group;
  if (request.is_whole())
    group.min_member =
        job_template.last_start_order() > 0 ? job_template.pods() : job_template.minimum().all();
  return {.group = catalog.intern(group, id),
          .all_at_once = request.is_whole(),
          .unrefused = Reason::kBehind};
}

}  // namespace muster::fifo
