#include "frameworks/jobset/failure_policy.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "frameworks/batch_job/reader.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

enum class JobSetAction : std::uint8_t { kFail, kRestart, kRestartUncounted };

// A Job that restarts by itself takes the work of the others back with it.
constexpr auto kJobSetActions = std::to_array<std::pair<std::string_view, JobSetAction>>({
    {"FailJobSet", JobSetAction::kFail},
    {"RestartJob", JobSetAction::kRestart},
    {"RestartJobAndIgnoreMaxRestarts", JobSetAction::kRestartUncounted},
    {"RestartJobSet", JobSetAction::kRestart},
    {"RestartJobSetAndIgnoreMaxRestarts", JobSetAction::kRestartUncounted},
});

// The first rule that applies decides.
JobSetAction action_on_failed_job(const Value& policy, const std::string& job,
                                  const std::string& reason, Notes& notes) {
  const auto allows = [](const Value& list, const std::string& name) {
    return list.list().empty() || std::ranges::count(list.list(), name, &Value::text) > 0;
  };
  for (const Value& rule : policy["rules"].list()) {
    if (!allows(rule["targetReplicatedJobs"], job) || !allows(rule["onJobFailureReasons"], reason))
      continue;
    const Value& patterns = rule["onJobFailureMessagePatterns"];
    if (patterns.list().empty()) return as_choice(rule.require("action"), kJobSetActions);
    warn_not_modelled(patterns, notes);
  }
  return JobSetAction::kRestart;
}

// A Job that passes its deadline fails, and the JobSet then restarts if it may.
void read_job_deadlines(const Value& spec, BuiltJob& build) {
  Millis first = kNever;
  for (const Value& job : spec["replicatedJobs"].list()) {
    if (const Value* deadline = job["template"]["spec"].find("activeDeadlineSeconds"))
      first = std::min(first, as_seconds(*deadline));
  }
  if (first == kNever) return;
  if (build.policy.retries.value_or(0) == 0) {
    build.policy.timeout = first;
  } else {
    build.job_template.retry.attempt_timeout = first;
  }
}

}  // namespace

std::vector<LossAction> read_jobset_failures(const Value& spec, BuiltJob& build, Notes& notes) {
  const Value& policy = spec["failurePolicy"];
  build.policy.retries = 0;
  read_retries(policy, "maxRestarts", build);
  std::vector<LossAction> on_loss;
  std::set<JobSetAction> actions;
  for (const Value& job : spec["replicatedJobs"].list()) {
    const Value& job_spec = job["template"]["spec"];
    const LossAction own = reaction_to_disruption(job_spec["podFailurePolicy"]);
    if (own == LossAction::kReplace) {
      on_loss.push_back(own);
      continue;
    }
    const bool by_rule = own == LossAction::kFailJob;
    const bool by_index = job_spec.find("backoffLimitPerIndex") != nullptr;
    const std::string spent = by_index ? "FailedIndexes" : "BackoffLimitExceeded";
    const JobSetAction action =
        action_on_failed_job(policy, job["name"].text, by_rule ? "PodFailurePolicy" : spent, notes);
    actions.insert(action);
    int survived = kDefaultBackoffLimit;
    read_if_given(job_spec, by_index ? "backoffLimitPerIndex" : "backoffLimit", survived,
                  integer_in(0));
    if (by_rule || survived == 0) {
      const bool is_fatal = action == JobSetAction::kFail;
      on_loss.push_back(is_fatal ? LossAction::kFailJob : LossAction::kFailAttempt);
      continue;
    }
    on_loss.push_back(LossAction::kRestart);
    build.job_template.loss_limit.most = std::min(build.job_template.loss_limit.most, survived);
  }
  if (actions == std::set{JobSetAction::kFail}) build.policy.retries = 0;
  if (actions.contains(JobSetAction::kRestartUncounted)) {
    if (actions.contains(JobSetAction::kRestart)) {
      notes.warn(policy.origin,
                 "that only some restarts count against maxRestarts is not modelled; all do");
    } else {
      build.policy.retries = limits::kRetries;
    }
  }
  read_job_deadlines(spec, build);
  return on_loss;
}

}  // namespace muster
