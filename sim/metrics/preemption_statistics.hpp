#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/engine/events.hpp"

namespace muster {

// Counts the pods that were preempted in vain. A preemption gains something if the job that it was
// for gets a pod bound within a minute of the victim's going, and then runs in that attempt.
class PreemptionStatistics {
 public:
  explicit PreemptionStatistics(std::size_t workloads) : in_vain_(workloads) {}

  void lost(const event::PodLost& lost);
  void released(const event::PodReleased& released, Millis now);
  void bound(const Job& job, Millis now) {
    if (open_ > 0) use_room(job, now);
  }
  void started(const Job& job) { settle(job.id, true); }
  // The job's attempt is over.
  void stopped(const Job& job) { settle(job.id, false); }

  // By the victims' workload. Call once the run has ended.
  [[nodiscard]] const std::vector<std::int64_t>& close();

 private:
  struct Victim {
    std::size_t workload;
    std::uint64_t sequence;
    Millis use_by = kNever;
  };

  // What a job has had preempted.
  struct Debt {
    std::vector<Victim> unused;
    std::vector<Victim> used;
  };

  void use_room(const Job& job, Millis now);
  void settle(JobId job, bool runs);
  void write_off(std::vector<Victim>& victims, bool in_vain);

  IdVector<JobId, Debt> debts_;
  // For victims that are still leaving.
  std::map<std::uint64_t, JobId> preemptors_;
  std::int64_t open_ = 0;
  std::vector<std::int64_t> in_vain_;
};

}  // namespace muster
