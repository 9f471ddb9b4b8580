#include "scheduler/yunikorn/allocation/queue_cache.hpp"

#include <algorithm>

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

QueueCache::QueueCache(const Cluster& cluster, SchedulerId id) : cluster_(&cluster), id_(id) {
  const ResourceTable& resources = cluster.catalog().resources();
  for (const YuniKornConfig::Queue& queue : config_in(cluster.catalog().settings()).queues) {
    if (!queues_.empty()) queues_[queue.parent].children.push_back(queues_.size());
    queues_.push_back({.config = &queue,
                       .max = dense_limits(queue.limits.max, resources),
                       .guaranteed = dense_limits(queue.limits.guaranteed, resources),
                       .used = Amounts::Zero(resources.size())});
  }
}

bool QueueCache::update(GroupId id) {
  const Group& group = (*cluster_)[id];
  Entry now;
  if (group.exists() && cluster_->spec_of(id).scheduler == id_ &&
      cluster_->spec_of(id).queue != kNo<QueueId>)
    now = {index_of(cluster_->spec_of(id).queue), group.class_counts, has_begun(group)};
  Entry& old = entries_.grown_to(id);
  used_before_ = queues_[old.leaf].used;
  count(old, -1);
  count(now, 1);
  const bool gave_back = (old.has_begun && (!now.has_begun || old.leaf != now.leaf)) ||
                         (queues_[old.leaf].used < used_before_).any();
  old = std::move(now);
  return gave_back;
}

void QueueCache::count(const Entry& entry, int sign) {
  if (!entry.has_begun) return;
  for (const ClassCount& class_count : entry.class_counts)
    charge(entry.leaf, cluster_->catalog()[class_count.cls], sign * class_count.held);
  for (std::size_t queue = entry.leaf;; queue = parent(queue)) {
    queues_[queue].applications += sign;
    if (queue == kRoot) return;
  }
}

void QueueCache::charge(std::size_t leaf, const PodClass& cls, int pods) {
  for (std::size_t queue = leaf; pods != 0; queue = parent(queue)) {
    for (const auto& [resource, amount] : cls.needs) queues_[queue].used[resource] += pods * amount;
    if (queue == kRoot) return;
  }
}

bool QueueCache::contains(std::size_t outer, std::size_t inner) const {
  while (inner > outer) inner = parent(inner);
  return inner == outer;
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

bool QueueCache::root_has_room(const PodClass& cls) const {
  const Amounts& total = cluster_->nodes().total_allocatable();
  return std::ranges::all_of(cls.needs, [&](const ResourceNeed& need) {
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
