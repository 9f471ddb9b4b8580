#include "analysis/explain/explanation.hpp"

#include <algorithm>

#include "analysis/explain/autoscaler_gate.hpp"
#include "analysis/explain/fixes/fix_search.hpp"
#include "analysis/explain/gates.hpp"
#include "analysis/explain/kube_decision.hpp"
#include "analysis/explain/node_fit.hpp"
#include "analysis/explain/qualification.hpp"
#include "analysis/explain/recorded/holds.hpp"
#include "analysis/explain/verdict.hpp"
#include "base/text.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {
namespace {

// The gates consider only the subject, while the verdict considers everything that the schedulers
// would do.
void reconcile_gates_with_verdict(const ExplainContext& context, Explanation& answer) {
  Verdict& verdict = answer.verdict;
  const bool blocked = std::ranges::any_of(answer.gates, &Gate::blocks);
  const auto gate_named = [&](std::string_view name) -> Gate& {
    return *std::ranges::find(answer.gates, name, &Gate::name);
  };
  verdict.after_departures |= verdict.kind == Verdict::Kind::kFitsNow &&
                              (gate_named("nodeFit").blocks || gate_named("quota").blocks);
  if (blocked || verdict.kind <= Verdict::Kind::kByPreempting) return;
  const Refusal why = present_refusal(context);
  // The selectors that an admitter adds can rule out the nodes that the job's own pods would fit.
  const bool is_of_nodes = why.reason >= Reason::kNoNodes && why.reason <= Reason::kTooLarge;
  if (is_of_nodes || why.reason == Reason::kActionOrder) {
    Gate& gate = gate_named(is_of_nodes ? "nodeFit" : "queueAdmission");
    gate.blocks = true;
    gate.details.push_back((is_of_nodes ? "once it is admitted, " : "") +
                           describe(why, context.compiled().resources()));
  } else {
    answer.gates.push_back(
        {"competition", true, {"other pending pods come first and take the room"}});
  }
}

void add_gates(const ExplainContext& context, Explanation& answer) {
  answer.gates = {creation_gate(context), quota_gate(context), queue_gate(context),
                  gang_gate(context), node_gate(context, answer.nodes)};
  const Cluster& cluster = context.world().cluster;
  if (const auto pod = context.pod(); pod && cluster.goes_singly(cluster[*pod].group))
    answer.kube = kube_decision(*pod, context.world());
  reconcile_gates_with_verdict(context, answer);
  if (context.compiled().scenario().autoscaling.kind != Autoscaling::Kind::kNone)
    answer.gates.push_back(autoscaler_gate(context, answer.verdict));
}

// The job, or the part of it that is the pod, if its status alone answers the question.
std::optional<DumpedJob> subject_of_status(const std::vector<DumpedJob>& dumped,
                                           const Scenario& scenario,
                                           const ExplainQuestion& question) {
  const auto only_starts = [&](const DumpedJob& job) {
    return !question.at && !job.idle.empty() && job.uncreated.empty() &&
           !job.has_pod_in(PodStatus::Stage::kUnbound);
  };
  for (const DumpedJob& job : dumped) {
    if (!question.pod.empty()) {
      std::optional<DumpedJob> own = job.with_only(qualified_pod_of(question));
      if (!own) continue;
      own->hold = hold_of(*own, "", scenario);
      return own->hold || only_starts(*own) ? own : std::nullopt;
    }
    if (names_job(question.job, job) || question.job == job.workload)
      return job.hold || only_starts(job) ? std::optional(job) : std::nullopt;
  }
  return std::nullopt;
}

void refuse_ambiguous_job(const std::string& asked, const std::vector<DumpedJob>& dumped) {
  std::map<std::string, std::string> by_namespace;
  for (const DumpedJob& job : dumped) {
    if (names_job(asked, job))
      by_namespace.try_emplace(job.name.substr(0, job.name.find('/')), job.name);
  }
  if (by_namespace.size() < 2) return;
  const auto names = by_namespace | std::views::values;
  throw InputError(Origin::of("--job"), "jobs of that name wait in several namespaces",
                   "give one of " + joined({names.begin(), names.end()}, ", "));
}

Explanation explain_by_status(const DumpedJob& job, const Scenario& scenario,
                              std::span<const DumpedJob> dumped, const ExplainQuestion& question) {
  Explanation answer{
      .subject = question.pod.empty() ? "job " + job.name : "pod " + qualified_pod_of(question),
      .time = question.at.value_or(0),
      .verdict = verdict_from_status(job, *scenario.status),
      .notes = scenario.notes};
  answer.notes.keep_subjects([](const std::string& /*name*/) { return false; });
  answer.notes.forget_assumptions();
  if (answer.verdict.kind == Verdict::Kind::kPlaced) {
    std::set<std::string> nodes;
    for (const DumpedJob::IdlePod& pod : job.idle) nodes.insert(pod.node);
    answer.verdict.nodes.assign(nodes.begin(), nodes.end());
  }
  if (!job.hold) return answer;
  FixRequest request = request_for_hold(job);
  if (!question.pod.empty()) request.pod = qualified_pod_of(question);
  find_fixes(scenario, dumped, question, {&request, 1});
  answer.fix = request.fix;
  return answer;
}

}  // namespace

std::map<std::string, int> skipped_by_explain(const Scenario& scenario) {
  std::map<std::string, int> skipped = scenario.skipped;
  skipped.erase("Event");
  std::erase_if(skipped, [](const auto& entry) { return describes_jobs({.kind = entry.first}); });
  return skipped;
}

Explanation explain(Scenario scenario, const ExplainQuestion& question) {
  const std::vector<DumpedJob> dumped = prepare_dumped_jobs(scenario, question);
  refuse_ambiguous_job(question.job, dumped);
  if (const auto job = subject_of_status(dumped, scenario, question))
    return explain_by_status(*job, scenario, dumped, question);

  const ExplainedCluster explained(scenario, dumped, question);
  const auto [context, title] = explained.subject();
  Explanation answer{.subject = title,
                     .time = explained.world().now,
                     .verdict = verdicts_of(explained, {&context}).front(),
                     .notes = explained.compiled().scenario().notes};
  const std::set<std::string> subjects = warning_subjects_of(context);
  answer.notes.keep_subjects([&](const std::string& name) { return subjects.contains(name); });
  if (answer.verdict.kind == Verdict::Kind::kPlaced) return answer;

  add_gates(context, answer);
  warn_of_later_events(explained.world(), answer.notes);
  answer.verdict = qualified(std::move(answer.verdict), context, question);
  if (needs_a_fix(answer.verdict)) {
    FixRequest request = request_for(context, answer.verdict);
    find_fixes(scenario, dumped, question, {&request, 1});
    answer.fix = request.fix;
  }
  return answer;
}

}  // namespace muster
