#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "sim/compile/compiled_scenario.hpp"

namespace muster {

// What the schedulers do with a snapshot if no job finishes. Names are NAMESPACE/NAME.
struct Placement {
  struct Group {
    GroupPhase phase = GroupPhase::kPending;
    int min_member = 0;
    // The group's pods that still exist and have a node, including finished pods.
    int bound = 0;
    int pending = 0;
    int evicted = 0;
    // By pod set and topology domain, the pods that an admitter has assigned there. A domain is
    // named by its node, or by the values of its labels with slashes between them.
    std::map<std::string, std::map<std::string, int>> domains;
  };

  std::map<std::string, Group> groups;
  // The node of each pod that was pending and is bound.
  std::map<std::string, std::string> placements;
  // The preemptor of each victim. It is empty for a job that lost a node. Victims are not created
  // again.
  std::map<std::string, std::string> evictions;
  // For each pod that is left pending, the reason.
  std::map<std::string, std::string> pending;
};

[[nodiscard]] Placement place(const CompiledScenario& compiled, std::uint64_t seed);

}  // namespace muster
