#include "sim/metrics/collector.hpp"

#include <algorithm>

#include "base/overloaded.hpp"

namespace muster {

MetricsCollector::MetricsCollector(const CompiledScenario& compiled, Millis horizon)
    : compiled_(&compiled),
      window_(CostWindow::of(compiled, horizon)),
      jobs_(compiled.scenario().workloads.size() + 1),
      allocated_(jobs_.size(), ResourceTime::Zero(compiled.resources().size())),
      preemptions_(jobs_.size()),
      nodes_(compiled, window_),
      bill_(compiled, horizon),
      workflows_(compiled.scenario()) {
  for (const JobPlan& plan : compiled.plans()) {
    for (const RolePlan& role : plan.roles) jobs_[plan.workload_index].roles.try_emplace(role.name);
  }
}

void MetricsCollector::observe(Millis now, const Event& event) {
  using namespace event;
  std::visit(Overloaded{[&](const PodBound& bound) {
                          counts_for(bound.job, bound.pod).bound += bound.existing ? 0 : 1;
                          count_shared_claims(bound);
                          bill_.bound(bound, now);
                          preemptions_.bound(bound.job, now);
                        },
                        [&](const PodLost& lost) {
                          counts_for(lost.job, lost.pod).count_loss(lost.cause);
                          preemptions_.lost(lost);
                        },
                        [&](const PodReleased& released) {
                          count_allocation(released, now);
                          bill_.released(released, now);
                          preemptions_.released(released, now);
                        },
                        [&](const JobEnded& ended) {
                          jobs_[ended.job.plan->workload_index].count(ended, now);
                          bill_.ended(ended);
                          preemptions_.stopped(ended.job);
                        },
                        [&](const JobStarted& started) { preemptions_.started(started.job); },
                        [&](const AttemptBegan& began) { preemptions_.stopped(began.job); },
                        [&](const WorkflowEnded& ended) { workflows_.count(ended, now); },
                        [&](const NodeLaunched& launched) {
                          nodes_.launched(launched.node, now);
                          bill_.launched(launched.node, now);
                        },
                        [&](const LaunchRefused&) { nodes_.refused(); },
                        [&](const NodeReady& ready) {
                          nodes_.ready(ready, now);
                          if (!ready.repaired) bill_.ready(ready.node, now);
                        },
                        [&](const NodeFailed&) { nodes_.failed(); },
                        [&](const NodeLost& lost) {
                          nodes_.lost(lost, now);
                          if (!lost.under_repair) bill_.lost(lost, now);
                        },
                        [&](const DeadlockFound& found) { deadlocks_.push_back(found.deadlock); },
                        [](const auto&) {}},
             event);
}

PodCounts& MetricsCollector::counts_for(const Job& job, const Pod& pod) {
  return jobs_[job.plan->workload_index].roles[job.role_of(pod).name];
}

void MetricsCollector::count_shared_claims(const event::PodBound& bound) {
  for (const SharedClaim& claim : compiled_->catalog()[bound.pod.cls].shared_claims) {
    auto& [users, since] = shared_claims_[claim.id];
    if (users++ == 0) since = std::max<Millis>(0, bound.pod.bound_at);
  }
}

// The devices of a shared claim count for the workload of the pod that gives them back.
void MetricsCollector::count_allocation(const event::PodReleased& released, Millis now) {
  const PodClass& pod = compiled_->catalog()[released.pod.cls];
  count_allocation(released, pod, std::max<Millis>(0, released.pod.bound_at), now);
  for (const SharedClaim& claim : pod.shared_claims) {
    auto& [users, since] = shared_claims_[claim.id];
    if (--users == 0) count_allocation(released, {.needs = claim.needs}, since, now);
  }
}

void MetricsCollector::count_allocation(const event::PodReleased& released, const PodClass& held,
                                        Millis from, Millis now) {
  ResourceTime& by_workload = allocated_[released.job.plan->workload_index];
  for (const auto& [resource, amount] : held.needs)
    by_workload[resource] += static_cast<double>(amount) * static_cast<double>(now - from);
  nodes_.allocated(released.node, held, from, now);
}

Metrics MetricsCollector::report_workload(std::size_t workload) {
  Metrics metrics;
  jobs_[workload].report(metrics, *compiled_);
  const auto involved = std::ranges::count_if(deadlocks_, [&](const Deadlock& deadlock) {
    return std::ranges::count(deadlock.members, workload, &Deadlock::Member::workload) > 0;
  });
  metrics.push_back({{"deadlocks"}, MetricUnit::kCount, static_cast<double>(involved)});
  for (ResourceId resource = 0; resource < compiled_->resources().size(); ++resource) {
    metrics.push_back(
        {.path = {"resourceHours", compiled_->resources().name(resource), "allocated"},
         .value = in_resource_hours(allocated_[workload], resource)});
  }
  bill_.report_workload(metrics, workload);
  return metrics;
}

Outcome MetricsCollector::close(Millis end) {
  bill_.close(end);
  Outcome outcome;
  JobStatistics all;
  const std::vector<std::int64_t>& in_vain = preemptions_.close();
  for (std::size_t workload = 0; workload < jobs_.size(); ++workload) {
    jobs_[workload].preempted_in_vain = in_vain[workload];
    all += jobs_[workload];
    outcome.workloads.push_back(report_workload(workload));
    jobs_[workload] = {};
  }
  outcome.workloads.pop_back();
  all.report(outcome.metrics, *compiled_);
  outcome.metrics.push_back({{"duration"}, MetricUnit::kSeconds, to_seconds(end)});
  outcome.metrics.push_back(
      {{"deadlocks"}, MetricUnit::kCount, static_cast<double>(deadlocks_.size())});
  workflows_.report(outcome.metrics);
  report_services(compiled_->scenario(), replicas_, outcome.metrics);
  outcome.metrics.push_back({{"window", "start"}, MetricUnit::kSeconds, to_seconds(window_.from)});
  outcome.metrics.push_back(
      {{"window", "end"}, MetricUnit::kSeconds, to_seconds(std::min(window_.to, end))});
  nodes_.report(outcome.metrics, end);
  bill_.report(outcome.metrics, end);
  outcome.deadlocks = std::move(deadlocks_);
  return outcome;
}

}  // namespace muster
