#include "models/job/workflow.hpp"

#include <algorithm>

namespace muster {

Workload task_defaults(Workload workflow) {
  workflow.arrivals = {.pattern = Submissions()};
  workflow.policy.deadline = workflow.policy.timeout = std::nullopt;
  workflow.policy.max_concurrent.reset();
  return workflow;
}

std::vector<Workload> link_workflow(const Workload& workflow, std::vector<Workload> tasks,
                                    const std::vector<GraphTask>& links) {
  const TaskGraph graph = sort_tasks(links);
  std::vector<std::size_t> positions(tasks.size());
  std::vector<Workload> sorted;
  for (const std::size_t index : graph.order) {
    positions[index] = sorted.size();
    Workload& task = sorted.emplace_back(std::move(tasks[index]));
    task.name = workflow.name + "-" + links[index].name;
    task.endless = false;
    task.task = {.workflow = workflow.name,
                 .name = links[index].name,
                 .position = positions[index],
                 .tasks = tasks.size(),
                 .whole = workflow.policy};
  }
  for (const std::size_t index : graph.order) {
    std::vector<std::size_t>& followers = sorted[positions[index]].task->followers;
    for (const std::size_t next : graph.followers[index]) {
      followers.push_back(positions[next]);
      ++sorted[positions[next]].task->awaits;
    }
    std::ranges::sort(followers);
  }
  sorted.front().arrivals = workflow.arrivals;
  return sorted;
}

}  // namespace muster
