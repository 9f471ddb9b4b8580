#include "analysis/explain/fixes/proposals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/explain/explained_cluster.hpp"
#include "analysis/explain/fixes/job_changes.hpp"
#include "analysis/explain/fixes/node_changes.hpp"
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/maps.hpp"

namespace muster {
namespace {

using Proposals = std::vector<ProposedFix>;

Proposals reconfigure_scheduler(const ExplainContext& subject) {
  Proposals proposals;
  for (const GroupSpecId group : subject.job().plan->groups())
    append_to(proposals, explainer_of(group, subject).configuration_fixes(subject));
  return proposals;
}

// By quota, what the pods that exist and those that `jobs` have yet to create would use.
std::map<std::size_t, Int128> usage_with(const Subjects& jobs, const RunState& world) {
  std::map<std::size_t, Int128> usage;
  for (const ExplainContext* job : jobs) {
    for (const PodOwner& owner : job->uncreated()) {
      for (const auto& [quota, amount] : job->roles()[owner.role].quota_usage)
        usage.try_emplace(quota, world.quotas.used(quota).in_thousandths()).first->second += amount;
    }
  }
  return usage;
}

// First by what the subject needs, and then by what all the waiting jobs of its namespace do.
Proposals raise_quotas(const ExplainContext& subject) {
  const std::vector<QuotaLimit>& quotas = subject.compiled().scenario().admission.quotas;
  if (usage_with({&subject}, subject.world()).empty()) return {};
  const std::string& name_space = subject.job().plan->workload->name_space;
  Subjects neighbours;
  for (const ExplainContext& job : subject.explained().waiting()) {
    if (job.job().plan->workload->name_space == name_space) neighbours.push_back(&job);
  }
  Proposals proposals;
  for (const Subjects& jobs : {Subjects{&subject}, neighbours}) {
    std::map<std::size_t, Int128> needed = usage_with(jobs, subject.world());
    std::erase_if(needed, [&](const auto& each) {
      return each.second <= quotas[each.first].hard.in_thousandths();
    });
    std::vector<std::string> parts;
    parts.reserve(needed.size());
    for (const auto& [index, amount] : needed) {
      parts.push_back(fmt::format("{} of the ResourceQuota {}/{} to {}", quotas[index].measure,
                                  name_space, quotas[index].name,
                                  Quantity::thousandths(amount).text()));
    }
    const std::string description = fmt::format("raise {}", fmt::join(parts, " and "));
    if (needed.empty() || (!proposals.empty() && proposals.back().description == description))
      continue;
    const auto raise = [needed](Scenario& each) {
      for (const auto& [index, amount] : needed) {
        Quantity& hard = each.admission.quotas[index].hard;
        hard = std::max(hard, Quantity::thousandths(amount));
      }
    };
    // Two amounts for one namespace must not share a re-run, as the larger would serve both.
    proposals.push_back({description, raise, jobs.size() == neighbours.size() ? "quota" : ""});
  }
  return proposals;
}

Proposals lift_queue_limits(const ExplainContext& subject) {
  Proposals proposals;
  if (subject.job().state() == JobState::kHeld) {
    proposals.push_back({"lift the workload's maxConcurrent",
                         [name = subject.job().plan->workload->name](Scenario& each) {
                           workload_named(name, each).policy.max_concurrent.reset();
                         },
                         std::string(kJobEdits)});
  }
  for (const GroupSpecId group : subject.job().plan->groups())
    append_to(proposals, explainer_of(group, subject).queue_fixes(subject, group));
  return proposals;
}

Proposals relax_topology(const ExplainContext& subject) {
  Proposals proposals;
  const JobPlan& plan = *subject.job().plan;
  for (const GroupSpecId group : plan.groups()) {
    const auto relax = [&plugin = scheduler_plugin(subject.compiled().catalog()[group].scheduler)](
                           JobTemplate& job, std::optional<ExistingJob>& dumped) {
      return plugin.relax_topology(job, dumped && dumped->group ? &dumped->group->spec : nullptr);
    };
    JobTemplate job = *plan.job_template;
    std::optional<ExistingJob> dumped = plan.workload->existing;
    const std::string_view change = relax(job, dumped);
    if (change.empty()) continue;
    const auto apply = [relax, name = plan.workload->name](Scenario& scenario) {
      Workload& workload = workload_named(name, scenario);
      for (JobTemplate& each : workload.templates) relax(each, workload.existing);
    };
    proposals.push_back({std::string(change), apply, std::string(kJobEdits)});
  }
  return proposals;
}

struct KindOfFix {
  Proposals (*propose)(const ExplainContext& subject);
  // The causes that it answers.
  std::vector<Cause> causes;
  // Whether it can help only against those.
  bool is_specific = false;
};

}  // namespace

std::vector<ProposedFix> proposals_for(const ExplainContext& subject, Cause cause) {
  using enum Cause;
  const bool is_in_nodes = cause != kQuota && cause != kQueue;
  std::vector<KindOfFix> kinds = {{reconfigure_scheduler, {kQueue, kInsufficient, kFragmented}},
                                  {restore_nodes, {kTaint}, true},
                                  {tolerate_taints, {kTaint}, !is_in_nodes},
                                  {change_selectors, {kSelector, kNeighbours}, !is_in_nodes},
                                  {raise_quotas, {kQuota}},
                                  {lift_queue_limits, {kQueue}, true},
                                  {relax_topology, {kTopology}, true},
                                  {lower_minimum, {kGang}},
                                  {lower_requests, {kTooLarge, kFragmented}},
                                  {add_nodes, {}, cause == kQuota},
                                  {raise_autoscaler_limits, {kAutoscalerLimit}, !is_in_nodes}};
  const auto answers = [&](const KindOfFix& each) {
    return std::ranges::count(each.causes, cause) > 0;
  };
  std::ranges::stable_partition(kinds, answers);
  Proposals proposals;
  for (const KindOfFix& kind : kinds) {
    if (answers(kind) || !kind.is_specific) append_to(proposals, kind.propose(subject));
  }
  return proposals;
}

std::vector<ProposedFix> proposals_for_hold(const DumpedJob& job, Cause cause) {
  const bool is_gated = cause == Cause::kGated;
  if (job.workload.empty() || job.idle.empty() || (!is_gated && cause != Cause::kSchedulerMissing))
    return {};
  const auto release = [name = job.workload, is_gated](Scenario& each) {
    Workload& workload = workload_named(name, each);
    for (ExistingPod& pod : workload.existing->pods) pod.stays_gated = false;
    if (is_gated) return;
    for (Role& role : workload.templates.front().roles)
      role.pod.scheduler_name = kDefaultSchedulerName;
  };
  return {{is_gated ? "remove the scheduling gate from its pods"
                    : "set the schedulerName of its pods to default-scheduler",
           release, std::string(kJobEdits)}};
}

}  // namespace muster
