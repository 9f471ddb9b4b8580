#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/ids.hpp"

namespace muster {

// The sort key of a waiting group. The lowest is tried first.
struct Rank {
  std::int64_t major = 0;
  std::int64_t minor = 0;
  std::int64_t tie = 0;
  // Makes the ranks within one bucket unique.
  std::uint64_t serial = 0;

  auto operator<=>(const Rank&) const = default;
};

// A scheduling queue of groups in order of rank, split into equivalence classes.
//
// Groups with equal signatures would get the same answer from the scheduler, so they share a
// bucket. One refusal moves the whole bucket from the active heap to the unschedulable pool. A pass
// over the queue then costs the number of signatures, however many groups wait.
template <typename Signature>
class Lines {
 public:
  enum class LineId : std::uint32_t {};

  // Where a group is in the queue. The caller keeps this in order to remove the group.
  struct Place {
    LineId line;
    Rank rank;
  };

  struct Head {
    GroupId group;
    Place place;
  };

  // A group that becomes the first of its bucket makes the bucket active.
  Place add(const Signature& signature, Rank rank, GroupId group) {
    const auto [entry, is_new] = line_of_.try_emplace(signature);
    if (is_new) {
      entry->second = lines_.acquire();
      lines_[entry->second].entry = entry;
      lines_[entry->second].floor = kNoFloor;
    }
    auto& members = lines_[entry->second].members;
    const auto added = members.emplace_hint(members.end(), rank, group);
    if (added == members.begin()) enter(entry->second);
    return {entry->second, rank};
  }

  // Removes the group and clears `position`. Does nothing if `position` is empty.
  void remove(std::optional<Place>& place) {
    if (!place) return;
    const auto [id, rank] = *std::exchange(place, std::nullopt);
    Line& line = lines_[id];
    const bool was_first = line.members.begin()->first == rank;
    line.members.erase(rank);
    if (line.members.empty()) {
      ++line.version;
      line.refusal = {};
      line_of_.erase(line.entry);
      lines_.release(id);
    } else if (was_first && !line.refusal) {
      enter(id);
    }
  }

  // The lowest-ranked group among the active buckets.
  [[nodiscard]] std::optional<Head> front() {
    for (; !awake_.empty(); awake_.pop_back()) {
      const Line& line = lines_[awake_.front().line];
      if (line.version == awake_.front().version) {
        return Head{line.members.begin()->second,
                    {awake_.front().line, line.members.begin()->first}};
      }
      std::pop_heap(awake_.begin(), awake_.end());
    }
    return std::nullopt;
  }

  // Moves the bucket to the unschedulable pool. Once active again, the bucket ranks as if its
  // `minor` were at least `floor`. Requires: `why` holds a reason.
  void put_to_sleep(const Place& place, Refusal why, std::int64_t floor = kNoFloor) {
    Line& line = lines_[place.line];
    ++line.version;
    line.refusal = why;
    line.floor = floor;
    asleep_.push_back(place.line);
  }

  void wake_all() {
    for (const LineId id : asleep_) {
      if (lines_[id].refusal) enter(id);
    }
    asleep_.clear();
  }

  // Why the bucket is unschedulable. Empty if it is active.
  [[nodiscard]] Refusal refusal_at(const Place& place) const { return lines_[place.line].refusal; }
  [[nodiscard]] const Signature& signature_at(const Place& place) const {
    return lines_[place.line].entry->first;
  }
  [[nodiscard]] bool empty() const { return line_of_.empty(); }

 private:
  static constexpr std::int64_t kNoFloor = std::numeric_limits<std::int64_t>::min();

  struct Line {
    std::map<Rank, GroupId> members;
    typename std::map<Signature, LineId>::iterator entry;
    Refusal refusal;
    std::int64_t floor = kNoFloor;
    // Heap entries with an older version are stale, and are skipped.
    std::uint64_t version = 0;
  };

  struct Entry {
    Rank rank;
    LineId line;
    std::uint64_t version;

    // Reversed, because the standard heap puts its greatest element on top.
    bool operator<(const Entry& other) const { return rank > other.rank; }
  };

  void enter(LineId id) {
    Line& line = lines_[id];
    Rank rank = line.members.begin()->first;
    rank.minor = std::max(rank.minor, line.floor);
    line.refusal = {};
    awake_.push_back({rank, id, ++line.version});
    std::push_heap(awake_.begin(), awake_.end());
  }

  std::map<Signature, LineId> line_of_;
  Slots<LineId, Line> lines_;
  std::vector<Entry> awake_;
  std::vector<LineId> asleep_;
};

}  // namespace muster
