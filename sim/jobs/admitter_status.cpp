#include "sim/jobs/admitter_status.hpp"

#include <utility>

namespace muster {

void report_readiness(RunState& world, const Job& job, const WorkModel& work) {
  const Group& group = world.cluster[job.attempt.group];
  if (group.phase == GroupPhase::kPending) return;
  auto [required, reclaimable_pods] = work.readiness(job);
  // Quota that the initializers have given back is not taken again if the job restarts.
  if (job.plan->initializers > 0)
    reclaimable_pods =
        job.initializers_left == 0 ? job.plan->initializers : group.admission.reclaimable_pods;
  const bool ready = job.attempt.running.short_of(required) == 0;
  const bool was_ready = group.phase == GroupPhase::kRunning;
  if (ready == was_ready && reclaimable_pods == group.admission.reclaimable_pods) return;
  Admission admission = group.admission;
  admission.reclaimable_pods = reclaimable_pods;
  if (was_ready) admission.unready_since = world.now;
  const GroupPhase unready = was_ready ? GroupPhase::kUnknown : group.phase;
  world.cluster.set_admission(job.attempt.group, ready ? GroupPhase::kRunning : unready,
                              std::move(admission));
}

}  // namespace muster
