#pragma once

#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace muster {

// A task of a workflow, with the names of the tasks that it waits for.
struct GraphTask {
  std::string name;
  Origin origin;
  std::vector<std::string> after;
};

// Tasks are known by their place in the input.
struct TaskGraph {
  // Each comes after those that it waits for, and otherwise in the order of the input.
  std::vector<std::size_t> order;
  std::vector<std::vector<std::size_t>> followers;
};

// Throws InputError for a name that is repeated or unknown, and for a cycle, which it spells out.
[[nodiscard]] TaskGraph sort_tasks(const std::vector<GraphTask>& tasks);

}  // namespace muster
