#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <ranges>
#include <utility>
#include <vector>

#include "scheduler/core/state/hardware.hpp"

namespace muster {

// Typed indices. The ids of nodes, pods, groups and jobs are reused once their object is gone.
enum class NodeId : std::uint32_t {};
enum class PodId : std::uint32_t {};
enum class GroupId : std::uint32_t {};
enum class JobId : std::uint32_t {};
enum class KindId : std::uint32_t {};
enum class ClassId : std::uint32_t {};
enum class ConstraintsId : std::uint32_t {};
enum class GroupSpecId : std::uint32_t {};
enum class QueueId : std::uint32_t {};
enum class PinId : std::uint32_t {};
enum class SchedulerId : std::uint32_t {};

template <typename Id>
inline constexpr Id kNo = static_cast<Id>(std::numeric_limits<std::uint32_t>::max());

template <typename Id>
[[nodiscard]] constexpr std::uint32_t index_of(Id id) {
  return static_cast<std::uint32_t>(id);
}

// A vector that only its own kind of index can address.
template <typename Id, typename Item>
class IdVector {
 public:
  [[nodiscard]] Item& operator[](Id id) { return items_[index_of(id)]; }
  [[nodiscard]] const Item& operator[](Id id) const { return items_[index_of(id)]; }

  // Like operator[], but first grows to hold `id`.
  Item& grown_to(Id id) {
    if (index_of(id) >= items_.size()) items_.resize(std::size_t{index_of(id)} + 1);
    return (*this)[id];
  }

  Id add(Item item) {
    items_.push_back(std::move(item));
    return static_cast<Id>(items_.size() - 1);
  }

  void resize(std::size_t count) { items_.resize(count); }
  void clear() { items_.clear(); }

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] auto ids() const {
    return std::views::iota(std::size_t{0}, size()) |
           std::views::transform([](std::size_t index) { return static_cast<Id>(index); });
  }
  [[nodiscard]] auto begin() const { return items_.begin(); }
  [[nodiscard]] auto end() const { return items_.end(); }
  [[nodiscard]] auto begin() { return items_.begin(); }
  [[nodiscard]] auto end() { return items_.end(); }

 private:
  std::vector<Item, TableAllocator<Item>> items_;
};

// An IdVector that reuses released ids, so its size follows the number of live items. A released
// item is not destroyed, which keeps its buffers, so the caller of `acquire` must set every field.
template <typename Id, typename Item>
class Slots : public IdVector<Id, Item> {
 public:
  Id acquire() {
    if (free_.empty()) return this->add({});
    const Id id = free_.back();
    free_.pop_back();
    return id;
  }

  void release(Id id) { free_.push_back(id); }

  [[nodiscard]] std::size_t in_use() const { return this->size() - free_.size(); }

 private:
  std::vector<Id> free_;
};

}  // namespace muster
