#pragma once

#include <functional>
#include <string>
#include <vector>

#include "document/yaml_node.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// What only the simulation knows.
struct Simulability {
  std::function<bool(const std::string& scheduler, const SchedulerSettings&)> has_scheduler;
  // Throws InputError for a scenario that cannot run.
  std::function<void(Scenario)> check;
};

// A Scenario for what is at `paths`, followed by the objects that it needs. It holds all that it
// needs to run. What had to be left out for that is in `notes`. Throws InputError.
[[nodiscard]] std::vector<YamlNode> first_scenario(const std::vector<std::string>& paths,
                                                   const Simulability& simulability, Notes& notes);

}  // namespace muster
