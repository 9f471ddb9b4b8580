// The part of the rule missing-queue that finds a suspended job which no admitter will resume.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/check/scheduler_renderer.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {

Findings find_unresumed(const RenderedJob& job, const Rendering& rendering) {
  const std::vector<Misconfiguration>& marks = job.workload->misconfigurations;
  const auto suspension = std::ranges::find(marks, kSuspendedWithoutQueue, &Misconfiguration::rule);
  if (suspension == marks.end() || job.admitter != nullptr) return {};
  const SchedulerSettings& settings = rendering.scenario().settings;
  Findings findings;
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    // An admitter gives a job that names no queue the default queue of its namespace.
    if (!plugin->traits.is_admitter() || !plugin->answers.renderer.has_given_queues(settings) ||
        plugin->answers.reader.has_queue(std::string(kDefaultQueue), *job.workload, settings))
      continue;
    findings.push_back(
        {.message = fmt::format("it is suspended and names no queue, so {} never resumes it",
                                plugin->traits.title),
         .remedy =
             fmt::format("give it the label {}, or remove suspend", plugin->traits.queue_label),
         .origin = suspension->origin,
         .subject = std::string(kSuspendedWithoutQueue)});
  }
  return findings;
}

}  // namespace muster
