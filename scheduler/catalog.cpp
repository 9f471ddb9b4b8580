#include "scheduler/catalog.hpp"

#include <algorithm>

namespace muster {
namespace {

void work_out_requests(PodClass& cls, const ResourceTable& resources) {
  cls.request = resources.dense(requests_of(*cls.pod));
  cls.request[kPods] = 1;
  for (ResourceId resource = 0; resource < resources.size(); ++resource) {
    if (cls.request[resource] > 0) cls.needs.push_back({resource, cls.request[resource]});
  }
  const ResourceList defaults = {{std::string(kCpuName), Quantity::thousandths(100)},
                                 {std::string(kMemoryName), Quantity::mebibytes(200)}};
  const Amounts scored = resources.dense(requests_of(*cls.pod, defaults));
  cls.scored_cpu = scored[kCpu];
  cls.scored_memory = scored[kMemory];
}

}  // namespace

ClassId Catalog::intern(const PodTemplate& pod, SchedulerId scheduler) {
  const auto [entry, is_new] = class_ids_.try_emplace({scheduler, pod});
  if (!is_new) return entry->second;
  const auto next_constraints = static_cast<ConstraintsId>(constraint_ids_.size());
  PodClass cls{
      .pod = &entry->first.second,
      .constraints = constraint_ids_.try_emplace(pod.constraints, next_constraints).first->second,
      .scheduler = scheduler,
      .priority = pod.priority.value_or(0),
      .may_preempt = pod.may_preempt.value_or(true)};
  work_out_requests(cls, resources_);
  lowest_priority_ = std::min(lowest_priority_, cls.priority);
  return entry->second = classes_.add(std::move(cls));
}

GroupSpecId Catalog::intern(const PodGroup& group, SchedulerId scheduler) {
  const auto [entry, is_new] = group_ids_.try_emplace({scheduler, group});
  if (!is_new) return entry->second;
  const std::vector<Queue>& queues = settings_.queues;
  const auto queue = std::ranges::find(queues, group.queue, &Queue::name);
  GroupSpec spec{
      .scheduler = scheduler,
      .queue = queue == queues.end() ? kNo<QueueId> : static_cast<QueueId>(queue - queues.begin()),
      .min_member = group.min_member,
      .priority = group.priority};
  if (group.min_resources) spec.min_resources = resources_.dense(*group.min_resources);
  return entry->second = groups_.add(std::move(spec));
}

}  // namespace muster
