#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "scheduler/core/state/cluster.hpp"

namespace muster::volcano {

// What preempt and reclaim need to know of each pod, beyond what the cluster holds. Nothing is
// noted unless one of them is configured.
class TaskStates {
 public:
  TaskStates(const Cluster& cluster, bool evicts);

  void begin_cycle();

  // A pod cannot be evicted in the cycle that placed it.
  void note_placed(PodId pod) { note(pod, &State::placed_in, cycle_); }
  [[nodiscard]] bool is_newly_placed(PodId pod) const { return state_of(pod).placed_in == cycle_; }

  // Whether an action of this cycle has run PrePredicateFn for the pod.
  void note_prefiltered(PodId pod) { note(pod, &State::prefiltered_in, cycle_); }
  [[nodiscard]] bool is_prefiltered(PodId pod) const {
    return state_of(pod).prefiltered_in == cycle_;
  }

  void note_evicted(PodId pod);
  void note_spared(PodId pod) { note(pod, &State::evicted_in, 0); }
  [[nodiscard]] bool was_evicted_earlier(PodId pod) const {
    const std::uint64_t cycle = state_of(pod).evicted_in;
    return cycle != 0 && cycle != cycle_;
  }

  // An eviction takes the pod off the node's list of pods, which nodeorder scores. Undoing it fails
  // to put the pod back, as VolumeBinding finds no state for it. So the pod is unlisted until the
  // cycle ends, even if it is spared.
  [[nodiscard]] bool is_unlisted(PodId pod) const { return state_of(pod).unlisted_in == cycle_; }
  [[nodiscard]] const std::set<NodeId>& nodes_with_unlisted_pods() const { return unlisted_on_; }
  [[nodiscard]] int unlisted_count() const { return unlisted_count_; }

  // Notes the pod's latest step that was committed or discarded, which decides its nomination as
  // the cycle closes. `cleared` is the node if that step pipelined the pod after an eviction, or
  // else kNo.
  void note_step(PodId pod, NodeId cleared) {
    if (cleared != kNo<NodeId>) {
      cleared_[pod] = cleared;
    } else if (!cleared_.empty()) {
      cleared_.erase(pod);
    }
  }
  [[nodiscard]] const std::map<PodId, NodeId>& cleared_nodes() const { return cleared_; }

 private:
  // The numbers of cycles, or 0 for none. `sequence` detects a reused PodId.
  struct State {
    std::uint64_t sequence = 0;
    std::uint64_t placed_in = 0;
    std::uint64_t prefiltered_in = 0;
    std::uint64_t evicted_in = 0;
    std::uint64_t unlisted_in = 0;
  };

  [[nodiscard]] State state_of(PodId pod) const {
    const bool known =
        index_of(pod) < states_.size() && states_[pod].sequence == (*cluster_)[pod].sequence;
    return known ? states_[pod] : State{};
  }
  void note(PodId pod, std::uint64_t State::* what, std::uint64_t cycle) {
    if (!evicts_) return;
    State& state = states_.grown_to(pod);
    if (state.sequence != (*cluster_)[pod].sequence) state = {(*cluster_)[pod].sequence};
    state.*what = cycle;
  }

  const Cluster* cluster_;
  bool evicts_;
  // Cycle 1 stands for the time before the scheduler started.
  std::uint64_t cycle_ = 1;
  IdVector<PodId, State> states_;
  std::map<PodId, NodeId> cleared_;
  std::set<NodeId> unlisted_on_;
  int unlisted_count_ = 0;
};

}  // namespace muster::volcano
