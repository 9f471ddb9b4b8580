#include "scheduler/volcano/session/task_states.hpp"

namespace muster::volcano {

TaskStates::TaskStates(const Cluster& cluster, bool evicts) : cluster_(&cluster), evicts_(evicts) {}

void TaskStates::begin_cycle() {
  // The cluster does not say why a pod terminates, so those of a dump or a copy count as victims.
  if (cycle_ == 1) {
    for (const NodeId node : cluster_->nodes_with_terminating_pods()) {
      for (const PodId pod : cluster_->pods_on(node)) {
        if (!(*cluster_)[pod].held()) note(pod, &State::evicted_in, cycle_);
      }
    }
  }
  ++cycle_;
  cleared_.clear();
  unlisted_on_.clear();
  unlisted_count_ = 0;
}

void TaskStates::note_evicted(PodId pod) {
  note(pod, &State::evicted_in, cycle_);
  if (is_unlisted(pod)) return;
  note(pod, &State::unlisted_in, cycle_);
  unlisted_on_.insert((*cluster_)[pod].node);
  ++unlisted_count_;
}

}  // namespace muster::volcano
