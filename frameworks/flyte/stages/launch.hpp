#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frameworks/flyte/task.hpp"

namespace muster {

// What the stages share while they build the pods of one task.
struct FlyteLaunch {
  const FlyteTask& task;
  const FlytePlatform& platform;
  Notes& notes;
  // Each is here once, although many pods and attempts may fall into it.
  std::vector<Misconfiguration> traps;

  // `rule` is one of flyte_traps. An empty origin stands for the task's.
  void report(std::string_view rule, const Origin& origin, std::string fault, std::string remedy);
  // Reports what is wrong with a setting of the platform that the task uses.
  void report_traps_of(std::string_view setting);
};

}  // namespace muster
