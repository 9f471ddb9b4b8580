// The rule not-checked, which keeps `check` from passing what it could not judge.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/check/policy_rules.hpp"
#include "base/text.hpp"
#include "models/scenario/unmodelled.hpp"
#include "scheduler/core/routing.hpp"

namespace muster {
namespace {

constexpr std::string_view kWaiverRemedy = "check it by hand, and waive not-checked for it";

void add_unknown_schedulers(const RenderedJob& job, const Scenario& scenario, Findings& findings) {
  for (const RenderedRole& role : job.roles) {
    if (placer_for(role.pod, *job.workload, scenario)) continue;
    findings.push_back(
        {.message = fmt::format("it goes to the scheduler {}, which is not modelled",
                                in_quotes(role.scheduler)),
         .remedy = "correct the name, add its KubeSchedulerConfiguration, or waive not-checked",
         .origin = role.provenance.source_of({PlacementField::Kind::kScheduler}).origin,
         .role = role.name,
         .subject = role.scheduler});
  }
}

}  // namespace

Findings find_unchecked(const RenderedJob& job, const Rendering& rendering) {
  Findings findings;
  if (const std::optional<Doubt> doubt = doubt_of_minimum(job, rendering))
    findings.push_back(
        {"whether it can get enough nodes cannot be judged: " + doubt->text, doubt->remedy});
  for (const RenderedRole& role : job.roles) {
    if (!role.doubt) continue;
    findings.push_back(
        {.message = "whether a node would take it cannot be judged: " + role.doubt->text,
         .remedy = role.doubt->remedy,
         .role = role.name});
  }
  for (const auto& [origin, what] : unmodelled_for(*job.workload, rendering.scenario())) {
    findings.push_back({.message = what + " is not modelled, and could keep it from starting",
                        .remedy = std::string(kWaiverRemedy),
                        .origin = origin,
                        .subject = what});
  }
  add_unknown_schedulers(job, rendering.scenario(), findings);
  if (const auto& error = job.routing_error) {
    findings.push_back({.message = "whether it is admitted cannot be judged: " + error->fault(),
                        .remedy = error->remedy(),
                        .origin = error->origin(),
                        .subject = error->fault()});
  }
  return findings;
}

Findings find_left_out_jobs(const Scenario& scenario) {
  Findings findings;
  for (const LeftOutJob& job : scenario.left_out) {
    findings.push_back({.message = "it is not checked: " + job.why,
                        .remedy = job.remedy.empty() ? std::string(kWaiverRemedy) : job.remedy,
                        .origin = job.origin,
                        .subject = fmt::format("{} {}", job.why, job.fingerprint),
                        .severity = Severity::kError,
                        .rule = std::string(kNotCheckedRule),
                        .workload = job.name});
    for (const Misconfiguration& key : job.misspelt_keys) {
      Finding& finding = findings.emplace_back(Finding{.message = key.fault,
                                                       .remedy = key.remedy,
                                                       .origin = key.origin,
                                                       .subject = key.fault,
                                                       .rule = key.rule,
                                                       .workload = job.name});
      finding.severity = severity_of(finding, scenario);
    }
  }
  return findings;
}

}  // namespace muster
