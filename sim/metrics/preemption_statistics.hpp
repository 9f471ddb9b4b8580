#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/engine/events.hpp"

namespace muster {

// Counts the pods that were preempted in vain. A preemption is useful if the preemptor's job gets a
// pod bound within a minute after the victim has terminated, and then runs in that attempt.
class PreemptionStatistics {
 public:
  explicit PreemptionStatistics(std::size_t workloads) : in_vain_(workloads) {}

  void lost(const event::PodLost& lost);
  void released(const event::PodReleased& released, Millis now);
  void bound(const Job& job, Millis now) {
    if (unresolved_ > 0) use_room(job, now);
  }
  void started(const Job& job) { settle(job.id, true); }
  // Call when the job's attempt is over.
  void stopped(const Job& job) { settle(job.id, false); }

  // The pods preempted in vain, by the victim's workload. Call once the run has ended.
  [[nodiscard]] const std::vector<std::int64_t>& close();

 private:
  struct Victim {
    std::size_t workload;
    std::uint64_t sequence;
    Millis use_by = kNever;
  };

  // The pods preempted for one job whose outcome is still open. A victim is `used` once the job has
  // had a pod bound in time.
  struct JobVictims {
    std::vector<Victim> unused;
    std::vector<Victim> used;
  };

  void use_room(const Job& job, Millis now);
  void settle(JobId job, bool runs);
  void resolve(std::vector<Victim>& victims, bool in_vain);

  IdVector<JobId, JobVictims> victims_by_job_;
  // The preemptor of each victim that is still terminating, by the victim's sequence number.
  std::map<std::uint64_t, JobId> preemptors_;
  std::int64_t unresolved_ = 0;
  std::vector<std::int64_t> in_vain_;
};

}  // namespace muster
