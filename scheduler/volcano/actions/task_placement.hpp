#pragma once

#include <boost/container/small_vector.hpp>
#include <span>
#include <string_view>

#include "scheduler/volcano/session/statement.hpp"
#include "scheduler/volcano/topology/subgroups.hpp"

namespace muster::volcano {

// The pods that have not been tried in this cycle, as a range of a list of tasks.
struct Untried {
  std::size_t next = 0;
  std::size_t end = 0;
  // The tasks of the pods that have found no node.
  boost::container::small_vector<std::string_view, 2> failed_tasks;

  [[nodiscard]] bool empty() const { return next == end; }
};

// The pods that are to become ready, and where they may go.
struct PlacementGoal {
  GroupId group{};
  // Null for the whole group.
  const SubGroup* subgroup = nullptr;
  Session::NodeSearch search;
  // Whether a job that is ready already is queued again after a pod finds no node.
  bool is_queued_again = true;
};

// Volcano's allocateResourcesForTasks: places pods, each on its best node, until the goal is ready.
// Returns the first refusal.
Refusal place_tasks(Session& session, PlacementGoal goal, std::span<const PodId> tasks,
                    Untried& untried, Statement& statement);

}  // namespace muster::volcano
