#include "scheduler/volcano/session/volcano_policy.hpp"

#include <algorithm>
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {

VolcanoPolicy::VolcanoPolicy(const Cluster& cluster, SchedulerId scheduler, const TaskStates* tasks)
    : cluster_(&cluster),
      scheduler_(scheduler),
      tasks_(tasks),
      gpu_(cluster.catalog().resources().find("nvidia.com/gpu")) {
  const VolcanoConfig& config = config_in(cluster.catalog().settings());
  if (config.votes(VolcanoConfig::Plugin::kNodeOrder, VolcanoConfig::Vote::kNodeOrder)) {
    weights_ = config.weights;
    least_requested_weight_ = config.least_requested_weight;
    most_requested_weight_ = config.most_requested_weight;
    balance_weight_ = config.balance_weight;
  }
  if (!config.votes(VolcanoConfig::Plugin::kBinpack, VolcanoConfig::Vote::kNodeOrder)) return;
  binpack_weight_ = config.binpack_weight;
  for (const auto& [name, weight] : config.binpack_resources) {
    const ResourceId resource = cluster.catalog().resources().find(name);
    if (resource != kNoResource) binpack_resources_.emplace_back(resource, weight);
  }
}

std::int64_t VolcanoPolicy::future_idle(NodeId node, ResourceId resource) const {
  std::int64_t room = cluster_->nodes().idle(node, resource);
  for (const PodId pod : cluster_->pods_on(node)) {
    if (!(*cluster_)[pod].held()) room += cluster_->class_of(pod).request[resource];
  }
  for (const PodId pod : cluster_->nominees_of(node)) {
    const PodClass& nominee = cluster_->class_of(pod);
    if (nominee.scheduler == scheduler_) room -= nominee.request[resource];
  }
  return room;
}

bool VolcanoPolicy::fits_later(NodeId node, const PodClass& cls) const {
  const auto fits = [&](const ResourceNeed& need) {
    return need.amount <= future_idle(node, need.resource);
  };
  return std::ranges::all_of(cls.needs, fits) &&
         (cls.gpu_share == 0 || has_device_later(node, cls));
}

bool VolcanoPolicy::has_device_later(NodeId node, const PodClass& cls) const {
  Devices devices = cluster_->nodes().devices(node);
  for (const PodId id : cluster_->pods_on(node)) {
    const Pod& pod = (*cluster_)[id];
    if (!pod.held()) devices.give_back(cluster_->class_of(id).gpu_share, pod.device);
  }
  for (const PodId pod : cluster_->nominees_of(node)) {
    if (yields_to(cls, cluster_->class_of(pod))) devices.take(cluster_->class_of(pod).gpu_share);
  }
  return devices.has_room(cls.gpu_share);
}

// Nodeorder counts a node's pipelined pods, and leaves out its unlisted pods. Binpack does neither.
inline VolcanoPolicy::LoadChange VolcanoPolicy::change_in_cycle(NodeId node) const {
  LoadChange change;
  if (!cluster_->has_nominees() && !has_unlisted_pods(node)) return change;
  const auto count = [&](const PodClass& cls, int sign) {
    change.scored_cpu += sign * cls.scored_cpu;
    change.scored_memory += sign * cls.scored_memory;
    change.cpu += sign * cls.request[kCpu];
    change.memory += sign * cls.request[kMemory];
    if (gpu_ != kNoResource) change.gpu += sign * cls.request[gpu_];
  };
  for (const PodId pod : cluster_->nominees_of(node)) {
    if (cluster_->class_of(pod).scheduler == scheduler_) count(cluster_->class_of(pod), 1);
  }
  if (!has_unlisted_pods(node)) return change;
  for (const PodId pod : cluster_->pods_on(node)) {
    if (tasks_->is_unlisted(pod)) count(cluster_->class_of(pod), -1);
  }
  return change;
}

// Kubernetes 1.36's balance score, which Volcano extends to NVIDIA GPUs.
inline int VolcanoPolicy::change_in_balance(NodeId node, const PodClass& cls,
                                            const LoadChange& change) const {
  const bool wants_gpu = gpu_ != kNoResource && cls.request[gpu_] > 0;
  if (cls.request[kCpu] == 0 && cls.request[kMemory] == 0 && !wants_gpu) return 0;
  const NodeTable& nodes = cluster_->nodes();
  const auto balance_with = [&](int pods) {
    const auto load = [&](ResourceId resource, std::int64_t more) {
      ResourceUse use = load_with(nodes, node, resource, cls, pods);
      use.used += more;
      return use;
    };
    const ResourceUse cpu = load(kCpu, change.cpu);
    const ResourceUse memory = load(kMemory, change.memory);
    return wants_gpu ? balance(cpu, memory, load(gpu_, change.gpu)) : balance(cpu, memory);
  };
  return kMaxScore / 2 + (kMaxScore / 2 + balance_with(1) - balance_with(0)) / 2;
}

inline Score VolcanoPolicy::binpack(NodeId node, const PodClass& cls) const {
  double sum = 0;
  int weights = 0;
  for (const auto& [resource, weight] : binpack_resources_) {
    if (cls.request[resource] == 0) continue;
    const auto [used, allocatable] = load_with(cluster_->nodes(), node, resource, cls);
    if (used > allocatable) return 0;
    sum += static_cast<double>(used) * weight / static_cast<double>(allocatable);
    weights += weight;
  }
  return weights == 0 ? 0 : rounded_score(sum / weights * (kMaxScore * binpack_weight_));
}

Score VolcanoPolicy::score(NodeId node, const PodClass& cls) const {
  const LoadChange change = change_in_cycle(node);
  ResourceUse cpu = scored_load(cluster_->nodes(), node, kCpu, cls);
  ResourceUse memory = scored_load(cluster_->nodes(), node, kMemory, cls);
  cpu.used += change.scored_cpu;
  memory.used += change.scored_memory;
  const int packed =
      most_requested_weight_ == 0 ? 0 : most_requested_weight_ * most_allocated(cpu, memory);
  return least_requested_weight_ * least_allocated(cpu, memory) + packed +
         balance_weight_ * change_in_balance(node, cls, change) + binpack(node, cls);
}

std::optional<ScoreFormula> VolcanoPolicy::formula_for(const PodClass& cls) const {
  if (gpu_ != kNoResource && cls.request[gpu_] > 0) return std::nullopt;
  const bool asks = cls.request[kCpu] != 0 || cls.request[kMemory] != 0;
  ScoreFormula formula{.least_allocated = least_requested_weight_,
                       .most_allocated = most_requested_weight_,
                       .change_in_balance = asks ? balance_weight_ : 0,
                       .binpack = binpack_weight_};
  for (const auto& [resource, weight] : binpack_resources_) {
    if (cls.request[resource] == 0) continue;
    if (resource > kMemory) return std::nullopt;
    formula.binpack_parts[resource] = weight;
  }
  return formula;
}

void VolcanoPolicy::rate(const PodClass& cls, std::span<const NodeId> nodes,
                         std::span<Score> scores) const {
  rate_in_batches(*cluster_, cls, formula_for(cls), nodes, scores, [&](NodeId node) {
    const bool room = cluster_->nodes().has_room(node, cls) &&
                      (cluster_->nominees_of(node).empty() || fits_later(node, cls));
    return room ? score(node, cls) : kNoFit;
  });
  if (tasks_ == nullptr || tasks_->unlisted_count() == 0) return;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (scores[i] != kNoFit && has_unlisted_pods(nodes[i])) scores[i] = score(nodes[i], cls);
  }
}

}  // namespace muster::volcano
