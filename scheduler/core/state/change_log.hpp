#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "scheduler/core/state/hardware.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

// Which nodes changed lately. Readers keep a position and catch up when they next need to, so a
// change costs the writer the same however many indexes exist.
class ChangeLog {
 public:
  using Position = std::uint64_t;

  // Before every entry: a reader here has seen nothing.
  static constexpr Position kStart = 0;

  // `kind` is what the node has after the change.
  void record(NodeId node, KindId kind) {
    const Position last = std::exchange(latest_.grown_to(node), end());
    entries_[std::max(last, forgotten_) - forgotten_].kind = {};
    entries_.push_back({node, kind});
    if (entries_.size() > 2 * reach()) forget_oldest();
  }
  void prefetch(NodeId node) const { muster::prefetch(latest_[node]); }

  [[nodiscard]] Position end() const { return forgotten_ + entries_.size(); }

  // Whether the log still goes back to `position`. If not, looking at every node is cheaper anyway.
  [[nodiscard]] bool reaches(Position position) const { return position > forgotten_; }

  // Visits once each node that changed since `position`. Requires: reaches(position).
  template <typename Visit>
  void since(Position position, Visit visit) const {
    for (const Position stop = end(); position < stop; ++position) {
      const Entry entry = entries_[position - forgotten_];
      if (latest_[entry.node] == position) visit(entry.node);
    }
  }

  // Like `since`, but lists only the nodes whose kind has a 1 in `wanted`, which must be 0 for the
  // vacant kind. The result lies in the buffer `room`, which only grows. The loop has no branch to
  // mispredict.
  [[nodiscard]] std::span<const NodeId> list_since(Position position,
                                                   const IdVector<KindId, std::uint8_t>& wanted,
                                                   std::vector<NodeId>& room) const {
    if (room.size() < entries_.size()) room.resize(entries_.size());
    NodeId* next = room.data();
    for (const Entry& entry : std::span(entries_).subspan(position - forgotten_)) {
      *next = entry.node;
      next += wanted[entry.kind];
    }
    return {room.data(), next};
  }

 private:
  struct Entry {
    NodeId node{};
    // Reset to the vacant kind when the node changes again, so that each node is listed once.
    KindId kind{};
  };

  [[nodiscard]] std::size_t reach() const { return std::max<std::size_t>(32, latest_.size()); }

  void forget_oldest() {
    const std::size_t dropped = entries_.size() - 1 - reach();
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(dropped));
    forgotten_ += dropped;
  }

  // The position of the first entry, which is a sentinel for all the dropped entries.
  Position forgotten_ = kStart;
  std::vector<Entry> entries_{1};
  IdVector<NodeId, Position> latest_;
};

}  // namespace muster
