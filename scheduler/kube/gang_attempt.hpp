#pragma once

#include <vector>

#include "scheduler/core/state/transaction.hpp"
#include "scheduler/kube/placement/placer.hpp"

namespace muster::kube {

// One attempt to schedule a gang. It tries the pending pods one by one, as kube-scheduler would,
// and skips those that fit nowhere. The caller must end it with bind, hold or release.
class GangAttempt {
 public:
  // Pods whose Pod::sequence is above `last_victim` are not preempted.
  GangAttempt(Cluster& cluster, Placer& placer, GroupId group, std::uint64_t last_victim);

  // The numbers of pods that have or would get a node, and of those that wait for victims to
  // terminate.
  [[nodiscard]] int assigned() const { return assigned_; }
  [[nodiscard]] int preempting() const { return static_cast<int>(preemptors_.size()); }
  [[nodiscard]] bool has_reservations() const { return !reservations_.empty(); }
  [[nodiscard]] bool all_have_a_node() const { return !refusal_; }
  // Why some pod has no node, if that is so.
  [[nodiscard]] Refusal refusal() const {
    return refusal_ ? refusal_
                    : Refusal{preemptors_.empty() ? Reason::kTooFewPods : Reason::kVacating};
  }

  void bind(Cycle& cycle);
  // Binds nothing, but nominates each pod that found a node to that node.
  void hold(Cycle& cycle);
  // Clears all the gang's nominations. Victims were chosen pod by pod, so with `evicts` they are
  // evicted although the gang does not start.
  void release(bool evicts, Cycle& cycle);

 private:
  struct Reservation {
    PodId pod;
    NodeId node;
  };

  struct Preemptor {
    PodId pod;
    // Has no victims if the pod only waits for those of an earlier attempt.
    Preemption preemption;
  };

  void try_pod(PodId pod);
  [[nodiscard]] std::optional<Preemption> find_victims(PodId preemptor);
  void nominate_and_evict(Cycle& cycle);
  // Clears the nomination of each of the group's pods that is not in `kept`, which must be sorted.
  void withdraw_all_but(const std::vector<PodId>& kept);

  Cluster* cluster_;
  Placer* placer_;
  GroupId group_;
  std::uint64_t last_victim_;
  Transaction trial_;
  std::vector<Reservation> reservations_;
  std::vector<Preemptor> preemptors_;
  boost::container::small_vector<ClassId, 2> unschedulable_classes_;
  int assigned_ = 0;
  Refusal refusal_;
};

}  // namespace muster::kube
