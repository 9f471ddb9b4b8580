#include "scheduler/kube/kube_policy.hpp"

#include <algorithm>

namespace muster::kube {

std::int64_t KubePolicy::room(NodeId node, ResourceId resource, const PodClass& cls,
                              PodId itself) const {
  std::int64_t room = cluster_->nodes().idle(node, resource);
  for (const PodId nominee : cluster_->nominees_of(node)) {
    const PodClass& other = cluster_->class_of(nominee);
    if (nominee != itself && other.priority >= cls.priority) room -= other.request[resource];
  }
  return room;
}

bool KubePolicy::fits(NodeId node, const PodClass& cls, PodId itself) const {
  return std::ranges::all_of(cls.needs, [&](const Need& need) {
    return need.amount <= room(node, need.resource, cls, itself);
  });
}

inline int KubePolicy::score(NodeId node, const PodClass& cls) const {
  const NodeTable& nodes = cluster_->nodes();
  const std::int64_t cpu = nodes.allocatable(node, kCpu);
  const std::int64_t memory = nodes.allocatable(node, kMemory);
  const int spread = least_allocated({nodes.scored(node, kCpu) + cls.scored_cpu, cpu},
                                     {nodes.scored(node, kMemory) + cls.scored_memory, memory});
  if (cls.request[kCpu] == 0 && cls.request[kMemory] == 0) return spread;
  return spread + balance({nodes.requested(node, kCpu) + cls.request[kCpu], cpu},
                          {nodes.requested(node, kMemory) + cls.request[kMemory], memory});
}

void KubePolicy::rate(const PodClass& cls, std::span<const NodeId> nodes,
                      std::span<Score> scores) const {
  const bool nominees = cluster_->has_nominees();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node = nodes[i];
    const bool room = cluster_->nodes().has_room(node, cls) && (!nominees || fits(node, cls));
    scores[i] = room ? score(node, cls) : kNoFit;
  }
}

}  // namespace muster::kube
