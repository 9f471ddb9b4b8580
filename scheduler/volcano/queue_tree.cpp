#include "scheduler/volcano/queue_tree.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "import/objects/job_scopes.hpp"
#include "scheduler/volcano/plugin.hpp"

namespace muster::volcano {
namespace {

bool lacks_its_parent(const Queue& queue, const SchedulerSettings& settings) {
  return queue.name != kRootQueue && !queue.parent.empty() && queue.parent != kRootQueue &&
         find_queue(settings, queue.parent) == nullptr;
}

JobScope jobs_beneath(std::string name) {
  return [name = std::move(name)](const Workload& workload, const Scenario& scenario) {
    const Queue* queue = find_queue(scenario.settings, workload.queue_setting());
    return queue != nullptr &&
           std::ranges::count(path_of(*queue, scenario.settings), name, &Queue::name) > 0;
  };
}

}  // namespace

std::vector<const Queue*> path_of(const Queue& queue, const SchedulerSettings& settings) {
  std::vector<const Queue*> path = {&queue};
  while (config_in(settings).has_hierarchy && path.back()->name != kRootQueue) {
    const Queue* parent = find_queue(settings, path.back()->parent);
    if (parent == nullptr) parent = find_queue(settings, kRootQueue);
    if (parent == nullptr) break;
    if (std::ranges::count(path, parent) > 0) {
      throw InputError(parent->origin,
                       "the queue " + in_quotes(parent->name) + " is its own ancestor",
                       "correct the parent of a queue above it");
    }
    path.push_back(parent);
  }
  return path;
}

bool has_children(const Queue& queue, const SchedulerSettings& settings) {
  return config_in(settings).has_hierarchy &&
         (queue.name == kRootQueue ||
          std::ranges::any_of(queues_in(settings), [&](const Queue& each) {
            return each.parent == queue.name && each.name != kRootQueue;
          }));
}

void check_queue_tree(Scenario& scenario) {
  const SchedulerSettings& settings = scenario.settings;
  if (!config_in(settings).has_hierarchy) return;
  for (const Queue& queue : queues_in(settings)) {
    static_cast<void>(path_of(queue, settings));
    if (!lacks_its_parent(queue, settings)) continue;
    const std::string parent =
        "the parent " + in_quotes(queue.parent) + " of the queue " + queue.name;
    scenario.notes.warn(queue.origin, parent +
                                          " is not among the inputs; add it, as Volcano starts "
                                          "no job while a parent is missing");
    scenario.unmodelled.push_back(
        {{queue.origin, "a queue whose parent is missing (" + queue.name + ")"},
         both(jobs_beneath(queue.name), jobs_placed_by(kName))});
  }
}

}  // namespace muster::volcano
