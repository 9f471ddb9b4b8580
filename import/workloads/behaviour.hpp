#pragma once

#include <string>
#include <vector>

#include "document/value.hpp"
#include "models/job/build.hpp"

// The keys of a workload's entry that say how its job behaves at run time, which no manifest or
// configuration of a framework states.
namespace muster {

struct JobBehaviour {
  // The time that a decommissioned executor needs to move its blocks.
  Millis migration_time = 30 * kSecond;
  // Each stage's width is the number of executors that it can keep busy.
  std::vector<WorkPhase> stages;
  // The path of an event log, whose stages take the place of `stages`. Null if there is none.
  Value event_log;
};

// `keys`, followed by the keys that the functions below read.
[[nodiscard]] std::vector<std::string> with_behaviour_keys(std::vector<std::string> keys);
[[nodiscard]] JobBehaviour read_behaviour(const Value& map);
// Applies the entry's `reworkWindow`, and warns of each key that does nothing for this job.
[[nodiscard]] BuiltJob with_behaviour(BuiltJob build, const Value& entry, Notes& notes);

}  // namespace muster
