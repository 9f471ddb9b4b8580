#pragma once

#include <cstdint>
#include <vector>

namespace muster::page {

// Keeps every item up to a limit, and beyond it every second, fourth, eighth and so on.
template <typename Item>
class Downsampled {
 public:
  // Requires: `most` is even.
  explicit Downsampled(std::size_t most) : most_(most) {}

  void add(Item item) {
    if (seen_++ % stride_ != 0) return;
    if (items_.size() == most_) {
      for (std::size_t i = 1; i < most_ / 2; ++i) items_[i] = std::move(items_[2 * i]);
      items_.resize(most_ / 2);
      stride_ *= 2;
    }
    items_.push_back(std::move(item));
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  // One item in this many is kept.
  [[nodiscard]] std::int64_t stride() const { return stride_; }

 private:
  std::size_t most_;
  std::int64_t seen_ = 0;
  std::int64_t stride_ = 1;
  std::vector<Item> items_;
};

}  // namespace muster::page
