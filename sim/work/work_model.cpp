#include "sim/work/work_model.hpp"

namespace muster {

// A driver's operator waits for every executor, unless the driver allocates them dynamically.
Readiness WorkModel::readiness(const Job& job) const {
  const JobTemplate& job_template = *job.plan->job_template;
  RoleCounts required = required_pods(job);
  if (job_template.allocation && !job_template.allocation->dynamic)
    required.workers = job_template.workers();
  return {required};
}

}  // namespace muster
