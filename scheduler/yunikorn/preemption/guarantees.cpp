#include "scheduler/yunikorn/preemption/guarantees.hpp"

#include <algorithm>

namespace muster::yunikorn {
namespace {

bool has_guarantee(const QueueCache::Queue& queue) {
  return !queue.config->limits.guaranteed.empty();
}

}  // namespace

Guarantees::~Guarantees() {
  for (const auto& [leaf, cls, pods] : charges_) cache_->charge(leaf, *cls, -pods);
}

bool Guarantees::apply_to(std::size_t leaf, const QueueCache& cache) {
  for (std::size_t queue = leaf; queue != QueueCache::kRoot; queue = cache.parent(queue)) {
    if (has_guarantee(cache[queue])) return true;
  }
  return false;
}

// A preemptor whose leaf has a guarantee ignores those of the queues above it. YuniKorn tells them
// by comparing paths as text, so a preemptor in root.team10 ignores that of root.team1 too.
std::size_t Guarantees::nearest_guarantee(std::size_t queue) const {
  while (queue != QueueCache::kRoot && !has_guarantee((*cache_)[queue]))
    queue = cache_->parent(queue);
  const QueueCache::Queue& own = (*cache_)[own_leaf_];
  const bool is_ignored = queue != own_leaf_ && has_guarantee(own) &&
                          own.config->path.starts_with((*cache_)[queue].config->path);
  return is_ignored ? QueueCache::kRoot : queue;
}

std::optional<std::int64_t> Guarantees::remaining(std::size_t leaf, ResourceId resource) const {
  std::optional<std::int64_t> least;
  for (std::size_t each = nearest_guarantee(leaf); each != QueueCache::kRoot;
       each = nearest_guarantee(cache_->parent(each))) {
    const QueueCache::Queue& queue = (*cache_)[each];
    if (queue.guaranteed[resource] == QueueCache::kUnset) continue;
    const std::int64_t left =
        queue.guaranteed[resource] - queue.used[resource] + queue.preempting[resource];
    least = std::min(least.value_or(left), left);
  }
  return least;
}

bool Guarantees::has_room_for(const PodClass& cls, int pods) const {
  return std::ranges::all_of(cls.needs, [&](const ResourceNeed& need) {
    const auto left = remaining(own_leaf_, need.resource);
    return !left || pods * need.amount <= *left;
  });
}

bool Guarantees::rule_out(const PodClass& cls) const {
  return has_guarantee((*cache_)[own_leaf_]) && !has_room_for(cls);
}

bool Guarantees::covers(const PodClass& cls) const {
  return std::ranges::any_of(cls.needs, [&](const ResourceNeed& need) {
    return remaining(own_leaf_, need.resource).has_value();
  });
}

bool Guarantees::is_exceeded(std::size_t leaf) const {
  for (ResourceId resource = 0; resource < (*cache_)[leaf].used.size(); ++resource) {
    if (remaining(leaf, resource).value_or(0) < 0) return true;
  }
  return nearest_guarantee(leaf) == QueueCache::kRoot;
}

bool Guarantees::can_spare(std::size_t leaf, const PodClass& preemptor) const {
  return nearest_guarantee(leaf) == QueueCache::kRoot ||
         std::ranges::any_of(preemptor.needs, [&](const ResourceNeed& need) {
           return remaining(leaf, need.resource).value_or(0) < 0;
         });
}

void Guarantees::charge(std::size_t leaf, const PodClass& cls, int pods) {
  cache_->charge(leaf, cls, pods);
  charges_.push_back({leaf, &cls, pods});
}

}  // namespace muster::yunikorn
