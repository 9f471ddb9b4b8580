// The rule on jobs that are stopped before their work is done.

#include <fmt/format.h>

#include "analysis/check/remedies.hpp"

namespace muster {

Findings find_short_timeout(const RenderedJob& job, const Rendering& /*rendering*/) {
  const JobPolicy& policy = job.workload->policy;
  if (!policy.runtime || !policy.timeout) return {};
  const Millis runtime = typical(*policy.runtime);
  if (runtime <= *policy.timeout) return {};
  const auto propose = [runtime](const RenderedJob&, const RenderedRole&, const Rendering&) {
    return Remedies{
        {fmt::format("raise the timeout above {}, by as much as a job may wait",
                     format_duration(runtime)),
         [runtime](Workload& workload) { workload.policy.timeout = runtime + kSecond; }}};
  };
  return {{.message = fmt::format("it usually runs for {}, and is stopped {} after its submission",
                                  format_duration(runtime), format_duration(*policy.timeout)),
           .remedy = "shorten the job",
           .propose = propose}};
}

}  // namespace muster
