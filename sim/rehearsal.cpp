#include "sim/rehearsal.hpp"

#include "scheduler/registry.hpp"

namespace muster {

Rehearsal::Rehearsal(Cluster cluster, std::span<const SchedulerId> schedulers, Millis now)
    : cluster_(std::move(cluster)), now_(now) {
  cluster_.announce_everything();
  for (const SchedulerId id : schedulers) schedulers_.push_back(make_scheduler(cluster_, id));
}

bool Rehearsal::settle() {
  bool decided = false;
  Turn turn;
  std::uint64_t revision = 0;
  do {
    revision = cluster_.revision();
    for (const auto& scheduler : schedulers_) {
      turn.begin(now_);
      scheduler->take_turn(turn);
      decided |= turn.decided_anything();
      for (const Eviction& eviction : turn.evictions) {
        victims_.push_back(cluster_[eviction.victim].owner.job);
        cluster_.remove_pod(eviction.victim);
      }
    }
  } while (cluster_.revision() != revision);
  return decided;
}

}  // namespace muster
