#include "scheduler/yunikorn/allocation/queue_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>

namespace muster::yunikorn {
namespace {

// A QueueRank has room for an application's priority, its arrival and four more words.
using SortWords = std::array<std::uint32_t, 4>;

// What the application holds of each resource, the largest first, as a part of the guarantee. Of a
// resource that has none, the amount itself counts.
SortWords largest_shares(const QueueCache::Queue& leaf, const Group& group,
                         const Catalog& catalog) {
  Eigen::ArrayXd shares = Eigen::ArrayXd::Zero(leaf.used.size());
  for (const ClassCount& class_count : group.class_counts)
    shares += class_count.held * catalog[class_count.cls].request.cast<double>();
  shares /= leaf.guaranteed.max(1).cast<double>();
  std::sort(shares.begin(), shares.end(), std::greater());
  SortWords words{};
  // Floats that are not negative order as their bits do.
  for (int index = 0; index < std::min(std::ssize(words), shares.size()); ++index)
    words.at(index) = std::bit_cast<std::uint32_t>(static_cast<float>(shares[index]));
  return words;
}

// Signed, it orders as the pair of words does.
std::int64_t joined_words(std::uint32_t high, std::uint32_t low) {
  return static_cast<std::int64_t>(((std::uint64_t{high} << 32U) | low) ^
                                   (std::uint64_t{1} << 63U));
}

SortWords words_of_time(Millis time) {
  const std::uint64_t bits = static_cast<std::uint64_t>(time) ^ (std::uint64_t{1} << 63U);
  return {static_cast<std::uint32_t>(bits >> 32U), static_cast<std::uint32_t>(bits)};
}

}  // namespace

QueueOrder::QueueOrder(const Cluster& cluster, const QueueCache& cache)
    : cache_(&cache),
      pending_(cache.size(), Amounts::Zero(cluster.catalog().resources().size())),
      priorities_(cache.size()) {}

void QueueOrder::count(std::size_t leaf, const PodClass& cls, int pods) {
  priorities_[leaf][cls.priority] += pods;
  if (priorities_[leaf][cls.priority] == 0) priorities_[leaf].erase(cls.priority);
  for (std::size_t queue = leaf;; queue = cache_->parent(queue)) {
    for (const auto& [resource, amount] : cls.needs) pending_[queue][resource] += pods * amount;
    if (queue == QueueCache::kRoot) return;
  }
}

std::int64_t QueueOrder::priority_of(std::size_t queue) const {
  const YuniKornConfig::Queue& config = *(*cache_)[queue].config;
  if (config.properties.fences_priority) return config.properties.priority_offset;
  std::int64_t highest = config.is_leaf ? priorities_[queue].rbegin()->first
                                        : std::numeric_limits<std::int32_t>::min();
  for (const std::size_t child : (*cache_)[queue].children) {
    if (has_asks(child)) highest = std::max(highest, priority_of(child));
  }
  return config.properties.priority_offset + highest;
}

std::partial_ordering QueueOrder::compare(const Standing& one, const Standing& other) const {
  const std::partial_ordering by_priority = other.priority <=> one.priority;
  if (std::is_neq(by_priority) &&
      (*cache_)[cache_->parent(one.queue)].config->properties.sorts_by_priority)
    return by_priority;
  if (const auto by_share = one.share <=> other.share; std::is_neq(by_share)) return by_share;
  if (std::is_neq(by_priority)) return by_priority;
  // The queue with more pending goes first, if it has no less of any resource.
  const bool has_more = (pending_[one.queue] > pending_[other.queue]).any();
  if (has_more == (pending_[one.queue] < pending_[other.queue]).any())
    return std::partial_ordering::unordered;
  return has_more ? std::partial_ordering::less : std::partial_ordering::greater;
}

std::uint32_t urgency_of(std::int32_t priority) {
  return static_cast<std::uint32_t>(std::numeric_limits<std::int32_t>::max() -
                                    std::int64_t{priority});
}

// YuniKorn takes equals in any order, and muster in order of arrival.
QueueRank rank_in_leaf(const QueueCache::Queue& leaf, const Group& group, Millis created,
                       std::int32_t priority, const Catalog& catalog) {
  const YuniKornConfig::Properties& properties = leaf.config->properties;
  const auto [first, second, third, fourth] =
      properties.sorts_fairly ? largest_shares(leaf, group, catalog) : words_of_time(created);
  const std::uint32_t urgency = urgency_of(priority);
  const auto arrival = static_cast<std::uint32_t>(group.age.arrival);
  if (properties.sorts_by_priority) {
    return {joined_words(urgency, first), joined_words(second, third),
            joined_words(fourth, arrival)};
  }
  return {joined_words(first, second), joined_words(third, fourth), joined_words(urgency, arrival)};
}

}  // namespace muster::yunikorn
