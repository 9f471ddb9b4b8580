#pragma once

#include <map>
#include <vector>

#include "scheduler/volcano/actions/hypernode_search.hpp"

namespace muster::volcano {

// Places gangs: a job binds nothing until its minimum is placed, and then competes for each further
// pod. Placement is greedy, and nothing is held for a gang that does not fit.
class Allocate {
 public:
  explicit Allocate(Session& session);

  void run(const Backlog& waiting);

 private:
  [[nodiscard]] JobOutcome serve(GroupId group);
  // Why none of the group's pending pods can be placed. Empty if one can.
  [[nodiscard]] Refusal check_any_pod_fits(GroupId group);
  [[nodiscard]] Untried take_untried(GroupId group);
  [[nodiscard]] JobOutcome outcome_of_refusal(GroupId group) const;
  // These two are for a group with a networkTopology or subgroups.
  [[nodiscard]] JobOutcome serve_by_layout(GroupId group);
  [[nodiscard]] Refusal why_no_hypernode(const Worksheet& sheet);

  Session* session_;
  Cluster* cluster_;
  IdVector<QueueId, JobWalk> walks_;
  std::vector<QueueId> contenders_;
  std::vector<PodId> tasks_;
  std::map<GroupId, Untried> returning_;
  HyperNodeSearch search_;
  Allocations allocations_;
  std::map<GroupId, Worksheet> returning_sheets_;
};

}  // namespace muster::volcano
