#pragma once

#include <map>
#include <set>
#include <vector>

#include "scheduler/volcano/session/rules.hpp"

namespace muster::volcano {

// The groups that one action has to try, sorted into lines of those that it would treat alike.
// One refusal then answers for a whole line, so a cycle's cost does not grow with the backlog.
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
    // Set for a group that is like no other.
    GroupId only = kNo<GroupId>;

    bool operator<(const Signature& other) const;
  };

  using Line = std::set<Member, std::less<>>;
  using Lines = std::map<Signature, Line>;

  explicit Backlog(const Cluster& cluster);

  // Requires: `group` is not in the backlog. With `alone` it shares its line with no other.
  void add(GroupId group, bool alone);
  // Does nothing if it is absent.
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
  // Which of those hold. Most groups are asked about in vain, and bits stay in the cache.
  std::vector<bool> filed_;
  std::size_t size_ = 0;
  // Most lines open and close within a cycle. They are kept, with one stale member, for reuse.
  std::vector<Lines::node_type> spare_lines_;
};

}  // namespace muster::volcano
