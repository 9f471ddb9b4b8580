#include "scheduler/kube/placement/placer.hpp"

#include <algorithm>

namespace muster::kube {

std::optional<NodeId> Placer::node_for(PodId pod) {
  const Pod& state = (*cluster_)[pod];
  if (state.nominated != kNo<NodeId> && !check_nominated_node(pod)) return state.nominated;
  return chooser_.best_node(state.cls, state.pin);
}

Rejection Placer::check_nominated_node(PodId pod) {
  return NodeFilter(*cluster_, policy_, chooser_, (*cluster_)[pod].cls, pod)
      .check((*cluster_)[pod].nominated);
}

bool Placer::awaits_victims(PodId pod) {
  return (*cluster_)[pod].nominated != kNo<NodeId> &&
         check_nominated_node(pod).eviction_could_help &&
         std::ranges::any_of(cluster_->pods_on((*cluster_)[pod].nominated), [&](PodId other) {
           return (*cluster_)[other].phase == PodPhase::kTerminating &&
                  cluster_->class_of(other).priority < cluster_->class_of(pod).priority;
         });
}

void Placer::evict(const Preemption& preemption, PodId preemptor, Cycle& cycle) {
  for (const PodId victim : preemption.victims) {
    if (!(*cluster_)[victim].held()) continue;
    cluster_->terminate_pod(victim);
    cycle.evictions.push_back({victim, preemptor});
  }
}

void Placer::nominate_preemptor(PodId pod, NodeId node) {
  const auto nominees = cluster_->nominees_of(node);
  for (const PodId other : std::vector(nominees.begin(), nominees.end())) {
    if (cluster_->class_of(other).priority < cluster_->class_of(pod).priority) {
      cluster_->nominate(other, kNo<NodeId>);
    }
  }
  cluster_->nominate(pod, node);
}

}  // namespace muster::kube
