#pragma once

#include <map>
#include <vector>

#include "scheduler/volcano/actions/task_placement.hpp"

namespace muster::volcano {

// Volcano's JobWorksheet: how far allocate has come in this cycle with a group that has a
// networkTopology or subgroups.
struct Worksheet {
  struct Part {
    SubGroup subgroup;
    std::int32_t priority = 0;
    // Whether the group needs it to reach minSubGroups.
    bool is_required = false;
  };

  // What a try in one HyperNode changes.
  struct Progress {
    // A range of `tasks`.
    Untried untried;
    // The HyperNode that the subgroup has been given, or kNo.
    DomainId allocated = kNo<DomainId>;
  };

  GroupId group{};
  std::vector<PodId> tasks;
  std::vector<Part> parts;
  // One for each part.
  std::vector<Progress> progress;
  // The HyperNode that the whole group has been given, or kNo.
  DomainId allocated = kNo<DomainId>;

  [[nodiscard]] bool is_done() const;
  // The part that Volcano tries next, of those that have untried pods. Requires: there is one.
  [[nodiscard]] std::size_t next_part(const Session& session) const;
};

// The HyperNodes that groups have been given. Volcano keeps them in memory, and finds them again
// from the pods' nodes when it restarts.
class Allocations {
 public:
  explicit Allocations(Session& session) : session_(&session) {}

  [[nodiscard]] Worksheet open_worksheet(GroupId group);
  void remember(const Worksheet& sheet);

 private:
  struct Entry {
    std::uint64_t sequence = 0;
    HyperNodeId whole = kNo<HyperNodeId>;
    std::vector<std::pair<SubGroup::Key, HyperNodeId>> subgroups;
  };

  void recall(Worksheet& sheet, const HyperNodes& hypernodes);

  Session* session_;
  IdVector<GroupId, Entry> entries_;
};

}  // namespace muster::volcano
