#include "scheduler/yunikorn/allocation/queue_preemptor.hpp"

#include <algorithm>
#include <limits>

namespace muster::yunikorn {
namespace {

constexpr std::int64_t kAnyPriority = std::numeric_limits<std::int64_t>::max() / 2;

}  // namespace

std::optional<std::size_t> QueuePreemptor::guaranteed_queue_of(std::size_t leaf,
                                                               const PodClass& cls) const {
  for (std::size_t queue = leaf; queue != QueueCache::kRoot; queue = cache_->parent(queue)) {
    const auto is_guaranteed = [&](const ResourceNeed& need) {
      return (*cache_)[queue].guaranteed[need.resource] != QueueCache::kUnset;
    };
    if (std::ranges::any_of(cls.needs, is_guaranteed)) return queue;
  }
  return std::nullopt;
}

bool QueuePreemptor::is_within_guarantee(std::size_t leaf, const PodClass& cls) const {
  const auto guaranteed_queue = guaranteed_queue_of(leaf, cls);
  return guaranteed_queue && std::ranges::all_of(cls.needs, [&](const ResourceNeed& need) {
           const QueueCache::Queue& queue = (*cache_)[*guaranteed_queue];
           const std::int64_t guaranteed = queue.guaranteed[need.resource];
           return guaranteed == QueueCache::kUnset ||
                  queue.used[need.resource] + need.amount <= guaranteed;
         });
}

// The search widens up to a fence, or to a queue that is at its maximum. On the way the pod's
// priority takes on each queue's offset.
bool QueuePreemptor::find_victim_queues(std::size_t guaranteed_queue) {
  ceilings_.assign(cache_->size(), std::nullopt);
  const auto full = cache_->excess(leaf_, *cls_);
  std::int64_t priority = cls_->priority;
  for (std::size_t queue = leaf_; queue != QueueCache::kRoot; queue = cache_->parent(queue)) {
    const YuniKornConfig::Properties& own = (*cache_)[queue].config->properties;
    if (own.fences_preemption || (full && full->queue == queue)) break;
    priority = own.priority_offset + (own.fences_priority ? 0 : priority);
    for (const std::size_t other : (*cache_)[cache_->parent(queue)].children) {
      if (other != queue) add_victim_queues(other, priority, guaranteed_queue);
    }
  }
  return std::ranges::any_of(ceilings_, [](const auto& each) { return each.has_value(); });
}

void QueuePreemptor::add_victim_queues(std::size_t queue, std::int64_t priority,
                                       std::size_t guaranteed_queue) {
  const QueueCache::Queue& cache = (*cache_)[queue];
  const YuniKornConfig::Properties& own = cache.config->properties;
  if (cache_->contains(guaranteed_queue, queue) ||
      (own.fences_priority && own.priority_offset > priority))
    return;
  priority = own.fences_priority ? kAnyPriority : priority - own.priority_offset;
  for (const std::size_t child : cache.children)
    add_victim_queues(child, priority, guaranteed_queue);
  if (cache.config->is_leaf && !own.disables_preemption && cache.applications > 0 &&
      is_above_guarantee(queue))
    ceilings_[queue] = priority;
}

// Guarantees that the leaf shares with the preemptor do not count. A leaf with no other guarantee
// counts as above it.
bool QueuePreemptor::is_above_guarantee(std::size_t leaf) const {
  bool has_one = false;
  for (std::size_t queue = leaf; !cache_->contains(queue, leaf_); queue = cache_->parent(queue)) {
    const QueueCache::Queue& cache = (*cache_)[queue];
    has_one |= (cache.guaranteed != QueueCache::kUnset).any();
    for (const ResourceNeed& need : cls_->needs) {
      const std::int64_t guaranteed = cache.guaranteed[need.resource];
      if (guaranteed != QueueCache::kUnset && cache.used[need.resource] > guaranteed) return true;
    }
  }
  return !has_one;
}

std::optional<std::size_t> QueuePreemptor::victim_queue_of(PodId id) const {
  const Pod& pod = (*cluster_)[id];
  if (!pod.held() || pod.group == kNo<GroupId>) return std::nullopt;
  const GroupSpec& spec = cluster_->spec_of(pod.group);
  if (spec.scheduler != id_ || spec.queue == kNo<QueueId>) return std::nullopt;
  const std::size_t leaf = index_of(spec.queue);
  return ceilings_[leaf] >= cluster_->class_of(id).priority ? std::optional(leaf) : std::nullopt;
}

bool QueuePreemptor::is_originator(PodId pod) const {
  return (*cluster_)[(*cluster_)[pod].group].pods.front() == pod;
}

std::vector<PodId> QueuePreemptor::take_from(std::vector<PodId> candidates, NodeId node) {
  std::erase_if(candidates, [&](PodId pod) { return !victim_queue_of(pod); });
  if (candidates.empty()) return {};
  std::ranges::sort(candidates, std::greater(), [&](PodId pod) {
    return std::pair(!is_originator(pod), (*cluster_)[pod].sequence);
  });
  Amounts lack = cls_->request;
  for (const ResourceNeed& need : cls_->needs)
    lack[need.resource] -= cluster_->nodes().idle(node, need.resource);
  const auto suffices = [&] { return (lack <= 0).all() && !cache_->excess(leaf_, *cls_); };

  std::vector<PodId> victims;
  for (const PodId pod : candidates) {
    if (suffices()) break;
    const PodClass& cls = cluster_->class_of(pod);
    const auto full = cache_->excess(leaf_, *cls_);
    const bool helps =
        (lack > 0 && cls.request > 0).any() || (full && cls.request[full->resource] > 0);
    if (!helps || !is_above_guarantee(*victim_queue_of(pod))) continue;
    // A victim must fit in the preemptor's guarantee too, so a queue with a small guarantee evicts
    // no large pod.
    if (guaranteed_queue_of(leaf_, cls) && !is_within_guarantee(leaf_, cls)) break;
    cache_->charge(*victim_queue_of(pod), cls, -1);
    if ((*cluster_)[pod].node == node) lack -= cls.request;
    victims.push_back(pod);
  }
  const bool enough = suffices();
  for (const PodId pod : victims) cache_->charge(*victim_queue_of(pod), cluster_->class_of(pod), 1);
  return enough ? victims : std::vector<PodId>();
}

std::optional<QueuePreemptor::Plan> QueuePreemptor::find_victims(PodId pod, std::size_t leaf) {
  cls_ = &cluster_->class_of(pod);
  leaf_ = leaf;
  if (!find_victim_queues(*guaranteed_queue_of(leaf, *cls_))) return std::nullopt;
  // If a node has room, then what blocks the pod is a queue that is at its maximum.
  if (const auto node = chooser_->best_node((*cluster_)[pod].cls)) {
    std::vector<PodId> all;
    std::ranges::copy(cluster_->pods().ids(), std::back_inserter(all));
    Plan plan{*node, take_from(std::move(all), *node)};
    return plan.victims.empty() ? std::nullopt : std::optional(std::move(plan));
  }
  const auto cost = [&](const Plan& plan) {
    const bool takes_originator =
        std::ranges::any_of(plan.victims, [&](PodId each) { return is_originator(each); });
    return std::pair(takes_originator, plan.victims.size());
  };
  std::optional<Plan> best;
  const std::size_t slots = cluster_->nodes().slot_count();
  for (std::size_t step = 0; step < slots; ++step) {
    const auto node = static_cast<NodeId>(next_node_++ % slots);
    const bool is_anothers =
        reservations_->is_reserved(node) && reservations_->node_of(pod) != node;
    if (is_anothers || !chooser_->eligibility(node, *cls_).allowed()) continue;
    const auto residents = cluster_->pods_on(node);
    Plan plan{node, take_from({residents.begin(), residents.end()}, node)};
    if (plan.victims.empty() || (best && cost(*best) <= cost(plan))) continue;
    best = std::move(plan);
    if (cost(*best) == std::pair(false, std::size_t{1})) break;
  }
  return best;
}

}  // namespace muster::yunikorn
