#include "scheduler/volcano/volcano_policy.hpp"

#include <algorithm>

namespace muster::volcano {
namespace {

// Adding and removing this rounds a score to 2^-30, so that later sums are exact in any order.
constexpr Score kRounder = 1 << 22;

}  // namespace

VolcanoPolicy::VolcanoPolicy(const Cluster& cluster, SchedulerId scheduler)
    : cluster_(&cluster),
      scheduler_(scheduler),
      gpu_(cluster.catalog().resources().find("nvidia.com/gpu")) {}

bool VolcanoPolicy::fits_later(NodeId node, const PodClass& cls) const {
  return std::ranges::all_of(cls.needs, [&](const Need& need) {
    std::int64_t room = cluster_->nodes().idle(node, need.resource);
    for (const PodId pod : cluster_->pods_on(node)) {
      if (!(*cluster_)[pod].held()) room += cluster_->class_of(pod).request[need.resource];
    }
    for (const PodId pod : cluster_->nominees_of(node)) {
      const PodClass& promised = cluster_->class_of(pod);
      if (promised.scheduler == scheduler_) room -= promised.request[need.resource];
    }
    return need.amount <= room;
  });
}

// Kubernetes 1.36's balance score, which Volcano extends to NVIDIA GPUs.
inline int VolcanoPolicy::change_in_balance(NodeId node, const PodClass& cls) const {
  const bool wants_gpu = gpu_ != kNoResource && cls.request[gpu_] > 0;
  if (cls.request[kCpu] == 0 && cls.request[kMemory] == 0 && !wants_gpu) return 0;
  const NodeTable& nodes = cluster_->nodes();
  const auto balance_with = [&](int pods) {
    const auto load = [&](ResourceId resource) {
      return Load{nodes.requested(node, resource) + pods * cls.request[resource],
                  nodes.allocatable(node, resource)};
    };
    return wants_gpu ? balance(load(kCpu), load(kMemory), load(gpu_))
                     : balance(load(kCpu), load(kMemory));
  };
  return kMaxScore / 2 + (kMaxScore / 2 + balance_with(1) - balance_with(0)) / 2;
}

inline Score VolcanoPolicy::binpack(NodeId node, const PodClass& cls) const {
  const NodeTable& nodes = cluster_->nodes();
  double sum = 0;
  int weights = 0;
  for (const ResourceId resource : {kCpu, kMemory}) {
    if (cls.request[resource] == 0) continue;
    const std::int64_t used = nodes.requested(node, resource) + cls.request[resource];
    const std::int64_t allocatable = nodes.allocatable(node, resource);
    if (used > allocatable) return 0;
    sum += static_cast<double>(used) / static_cast<double>(allocatable);
    ++weights;
  }
  return weights == 0 ? 0 : (sum / weights * kMaxScore + kRounder) - kRounder;
}

Score VolcanoPolicy::score(NodeId node, const PodClass& cls) const {
  const NodeTable& nodes = cluster_->nodes();
  const int spread = least_allocated(
      {nodes.scored(node, kCpu) + cls.scored_cpu, nodes.allocatable(node, kCpu)},
      {nodes.scored(node, kMemory) + cls.scored_memory, nodes.allocatable(node, kMemory)});
  return spread + change_in_balance(node, cls) + binpack(node, cls);
}

void VolcanoPolicy::rate(const PodClass& cls, std::span<const NodeId> nodes,
                         std::span<Score> scores) const {
  const bool nominees = cluster_->has_nominees();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodeId node = nodes[i];
    const bool room = cluster_->nodes().has_room(node, cls) &&
                      (!nominees || cluster_->nominees_of(node).empty() || fits_later(node, cls));
    scores[i] = room ? score(node, cls) : kNoFit;
  }
}

}  // namespace muster::volcano
