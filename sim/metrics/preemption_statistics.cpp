#include "sim/metrics/preemption_statistics.hpp"

#include <algorithm>

namespace muster {

void PreemptionStatistics::lost(const event::PodLost& lost) {
  if (lost.preemptor_job == nullptr || lost.job.role_of(lost.pod).is_placeholder) return;
  debts_.grown_to(lost.preemptor_job->id)
      .unused.push_back({lost.job.plan->workload_index, lost.pod.sequence});
  preemptors_[lost.pod.sequence] = lost.preemptor_job->id;
  ++open_;
}

void PreemptionStatistics::released(const event::PodReleased& released, Millis now) {
  if (preemptors_.empty()) return;
  const auto preemptor = preemptors_.extract(released.pod.sequence);
  if (!preemptor) return;
  std::vector<Victim>& unused = debts_[preemptor.mapped()].unused;
  const auto victim = std::ranges::find(unused, released.pod.sequence, &Victim::sequence);
  if (victim != unused.end()) victim->use_by = now + kMinute;
}

void PreemptionStatistics::use_room(const Job& job, Millis now) {
  Debt& debt = debts_.grown_to(job.id);
  std::erase_if(debt.unused, [&](const Victim& victim) {
    if (now <= victim.use_by) debt.used.push_back(victim);
    return now <= victim.use_by;
  });
  write_off(debt.unused, true);
  if (job.has_run) write_off(debt.used, false);
}

void PreemptionStatistics::settle(JobId job, bool runs) {
  if (open_ == 0) return;
  Debt& debt = debts_.grown_to(job);
  write_off(debt.used, !runs);
  // A job that starts short of its full size may still be waiting for that room.
  if (!runs) write_off(debt.unused, true);
}

void PreemptionStatistics::write_off(std::vector<Victim>& victims, bool in_vain) {
  for (const Victim& victim : victims) in_vain_[victim.workload] += in_vain ? 1 : 0;
  open_ -= std::ssize(victims);
  victims.clear();
}

const std::vector<std::int64_t>& PreemptionStatistics::close() {
  // What is left is owed by dumped jobs that never end.
  for (Debt& debt : debts_) write_off(debt.unused, true);
  return in_vain_;
}

}  // namespace muster
