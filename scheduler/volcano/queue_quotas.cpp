#include "scheduler/volcano/queue_quotas.hpp"

#include <ranges>

#include "scheduler/volcano/queue_tree.hpp"
#include "scheduler/volcano/session/proportion.hpp"

namespace muster::volcano {
namespace {

// The capability, capped by what its siblings' guarantees leave of their parent's.
Floats real_capability(const Queue& queue, const Floats& unguaranteed,
                       const ResourceTable& resources) {
  const Floats most = unguaranteed + resources.dense(queue.guarantee).cast<double>();
  Floats capability = stated_in(queue.capability, resources);
  // A capability of zero leaves CPU and memory unlimited.
  for (const ResourceId resource : {kCpu, kMemory}) {
    if (capability[resource] == 0) capability[resource] = QueueQuota::kUnstated;
  }
  return (capability >= 0).select(capability.min(most), most);
}

}  // namespace

QueueQuotas queue_quotas(const Catalog& catalog, const Amounts& allocatable,
                         const std::set<QueueId>& used) {
  const VolcanoConfig& config = config_in(catalog.settings());
  const std::vector<Queue>& queues = queues_in(catalog.settings());
  if (queues.size() < 2) return {};
  const ResourceTable& resources = catalog.resources();
  const Floats total = allocatable.cast<double>();
  const auto parent_of = [&](const Queue& queue) {
    const std::vector<const Queue*> path = path_of(queue, catalog.settings());
    return path.size() > 1 ? static_cast<std::size_t>(path[1] - queues.data()) : queues.size();
  };
  // By parent, the sum of its children's guarantees.
  std::vector<Floats> guaranteed(queues.size() + 1, Floats::Zero(total.size()));
  for (const Queue& queue : queues)
    guaranteed[parent_of(queue)] += resources.dense(queue.guarantee).cast<double>();
  const auto limit_of = [&](const Queue& queue) {
    Floats limit = total;
    const std::vector<const Queue*> path = path_of(queue, catalog.settings());
    for (const Queue* each : path | std::views::reverse)
      limit = real_capability(*each, (limit - guaranteed[parent_of(*each)]).max(0), resources);
    return limit;
  };

  // Thousandths keep whole GPUs clear of divide_by_weight's tolerance.
  constexpr double kFine = 1000;
  std::vector<QueueAttr> attrs;
  attrs.reserve(queues.size());
  for (const Queue& queue : queues) {
    attrs.push_back({.weight = queue.weight,
                     .request = total * kFine,
                     .guarantee = resources.dense(queue.guarantee).cast<double>() * kFine,
                     .limit = limit_of(queue) * kFine,
                     .deserved = Floats::Constant(total.size(), -kFine)});
  }
  if (config.votes(Plugin::kCapacity)) {
    for (std::size_t index = 0; index < queues.size(); ++index) {
      QueueAttr& attr = attrs[index];
      const Floats stated = stated_in(queues[index].deserved, resources) * kFine;
      attr.deserved = (stated >= 0 || attr.guarantee > 0)
                          .select(stated.min(attr.limit).max(attr.guarantee), attr.deserved);
    }
  } else if (config.votes(Plugin::kProportion)) {
    std::vector<QueueAttr*> rivals;
    rivals.reserve(used.size());
    for (const QueueId queue : used) rivals.push_back(&attrs[index_of(queue)]);
    divide_by_weight(total * kFine, rivals);
  }

  // No limit of a queue counts pods.
  for (QueueAttr& attr : attrs) attr.deserved[kPods] = -kFine;

  QueueQuotas quotas{.follow_cluster = true};
  for (std::size_t index = 0; index < queues.size(); ++index)
    quotas.members.push_back(
        {queues[index].name, parent_of(queues[index]), attrs[index].deserved.round() / kFine});
  quotas.members.push_back({.quota = total});
  // A hierarchy's root is the whole cluster, and no queue of the results.
  for (QueueQuota& each : quotas.members) {
    if (config.has_hierarchy && each.name == kRootQueue) each = {"", queues.size(), total};
  }
  return quotas;
}

}  // namespace muster::volcano
