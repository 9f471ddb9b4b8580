#pragma once

#include <map>
#include <set>
#include <vector>

#include "scheduler/volcano/session/rules.hpp"

namespace muster::volcano {

// The groups that one action has to try, in buckets of groups that the action would treat alike.
// One refusal then holds for a whole bucket, so a cycle's cost does not grow with the backlog.
class Backlog {
 public:
  struct Member {
    Age age;
    GroupId group;

    auto operator<=>(const Member&) const = default;
  };

  struct Signature {
    GroupSpecId spec{};
    ClassCounts class_counts;
    // Set only for a group that is equivalent to no other.
    GroupId only = kNo<GroupId>;

    bool operator<(const Signature& other) const;
  };

  using Line = std::set<Member, std::less<>>;
  using Lines = std::map<Signature, Line>;

  explicit Backlog(const Cluster& cluster);

  // With `alone`, the group gets a separate bucket. Requires: `group` is not in the backlog.
  void add(GroupId group, bool alone);
  // Does nothing if the group is absent.
  void remove(GroupId group);

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] const Lines& lines(QueueId queue) const { return queues_[queue]; }

 private:
  struct Filing {
    QueueId queue;
    Lines::iterator line;
    Line::iterator member;
  };

  [[nodiscard]] Lines::iterator open_line(Lines& lines, Lines::iterator hint, Signature signature,
                                          Member first);

  const Cluster* cluster_;
  IdVector<QueueId, Lines> queues_;
  IdVector<GroupId, Filing> filings_;
  // Which entries of `locations_` are valid. Most lookups miss, and a bit vector stays in the
  // processor's cache.
  std::vector<bool> filed_;
  std::size_t size_ = 0;
  // Most buckets are created and emptied within a cycle. Their map nodes are kept for reuse, each
  // with one stale item.
  std::vector<Lines::node_type> spare_lines_;
};

}  // namespace muster::volcano
