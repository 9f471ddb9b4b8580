#include "analysis/explain/qualification.hpp"

#include "analysis/explain/doubt.hpp"
#include "analysis/explain/recorded/agreement.hpp"
#include "analysis/explain/recorded/holds.hpp"

namespace muster {

Verdict qualified(Verdict verdict, const ExplainContext& subject, const ExplainQuestion& question) {
  if (verdict.kind == Verdict::Kind::kPlaced) return verdict;
  const Scenario& scenario = subject.compiled().scenario();
  std::optional<DumpedJob> own;
  if (const DumpedJob* job = subject.dumped())
    own = subject.pod() ? job->with_only(qualified_pod_of(question)) : *job;
  const std::optional<Doubt> doubt = doubt_of_verdict(subject, verdict);
  if (own) reconcile_with_cluster(*own, scenario, question, verdict);
  if (doubt && verdict.kind != Verdict::Kind::kNotScheduling) {
    verdict.kind = Verdict::Kind::kUnknown;
    verdict.doubt = doubt->text + "; " + doubt->remedy;
    if (doubt->is_of_devices &&
        (verdict.cause.kind == Cause::kNone || verdict.cause.kind == Cause::kNodesComing))
      verdict.cause = {Cause::kDevice};
    if (verdict.cause.kind == Cause::kNone) verdict.cause.kind = cause_of_claims(subject);
  }
  if (verdict.kind == Verdict::Kind::kUnknown) {
    verdict.nodes.clear();
    verdict.others.clear();
  }
  if (own) add_recorded_messages(*own, *scenario.status, verdict);
  return verdict;
}

Verdict verdict_from_status(const DumpedJob& job, const ClusterStatus& status) {
  Verdict verdict = job.hold ? *job.hold : verdict_of_starting_pods(job, status);
  add_recorded_messages(job, status, verdict);
  return verdict;
}

bool needs_a_fix(const Verdict& verdict) {
  if (verdict.kind != Verdict::Kind::kUnknown)
    return verdict.kind == Verdict::Kind::kWhenJobsEnd || verdict.kind == Verdict::Kind::kNeverFits;
  // A limit that nodes have used up is real now, even if muster cannot say for how long.
  return verdict.cause.kind == Cause::kAutoscalerLimit && verdict.disagreement.empty();
}

std::set<std::string> warning_subjects_of(const ExplainContext& subject) {
  const Job& job = subject.job();
  const Workload& workload = *job.plan->workload;
  std::set<std::string> names = {qualified_name_of(workload)};
  if (subject.dumped() != nullptr) names.insert(subject.dumped()->name);
  if (!workload.existing) return names;
  for (const PodId pod : job.attempt.pods) {
    if (pod == subject.pod().value_or(pod))
      names.insert(job.qualified_name_of(subject.world().cluster[pod]));
  }
  return names;
}

void warn_of_later_events(const RunState& world, Notes& notes) {
  for (const ScriptedEvent& event : world.scenario().events) {
    if (event.time <= world.now) continue;
    notes.warn(event.origin, "the verdict does not look ahead to this event or later ones");
    return;
  }
}

}  // namespace muster
