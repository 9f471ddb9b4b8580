#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/ids.hpp"

namespace muster {

// Which nodes changed lately. Readers keep a position and catch up when they next need to, so a
// change costs the writer the same however many indexes exist.
class ChangeLog {
 public:
  using Position = std::uint64_t;

  // Before every entry: a reader here has seen nothing.
  static constexpr Position kStart = 0;

  void record(NodeId node) {
    latest_.grown_to(node) = end();
    entries_.push_back(node);
    if (entries_.size() >= 2 * reach()) forget_oldest();
  }

  [[nodiscard]] Position end() const { return first_ + entries_.size(); }

  // Whether the log still goes back to `position`. If not, looking at every node is cheaper anyway.
  [[nodiscard]] bool reaches(Position position) const { return position >= first_; }

  // Visits once each node that changed since `position`. Requires: reaches(position).
  template <typename Visit>
  void since(Position position, Visit visit) const {
    for (const Position stop = end(); position < stop; ++position) {
      const NodeId node = entries_[position - first_];
      if (latest_[node] == position) visit(node);
    }
  }

  // The same for those that are `wanted`, into `nodes`. It has no branch to mispredict.
  template <typename Wanted>
  void list_since(Position position, std::vector<NodeId>& nodes, Wanted wanted) const {
    const std::span<const NodeId> recent = std::span(entries_).subspan(position - first_);
    nodes.assign(recent.begin(), recent.end());
    std::size_t kept = 0;
    for (const NodeId node : recent) {
      nodes[kept] = node;
      kept += static_cast<std::size_t>(latest_[node] == position++) &
              static_cast<std::size_t>(wanted(node));
    }
    nodes.resize(kept);
  }

 private:
  [[nodiscard]] std::size_t reach() const { return std::max<std::size_t>(32, latest_.size()); }

  void forget_oldest() {
    const std::size_t dropped = entries_.size() - reach();
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(dropped));
    first_ += dropped;
  }

  Position first_ = kStart + 1;
  std::vector<NodeId> entries_;
  IdVector<NodeId, Position> latest_;
};

}  // namespace muster
