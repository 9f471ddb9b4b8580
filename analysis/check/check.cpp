#include "analysis/check/check.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/check/policy_rules.hpp"
#include "analysis/check/remedies.hpp"
#include "base/text.hpp"
#include "scheduler/core/group_binding.hpp"

namespace muster {
namespace {

// The pools that each role can use, by workload, role and whether the attempt is a fallback.
using PoolsByRole = std::map<std::tuple<std::string, std::string, bool>, std::set<std::string>>;

// The findings of one side of a check, and the pools that its roles can use.
struct Review {
  Findings findings;
  PoolsByRole pools;
};

auto identity_of(const Finding& finding) {
  return std::tuple(finding.rule, finding.workload, finding.role, finding.subject,
                    finding.severity);
}

Findings apply(const CheckRule& rule, const RenderedJob& job, const Rendering& rendering) {
  Findings findings = rule.apply != nullptr ? rule.apply(job, rendering) : Findings();
  for (const auto* misconfigurations : {&job.workload->misconfigurations, &job.misconfigurations}) {
    // Two roles can have the same fault, each on a line of its own.
    std::map<std::string, std::set<std::string>> places;
    for (const Misconfiguration& each : *misconfigurations) {
      if (each.rule != rule.name) continue;
      places[each.fault].insert(each.origin.text());
      const std::string subject = each.fault + std::to_string(places[each.fault].size());
      findings.push_back({each.fault, each.remedy, each.origin, "",
                          misconfigurations == &job.misconfigurations ? "" : subject});
      if (each.rule == kMissingQueueRule && job.lacks_queue)
        findings.back().severity = Severity::kError;
    }
  }
  return findings;
}

void review_workload(const Workload& workload, const Rendering& rendering, Review& review) {
  std::set<decltype(identity_of(Finding()))> seen;
  for (const RenderedJob& job : rendering.templates_of(workload)) {
    for (const CheckRule& rule : check_rules()) {
      for (Finding& finding : apply(rule, job, rendering)) {
        finding.rule = rule.name;
        finding.workload = workload.name;
        if (workload.task) finding.workflow = workload.task->workflow;
        finding.job_template = job.template_index;
        finding.severity = severity_of(finding, rendering.scenario());
        if (!finding.origin.source) finding.origin = workload.origin;
        if (job.attempt > 1)
          finding.message = "from attempt " + std::to_string(job.attempt) + ", " + finding.message;
        if (seen.insert(identity_of(finding)).second) review.findings.push_back(std::move(finding));
      }
    }
    for (const RenderedRole& role : job.roles) {
      review.pools[{workload.name, role.name, job.attempt > 1}].merge(role.pools());
    }
  }
}

// Adds a finding for each pool that a role of the workload has gained or lost since `base`.
void compare_pools(const Workload& workload, const PoolsByRole& base, const Scenario& scenario,
                   Review& review) {
  std::set<decltype(identity_of(Finding()))> seen;
  for (auto at = review.pools.lower_bound({workload.name, "", false});
       at != review.pools.end() && std::get<0>(at->first) == workload.name; ++at) {
    const auto& [name, role, fallback] = at->first;
    const auto before = base.find(at->first);
    if (before == base.end()) continue;
    for (Finding& finding : find_pool_changes(role, before->second, at->second)) {
      finding.workload = name;
      if (workload.task) finding.workflow = workload.task->workflow;
      finding.origin = workload.origin;
      finding.job_template = fallback ? 1 : 0;
      finding.severity = severity_of(finding, scenario);
      if (fallback) finding.message = "when it falls back, " + finding.message;
      if (seen.insert(identity_of(finding)).second) review.findings.push_back(std::move(finding));
    }
  }
}

Review review_of(const Rendering& rendering) {
  Review review{find_left_out_jobs(rendering.scenario())};
  for (const Workload& workload : rendering.scenario().workloads)
    review_workload(workload, rendering, review);
  std::ranges::stable_sort(review.findings, std::greater(), &Finding::severity);
  return review;
}

// The findings that `others` lacks. With `or_milder`, a finding is dropped only if `others` has it
// at the same or a higher severity.
Findings only_in(Findings findings, const Findings& others, bool or_milder) {
  std::set<decltype(identity_of(Finding()))> known;
  for (const Finding& other : others) {
    for (const Severity severity : {Severity::kNote, Severity::kWarning, Severity::kError}) {
      Finding alike = other;
      alike.severity = severity;
      if (!or_milder || severity <= other.severity) known.insert(identity_of(alike));
    }
  }
  std::erase_if(findings, [&](const Finding& each) { return known.contains(identity_of(each)); });
  return findings;
}

std::vector<PoolChange> changes_between(PoolsByRole before, PoolsByRole after) {
  PoolsByRole all = before;
  all.insert(after.begin(), after.end());
  std::vector<PoolChange> changes;
  for (const auto& [key, unused] : all) {
    const auto& [workload, role, fallback] = key;
    PoolChange change{
        .workload = workload, .role = role, .fallback = fallback, .status = "changed"};
    if (!before.contains(key)) change.status = "added";
    if (!after.contains(key)) change.status = "removed";
    std::ranges::set_difference(after[key], before[key],
                                std::inserter(change.gained, change.gained.end()));
    std::ranges::set_difference(before[key], after[key],
                                std::inserter(change.lost, change.lost.end()));
    if (change.status != "changed" || before[key] != after[key])
      changes.push_back(std::move(change));
  }
  return changes;
}

std::set<std::string> unchecked_in(const Findings& findings) {
  std::set<std::string> workloads;
  for (const Finding& finding : findings) {
    if (finding.rule == kNotCheckedRule) workloads.insert(finding.workload);
  }
  return workloads;
}

// A job that can no longer be read has neither resolved its findings nor lost its pools.
Review without_left_out(Review review, const Scenario& scenario) {
  for (const LeftOutJob& job : scenario.left_out) {
    std::erase_if(review.findings, [&](const Finding& each) { return each.workload == job.name; });
    std::erase_if(review.pools,
                  [&](const auto& each) { return std::get<0>(each.first) == job.name; });
  }
  return review;
}

bool covers(const Waiver& waiver, const Finding& finding) {
  const bool by_workflow =
      !finding.workflow.empty() && glob_matches(waiver.workload, finding.workflow);
  return glob_matches(waiver.rule, finding.rule) && glob_matches(waiver.role, finding.role) &&
         (by_workflow || glob_matches(waiver.workload, finding.workload));
}

void check_waiver(const Waiver& waiver, const Findings& findings, Notes& notes) {
  std::vector<std::string> names;
  for (const CheckRule& rule : check_rules()) names.emplace_back(rule.name);
  if (std::ranges::none_of(names,
                           [&](const auto& name) { return glob_matches(waiver.rule, name); }))
    throw InputError(waiver.origin, "there is no rule " + in_quotes(waiver.rule),
                     suggestion(waiver.rule, names));
  if (std::ranges::none_of(findings, [&](const Finding& each) { return covers(waiver, each); }))
    notes.warn(waiver.origin, "this waiver covers no finding");
}

}  // namespace

bool CheckResult::reaches(Severity severity) const {
  return std::ranges::any_of(findings,
                             [&](const Finding& each) { return each.severity >= severity; });
}

CheckResult check(Rendering& rendering, Rendering* base) {
  check_site_settings(rendering.scenario(), rendering.notes());
  Review review = review_of(rendering);
  const Review before = base != nullptr ? review_of(*base) : Review();
  for (const Workload& workload : rendering.scenario().workloads)
    compare_pools(workload, before.pools, rendering.scenario(), review);
  std::ranges::stable_sort(review.findings, std::greater(), &Finding::severity);
  const Findings all = review.findings;
  const std::vector<Waiver>& waivers = rendering.scenario().waivers;
  for (const Waiver& waiver : waivers) check_waiver(waiver, review.findings, rendering.notes());
  if (!rendering.has_pools())
    rendering.notes().warn({}, "there are no nodes, so the rules about pools are skipped");

  rendering.notes().forget_findings();

  const Scenario& scenario = rendering.scenario();
  const std::set<std::string> unchecked = unchecked_in(review.findings);
  const auto is_judged = [&](const Workload& each) { return !unchecked.contains(each.name); };
  CheckResult result{
      .judged = static_cast<std::size_t>(std::ranges::count_if(scenario.workloads, is_judged)),
      .not_checked = unchecked.size(),
      .has_nodes = rendering.has_pools(),
      .has_base = base != nullptr};
  if (base != nullptr) {
    // If the new inputs have no nodes, the base's findings about nodes must not count as resolved.
    if (!rendering.has_pools()) base->forget_nodes();
    result.resolved = only_in(
        without_left_out(rendering.has_pools() ? before : review_of(*base), scenario).findings,
        review.findings, false);
    result.changes = changes_between(without_left_out(before, scenario).pools, review.pools);
    review.findings = only_in(review.findings, before.findings, true);
  }
  rerun_remedies(review.findings, all, rendering, [&](const Workload& changed) {
    Review again;
    review_workload(changed, rendering, again);
    compare_pools(changed, before.pools, rendering.scenario(), again);
    return again.findings;
  });
  for (Finding& finding : review.findings) {
    const auto waiver =
        std::ranges::find_if(waivers, [&](const Waiver& each) { return covers(each, finding); });
    if (waiver == waivers.end()) {
      result.findings.push_back(std::move(finding));
    } else {
      result.waived.emplace_back(std::move(finding), waiver->reason);
    }
  }
  return result;
}

}  // namespace muster
