#pragma once

#include <vector>

#include "sim/engine/world.hpp"
#include "sim/jobs/quota_order.hpp"

namespace muster {

// Creates jobs' pods. One that a quota refuses is tried again whenever a pod goes.
class PodCreator {
 public:
  explicit PodCreator(World& world) : world_(&world), line_(world) {}

  void create_next_step(JobId id);
  // Adds to the job's last role.
  void create_more(JobId id, int count);
  void create_missing(JobId id);
  void create(PodOwner owner);
  // Whatever the quotas say.
  PodId adopt(PodOwner owner);
  // Enters a new pod in its job's books and the quotas'.
  void count(PodOwner owner);

  void pod_gone();
  // Answers EventKind::kQuotaFreed. Returns the jobs that it tried for.
  [[nodiscard]] std::vector<JobId> retry_quotas();

 private:
  void create_dumped_pods(JobId id);
  [[nodiscard]] bool finds_quota(const Job& job, const RolePlan& role);
  // Deletes a pending pod, to be created again when a quota allows.
  void withdraw(PodId pod);
  void await_quota(PodOwner owner);
  void check_pod_count(const Job& job) const;

  World* world_;
  QuotaOrder line_;
  // The jobs that a quota has refused a pod, with their arrival.
  std::vector<std::pair<JobId, std::uint64_t>> over_quota_;
  bool retry_due_ = false;
};

}  // namespace muster
