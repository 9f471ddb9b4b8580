#include "analysis/check/required_topology.hpp"

#include "analysis/explain/explained_cluster.hpp"
#include "analysis/explain/verdict.hpp"
#include "scheduler/core/plugin.hpp"

namespace muster {
namespace {

// The empty cluster, with only this job.
Scenario alone_on_cluster(const RenderedJob& job, const Scenario& whole) {
  Scenario scenario{.origin = whole.origin,
                    .horizon = kHour,
                    .scheduler = whole.scheduler,
                    .scheduler_override = whole.scheduler_override,
                    .settings = whole.settings,
                    .admission = whole.admission,
                    .pools = whole.pools,
                    .autoscaling = whole.autoscaling,
                    .daemon_sets = whole.daemon_sets,
                    .status = whole.status};
  for (NodePool& pool : scenario.pools) pool.kind.cordoned = false;
  Workload& workload = scenario.workloads.emplace_back(*job.workload);
  workload.templates = {job.job_template};
  workload.templates.front().retry.fall_back_after = 0;
  workload.task.reset();
  workload.arrivals = {.pattern = Submissions()};
  workload.policy.runtime = FixedDuration{kHour};
  return scenario;
}

}  // namespace

std::string shortage_of_topology(const RenderedJob& job, const Rendering& rendering) {
  if (relaxing_topology(job).empty()) return "";
  const ExplainedCluster cluster(alone_on_cluster(job, rendering.scenario()), {},
                                 {.job = job.workload->name});
  const ExplainContext subject = cluster.subject().first;
  // The scheduler has reported such a fault itself.
  if (!subject.job().plan->why_inadmissible.empty()) return "";
  const Verdict verdict = verdicts_of(cluster, {&subject}).front();
  const bool is_unmet =
      verdict.kind == Verdict::Kind::kNeverFits && verdict.cause.kind == Cause::kTopology;
  return is_unmet ? "on the empty cluster " + verdict.cause.text : "";
}

Remedies relaxing_topology(const RenderedJob& job) {
  Remedies remedies;
  for (const SchedulerPlugin* plugin : {job.admitter, job.gang_scheduler}) {
    if (plugin == nullptr) continue;
    const auto relax = [plugin](JobTemplate& each) {
      return plugin->relax_topology(each, nullptr);
    };
    JobTemplate copy = job.job_template;
    if (const std::string_view change = relax(copy); !change.empty())
      remedies.push_back(editing_job(std::string(change), relax));
  }
  return remedies;
}

}  // namespace muster
