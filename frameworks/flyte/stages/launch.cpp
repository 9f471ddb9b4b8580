#include "frameworks/flyte/stages/launch.hpp"

#include <algorithm>

#include "frameworks/flyte/traps.hpp"

namespace muster {

void FlyteLaunch::report(std::string_view rule, const Origin& origin, std::string fault,
                         std::string remedy) {
  // The sizes of the task's containers never reach Spark's pods.
  const bool concerns_sizes =
      rule == flyte_traps::kResourcesCut || rule == flyte_traps::kResourcesCopied;
  if (task.type == "spark" && concerns_sizes) return;
  if (std::ranges::count(traps, fault, &Misconfiguration::fault) > 0) return;
  traps.push_back({std::string(rule), origin.source ? origin : task.origin, std::move(fault),
                   std::move(remedy)});
}

void FlyteLaunch::report_traps_of(std::string_view setting) {
  for (auto [at, end] = platform.traps.equal_range(setting); at != end; ++at)
    report(at->second.rule, at->second.origin, at->second.fault, at->second.remedy);
}

}  // namespace muster
