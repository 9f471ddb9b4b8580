#include "scheduler/kube/placement/kube_policy.hpp"

#include <algorithm>

#include "scheduler/core/placement/score_batch.hpp"

namespace muster::kube {

KubePolicy::KubePolicy(const Cluster& cluster) : cluster_(&cluster) {
  for (const KubeProfile& each : cluster.catalog().settings().profiles) {
    fit_scores_.emplace_back(each.strategy, cluster.catalog().resources());
  }
}

std::int64_t KubePolicy::room(NodeId node, ResourceId resource, const PodClass& cls,
                              PodId itself) const {
  std::int64_t room = cluster_->nodes().idle(node, resource);
  for (const PodId nominee : cluster_->nominees_of(node)) {
    const PodClass& other = cluster_->class_of(nominee);
    if (nominee != itself && yields_to(cls, other)) room -= other.request[resource];
  }
  return room;
}

bool KubePolicy::fits(NodeId node, const PodClass& cls, PodId itself) const {
  return std::ranges::all_of(cls.needs,
                             [&](const ResourceNeed& need) {
                               return need.amount <= room(node, need.resource, cls, itself);
                             }) &&
         has_device(node, cls, itself);
}

bool KubePolicy::has_device(NodeId node, const PodClass& cls, PodId itself,
                            std::span<const PodId> gone) const {
  if (cls.gpu_share == 0) return true;
  Devices devices = cluster_->nodes().devices(node);
  for (const PodId pod : gone)
    devices.give_back(cluster_->class_of(pod).gpu_share, (*cluster_)[pod].device);
  for (const PodId nominee : cluster_->nominees_of(node)) {
    const PodClass& other = cluster_->class_of(nominee);
    if (nominee != itself && yields_to(cls, other)) devices.take(other.gpu_share);
  }
  return devices.has_room(cls.gpu_share);
}

void KubePolicy::rate(const PodClass& cls, std::span<const NodeId> nodes,
                      std::span<Score> scores) const {
  const KubeProfile& own = profile(cls);
  const auto one_by_one = [&](NodeId node) -> Score {
    if (!cluster_->nodes().has_room(node, cls) || !fits(node, cls)) return kNoFit;
    return own.fit_weight * fit_score(node, cls) + own.balance_weight * balance_score(node, cls);
  };
  std::optional<ScoreFormula> formula;
  if (const auto type = fit_scores_[cls.profile].on_cpu_and_memory()) {
    const bool asks = cls.request[kCpu] != 0 || cls.request[kMemory] != 0;
    formula = {.balance = asks ? own.balance_weight : 0};
    (*type == FitStrategy::Type::kLeastAllocated ? formula->least_allocated
                                                 : formula->most_allocated) = own.fit_weight;
  }
  rate_in_batches(*cluster_, cls, formula, nodes, scores, one_by_one);
}

}  // namespace muster::kube
