#pragma once

#include <vector>

#include "scheduler/core/state/transaction.hpp"
#include "scheduler/kube/placement/placer.hpp"

namespace muster::kube {

// Tries a group's pending pods one by one, as kube-scheduler would, passing over those that have
// nowhere to go. End it with one of bind, hold and release.
class GangAttempt {
 public:
  // It takes no victim that was created after the pod with the sequence `last_victim`.
  GangAttempt(Cluster& cluster, Placer& placer, GroupId group, std::uint64_t last_victim);

  // Its pods that have or would have a node, those that wait for victims to go, and the rest.
  [[nodiscard]] int assigned() const { return assigned_; }
  [[nodiscard]] int preempting() const { return static_cast<int>(claims_.size()); }
  [[nodiscard]] bool has_reservations() const { return !reservations_.empty(); }
  [[nodiscard]] bool all_have_a_place() const { return !refusal_; }
  // Why it falls short, if it does.
  [[nodiscard]] Refusal refusal() const {
    return refusal_ ? refusal_ : Refusal{claims_.empty() ? Reason::kTooFewPods : Reason::kVacating};
  }

  void bind(Cycle& cycle);
  // Every pod that has a place keeps it, unbound.
  void hold(Cycle& cycle);
  // No pod keeps a place. Victims were chosen pod by pod, so they go all the same if `evicts`.
  void release(bool evicts, Cycle& cycle);

 private:
  struct Reservation {
    PodId pod;
    NodeId node;
  };

  struct Preemptor {
    PodId pod;
    // With no victims if it only waits for those of an earlier attempt.
    Preemption preemption;
  };

  void try_pod(PodId pod);
  [[nodiscard]] std::optional<Preemption> find_victims(ClassId cls);
  void take_places(Cycle& cycle);
  // Every pod of the group but those that are `kept`, which is sorted, loses its nomination.
  void withdraw_all_but(const std::vector<PodId>& kept);

  Cluster* cluster_;
  Placer* placer_;
  GroupId group_;
  std::uint64_t last_victim_;
  Transaction trial_;
  std::vector<Reservation> reservations_;
  std::vector<Preemptor> claims_;
  boost::container::small_vector<ClassId, 2> hopeless_;
  int assigned_ = 0;
  Refusal refusal_;
};

}  // namespace muster::kube
