#pragma once

#include <vector>

#include "scheduler/kube/placer.hpp"
#include "scheduler/transaction.hpp"

namespace muster::kube {

// Tries a group's pending pods one by one, as kube-scheduler would, passing over those that have
// nowhere to go. End it with one of bind, hold and release.
class Tryout {
 public:
  // It takes no victim that was created after the pod with the sequence `last_victim`.
  Tryout(Cluster& cluster, Placer& placer, GroupId group, std::uint64_t last_victim);

  // Its pods that have or would have a node, those that wait for victims to go, and the rest.
  [[nodiscard]] int assigned() const { return assigned_; }
  [[nodiscard]] int preempting() const { return static_cast<int>(claims_.size()); }
  [[nodiscard]] bool has_seats() const { return !seats_.empty(); }
  [[nodiscard]] bool all_have_a_place() const { return !refusal_; }
  // Why it falls short, if it does.
  [[nodiscard]] Refusal refusal() const {
    return refusal_ ? refusal_ : Refusal{claims_.empty() ? Reason::kTooFewPods : Reason::kVacating};
  }

  void bind(Turn& turn);
  // Every pod that has a place keeps it, unbound.
  void hold(Turn& turn);
  // No pod keeps a place. Victims were chosen pod by pod, so they go all the same if `evicts`.
  void release(bool evicts, Turn& turn);

 private:
  struct Seat {
    PodId pod;
    NodeId node;
  };

  struct Claim {
    PodId pod;
    // With no victims if it only waits for those of an earlier attempt.
    Preemption preemption;
  };

  void try_pod(PodId pod);
  [[nodiscard]] std::optional<Preemption> find_victims(ClassId cls);
  void take_places(Turn& turn);
  // Every pod of the group but those that are `kept`, which is sorted, loses its nomination.
  void withdraw_all_but(const std::vector<PodId>& kept);

  Cluster* cluster_;
  Placer* placer_;
  GroupId group_;
  std::uint64_t last_victim_;
  Transaction trial_;
  std::vector<Seat> seats_;
  std::vector<Claim> claims_;
  boost::container::small_vector<ClassId, 2> hopeless_;
  int assigned_ = 0;
  Refusal refusal_;
};

}  // namespace muster::kube
