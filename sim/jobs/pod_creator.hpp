#pragma once

#include <vector>

#include "sim/engine/world.hpp"
#include "sim/jobs/quotas/quota_order.hpp"

namespace muster {

// Creates jobs' pods. A pod that a quota refuses is tried again whenever another pod is removed.
class PodCreator {
 public:
  explicit PodCreator(RunState& world) : world_(&world), order_(world) {}

  void create_next_step(JobId id);
  // Creates `count` more pods of the job's last role.
  void create_more(JobId id, int count);
  void create_missing(JobId id);
  void create(PodOwner owner);
  // Creates the pod even if that exceeds a quota.
  PodId adopt(PodOwner owner);
  // Counts a new pod for its job and against the quotas.
  void count(PodOwner owner);

  // Schedules EventKind::kQuotaFreed, if any job waits for a quota.
  void schedule_quota_retry();
  // Handles EventKind::kQuotaFreed. Returns the jobs for which it tried to create pods.
  [[nodiscard]] std::vector<JobId> retry_quotas();

 private:
  void create_dumped_pods(JobId id);
  [[nodiscard]] bool obtain_quota(const Job& job, const RolePlan& role);
  // Deletes a pending pod, to be created again when a quota allows.
  void withdraw(PodId pod);
  void await_quota(PodOwner owner);
  void check_pod_count(const Job& job) const;

  RunState* world_;
  QuotaOrder order_;
  // The jobs that have had a pod refused by a quota. Job::arrival tells whether the id has been
  // reused.
  std::vector<std::pair<JobId, std::uint64_t>> over_quota_;
  bool retry_scheduled_ = false;
};

}  // namespace muster
