#include "scheduler/yunikorn/allocation/queue_cache.hpp"

#include <algorithm>

#include "scheduler/yunikorn/allocation/applications.hpp"

namespace muster::yunikorn {
namespace {

Amounts dense_limits(const ResourceList& list, const ResourceTable& resources) {
  Amounts amounts = resources.dense(list);
  for (ResourceId resource = 0; resource < resources.size(); ++resource) {
    if (!list.contains(resources.name(resource))) amounts[resource] = QueueCache::kUnset;
  }
  return amounts;
}

}  // namespace

QueueCache::QueueCache(const Cluster& cluster) : cluster_(&cluster) {
  const ResourceTable& resources = cluster.catalog().resources();
  for (const YuniKornConfig::Queue& queue : config_in(cluster.catalog().settings()).queues) {
    if (!queues_.empty()) queues_[queue.parent].children.push_back(queues_.size());
    queues_.push_back({.config = &queue,
                       .max = dense_limits(queue.limits.max, resources),
                       .guaranteed = dense_limits(queue.limits.guaranteed, resources),
                       .used = Amounts::Zero(resources.size()),
                       .preempting = Amounts::Zero(resources.size())});
  }
}

QueueCache QueueCache::of(const Cluster& cluster, SchedulerId id) {
  QueueCache cache(cluster);
  for (const GroupId group : cluster.groups().ids()) {
    if (!cluster[group].exists() || cluster.spec_of(group).scheduler != id ||
        cluster.spec_of(group).queue == kNo<QueueId>)
      continue;
    const ApplicationState state = saved_state_of(cluster, group);
    cache.adopt(group, state);
    cache.set_active(group, is_active(state, cluster[group].pending > 0));
  }
  return cache;
}

void QueueCache::adopt(GroupId group, const ApplicationState& state) {
  for (const PodId pod : (*cluster_)[group].pods) {
    if ((*cluster_)[pod].node != kNo<NodeId>) add(pod, state);
    if ((*cluster_)[pod].phase == PodPhase::kTerminating) mark_preempted(pod);
  }
}

void QueueCache::add(PodId id, const ApplicationState& state) {
  const Pod& pod = (*cluster_)[id];
  const Allocation allocation{.pod = cluster_->ref(id),
                              .cls = &cluster_->class_of(id),
                              .leaf = index_of(cluster_->spec_of(pod.group).queue),
                              .application = (*cluster_)[pod.group].sequence,
                              .is_originator = pod.sequence == state.originator,
                              .is_preempted = false};
  allocations_.grown_to(pod.node).push_back(allocation);
  charge(allocation.leaf, *allocation.cls, 1);
  count_reference(allocation.application, allocation.leaf, 1);
}

void QueueCache::set_active(GroupId group, bool is_active) {
  std::optional<ActiveApplication>& active = active_.grown_to(group);
  const std::uint64_t application = (*cluster_)[group].sequence;
  if (active && is_active && active->application == application) return;
  if (active) count_reference(active->application, active->leaf, -1);
  active.reset();
  if (!is_active) return;
  active = {application, index_of(cluster_->spec_of(group).queue)};
  count_reference(application, active->leaf, 1);
}

void QueueCache::catch_up() {
  const ChangeLog& changes = cluster_->nodes().changes();
  const ChangeLog::Position since = std::exchange(seen_, changes.end());
  if (changes.reaches(since)) {
    changes.since(since, [&](NodeId node) { drop_gone_pods(node); });
  } else {
    for (const NodeId node : allocations_.ids()) drop_gone_pods(node);
  }
}

void QueueCache::drop_gone_pods(NodeId node) {
  std::erase_if(allocations_.grown_to(node), [&](const Allocation& each) {
    const Pod& pod = (*cluster_)[each.pod.id];
    if (pod.sequence == each.pod.sequence && pod.phase != PodPhase::kGone) return false;
    charge(each.leaf, *each.cls, -1);
    if (each.is_preempted) add_to(&Queue::preempting, each.leaf, *each.cls, -1);
    count_reference(each.application, each.leaf, -1);
    return true;
  });
}

void QueueCache::count_reference(std::uint64_t application, std::size_t leaf, int change) {
  const auto [entry, is_new] = references_.try_emplace(application);
  entry->second += change;
  if (!is_new && entry->second > 0) return;
  if (!is_new) references_.erase(entry);
  for (std::size_t queue = leaf;; queue = parent(queue)) {
    // YuniKorn's count stops at the maximum, so it forgets the applications that went past it.
    const int most = queues_[queue].config->limits.max_applications;
    int& count = queues_[queue].applications;
    count = most > 0 ? std::clamp(count + change, 0, most) : count + change;
    application_ended_ |= !is_new && most > 0;
    if (queue == kRoot) return;
  }
}

void QueueCache::mark_preempted(PodId pod) {
  for (Allocation& each : allocations_[(*cluster_)[pod].node]) {
    if (each.pod.sequence != (*cluster_)[pod].sequence) continue;
    each.is_preempted = true;
    add_to(&Queue::preempting, each.leaf, *each.cls, 1);
  }
}

void QueueCache::charge(std::size_t leaf, const PodClass& cls, int pods) {
  add_to(&Queue::used, leaf, cls, pods);
}

void QueueCache::add_to(Amounts Queue::* sum, std::size_t leaf, const PodClass& cls, int pods) {
  for (std::size_t queue = leaf;; queue = parent(queue)) {
    for (const auto& [resource, amount] : cls.needs)
      (queues_[queue].*sum)[resource] += pods * amount;
    if (queue == kRoot) return;
  }
}

std::optional<QueueCache::Excess> QueueCache::excess(std::size_t leaf, const PodClass& cls,
                                                     int pods) const {
  for (std::size_t queue = leaf; queue != kRoot; queue = parent(queue)) {
    const Queue& cache = queues_[queue];
    for (const auto& [resource, amount] : cls.needs) {
      if (cache.max[resource] != kUnset &&
          cache.used[resource] + Int128{amount} * pods > cache.max[resource])
        return Excess{queue, resource};
    }
  }
  return std::nullopt;
}

bool QueueCache::has_headroom(std::size_t leaf, const PodClass& cls) const {
  const Amounts& total = cluster_->nodes().total_allocatable();
  return !excess(leaf, cls) && std::ranges::all_of(cls.needs, [&](const ResourceNeed& need) {
    return queues_[kRoot].used[need.resource] + need.amount <= total[need.resource];
  });
}

std::optional<std::size_t> QueueCache::full_of_applications(std::size_t leaf) const {
  for (std::size_t queue = leaf;; queue = parent(queue)) {
    const int most = queues_[queue].config->limits.max_applications;
    if (most > 0 && queues_[queue].applications >= most) return queue;
    if (queue == kRoot) return std::nullopt;
  }
}

double QueueCache::share(std::size_t queue) const {
  const Queue& cache = queues_[queue];
  double most = 0;
  for (ResourceId resource = 0; resource < cache.used.size(); ++resource) {
    if (cache.used[resource] == 0) continue;
    std::int64_t whole = cache.guaranteed[resource];
    for (std::size_t above = queue; whole == kUnset; above = parent(above)) {
      whole = above == kRoot ? cluster_->nodes().total_allocatable()[resource]
                             : queues_[above].max[resource];
    }
    most = std::max(
        most,
        whole == 0 ? 1 : static_cast<double>(cache.used[resource]) / static_cast<double>(whole));
  }
  return most;
}

}  // namespace muster::yunikorn
