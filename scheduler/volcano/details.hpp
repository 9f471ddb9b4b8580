#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>
#include "scheduler/core/state/catalog.hpp"
#include "scheduler/volcano/config.hpp"

// What Volcano keeps in PodClass::details and GroupSpec::details.
namespace muster::volcano {

struct PodDetails {
  // The name of its task in a Volcano Job, or else "".
  std::string task;
  bool preemptable = true;
};

struct GroupDetails {
  // By task. Empty if they sum to more than minMember, as Volcano then ignores them.
  std::map<std::string, int> task_minimums;
  bool ignores_task_minimums = false;
  std::optional<Millis> sla_waiting_time;
};

// Each requires that its argument is Volcano's.
[[nodiscard]] inline const PodDetails& details_of(const PodClass& cls) {
  return *std::any_cast<PodDetails>(&cls.details);
}
[[nodiscard]] inline const GroupDetails& details_of(const GroupSpec& spec) {
  return *std::any_cast<GroupDetails>(&spec.details);
}

}  // namespace muster::volcano
