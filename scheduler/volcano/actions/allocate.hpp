#pragma once

#include <boost/container/small_vector.hpp>
#include <map>
#include <string_view>
#include <vector>

#include "scheduler/volcano/session/statement.hpp"

namespace muster::volcano {

// Places gangs: a job binds nothing until its minimum is placed, and then competes for each further
// pod. Placement is greedy, and nothing is held for a gang that does not fit.
class Allocate {
 public:
  explicit Allocate(Session& session);

  void run(const Backlog& waiting);

 private:
  // A job's pods that have not been tried in this cycle, as a range of `tasks_`.
  struct Untried {
    std::size_t next = 0;
    std::size_t end = 0;
    // The tasks of the pods that have found no node.
    boost::container::small_vector<std::string_view, 2> failed_tasks;
  };

  [[nodiscard]] JobOutcome serve(GroupId group);
  // Why none of the group's pending pods can be placed. Empty if one can.
  [[nodiscard]] Refusal check_any_pod_fits(GroupId group);
  [[nodiscard]] Untried take_untried(GroupId group);
  // Places pods until the job is ready. Returns the first refusal.
  Refusal place_pods(GroupId group, Untried& untried, Statement& statement);

  Session* session_;
  Cluster* cluster_;
  IdVector<QueueId, JobWalk> walks_;
  std::vector<QueueId> contenders_;
  std::vector<PodId> tasks_;
  std::map<GroupId, Untried> returning_;
};

}  // namespace muster::volcano
