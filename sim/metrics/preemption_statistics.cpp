#include "sim/metrics/preemption_statistics.hpp"

#include <algorithm>

namespace muster {

void PreemptionStatistics::lost(const event::PodLost& lost) {
  if (lost.preemptor_job == nullptr || lost.job.role_of(lost.pod).is_placeholder) return;
  victims_by_job_.grown_to(lost.preemptor_job->id)
      .unused.push_back({lost.job.plan->workload_index, lost.pod.sequence});
  preemptors_[lost.pod.sequence] = lost.preemptor_job->id;
  ++unresolved_;
}

void PreemptionStatistics::released(const event::PodReleased& released, Millis now) {
  if (preemptors_.empty()) return;
  const auto preemptor = preemptors_.extract(released.pod.sequence);
  if (!preemptor) return;
  std::vector<Victim>& unused = victims_by_job_[preemptor.mapped()].unused;
  const auto victim = std::ranges::find(unused, released.pod.sequence, &Victim::sequence);
  if (victim != unused.end()) victim->use_by = now + kMinute;
}

void PreemptionStatistics::use_room(const Job& job, Millis now) {
  JobVictims& of_job = victims_by_job_.grown_to(job.id);
  std::erase_if(of_job.unused, [&](const Victim& victim) {
    if (now <= victim.use_by) of_job.used.push_back(victim);
    return now <= victim.use_by;
  });
  resolve(of_job.unused, true);
  if (job.attempt.has_run) resolve(of_job.used, false);
}

void PreemptionStatistics::settle(JobId job, bool runs) {
  if (unresolved_ == 0) return;
  JobVictims& of_job = victims_by_job_.grown_to(job);
  resolve(of_job.used, !runs);
  // A job that starts short of its full size may still be waiting for that room.
  if (!runs) resolve(of_job.unused, true);
}

void PreemptionStatistics::resolve(std::vector<Victim>& victims, bool in_vain) {
  for (const Victim& victim : victims) in_vain_[victim.workload] += in_vain ? 1 : 0;
  unresolved_ -= std::ssize(victims);
  victims.clear();
}

const std::vector<std::int64_t>& PreemptionStatistics::close() {
  // The remaining victims were preempted for jobs from a cluster dump, which never end.
  for (JobVictims& of_job : victims_by_job_) resolve(of_job.unused, true);
  return in_vain_;
}

}  // namespace muster
