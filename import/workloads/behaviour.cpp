#include "import/workloads/behaviour.hpp"

#include <utility>

#include "base/limits.hpp"
#include "base/maps.hpp"
#include "document/scalars.hpp"

namespace muster {

std::vector<std::string> with_behaviour_keys(std::vector<std::string> keys) {
  append_to(keys, {"reworkWindow", "migrationTime", "stages", "eventLog"});
  return keys;
}

JobBehaviour read_behaviour(const Value& map) {
  JobBehaviour behaviour{.event_log = map["eventLog"]};
  read_if_given(map, "migrationTime", behaviour.migration_time, as_duration);
  double total = 0;
  for (const Value& stage : map["stages"].list()) {
    stage.allow_only({"weight", "executors"});
    WorkPhase& phase = behaviour.stages.emplace_back();
    phase.width = as_integer(stage.require("executors"), 1, limits::kPodsPerJob - 1);
    read_if_given(stage, "weight", phase.share, as_number);
    if (phase.share == 0) stage["weight"].refuse("so the stage takes no time", "remove the stage");
    total += phase.share;
  }
  for (WorkPhase& phase : behaviour.stages) phase.share /= total;
  return behaviour;
}

BuiltJob with_behaviour(BuiltJob build, const Value& entry, Notes& notes) {
  JobTemplate& job_template = build.job_template;
  const bool reworks = job_template.rework_window > 0;
  for (const auto& [key, used] : {std::pair("reworkWindow", reworks),
                                  {"migrationTime", job_template.handover_time != kNever},
                                  {"stages", job_template.allocation && !job_template.stages},
                                  {"eventLog", job_template.stages != nullptr}}) {
    if (const Value* given = entry.find(key); given != nullptr && !used)
      notes.warn(given->origin, given->key + " does nothing for this job");
  }
  if (reworks) read_if_given(entry, "reworkWindow", job_template.rework_window, as_duration);
  if (build.fallback) build.fallback->rework_window = job_template.rework_window;
  return build;
}

}  // namespace muster
