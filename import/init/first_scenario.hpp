#pragma once

#include <functional>
#include <string>
#include <vector>

#include "document/yaml_node.hpp"
#include "models/scenario/scenario.hpp"

namespace muster {

// Callbacks into the simulator, which this layer may not depend on.
struct SimulatorChecks {
  std::function<bool(const std::string& scheduler, const SchedulerSettings&)> has_scheduler;
  // Throws InputError for a scenario that cannot run.
  std::function<void(Scenario)> check;
};

// A runnable Scenario for the files at `paths`, followed by the objects that it needs. `notes` gets
// a warning for whatever had to be left out to make it run. Throws InputError.
[[nodiscard]] std::vector<YamlNode> first_scenario(const std::vector<std::string>& paths,
                                                   const SimulatorChecks& simulator_checks,
                                                   Notes& notes);

}  // namespace muster
