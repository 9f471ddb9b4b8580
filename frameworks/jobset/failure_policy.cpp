#include "frameworks/jobset/failure_policy.hpp"

#include <algorithm>
#include <array>
#include <utility>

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
void read_job_deadline(const Value& policy, const Value& job, BuiltJob& build, Notes& notes) {
  const Value* given = job["template"]["spec"].find("activeDeadlineSeconds");
  if (given == nullptr) return;
  const Millis deadline = as_seconds(*given);
  if (build.policy.retries.value_or(0) == 0 ||
      action_on_failed_job(policy, job["name"].text, "DeadlineExceeded", notes) ==
          JobSetAction::kFail) {
    build.policy.timeout = std::min(build.policy.timeout.value_or(kNever), deadline);
  } else {
    Millis& timeout = build.job_template.retry.attempt_timeout;
    timeout = std::min(timeout, deadline);
  }
}

bool restarts_in_place(const Value& policy) {
  return policy["restartStrategy"].text == "InPlaceRestart";
}

}  // namespace

void read_jobset_restarts(const Value& spec, BuiltJob& build, Notes& notes) {
  const Value& policy = spec["failurePolicy"];
  build.policy.retries = 0;
  build.job_template.retry.keeps_admission = true;
  read_retries(policy, "maxRestarts", build);
  if (restarts_in_place(policy))
    build.job_template.loss_limit.most = std::exchange(build.policy.retries, 0).value_or(0);
  read_deadline(spec, build);
  for (const Value& job : spec["replicatedJobs"].list())
    read_job_deadline(policy, job, build, notes);
}

void read_jobset_losses(const Value& spec, const Value& job, int pods_in_job, Role& role,
                        Notes& notes) {
  const Value& policy = spec["failurePolicy"];
  const Value& job_spec = job["template"]["spec"];
  const LossAction own = reaction_to_disruption(job_spec["podFailurePolicy"]);
  role.on_loss = PodLossPolicy::always(LossAction::kRestart);
  if (own == LossAction::kReplace || restarts_in_place(policy)) return;
  const bool by_rule = own == LossAction::kFailJob;
  const bool by_index = job_spec.find("backoffLimitPerIndex") != nullptr;
  const std::string spent = by_index ? "FailedIndexes" : "BackoffLimitExceeded";
  const JobSetAction action =
      action_on_failed_job(policy, job["name"].text, by_rule ? "PodFailurePolicy" : spent, notes);
  LossBudget budget{
      .pods_in_part = by_index ? 1 : pods_in_job,
      .most = kDefaultBackoffLimit,
      .when_spent = action == JobSetAction::kFail ? LossAction::kFailJob : LossAction::kFailAttempt,
      .retry_is_free = action == JobSetAction::kRestartUncounted};
  read_if_given(job_spec, by_index ? "backoffLimitPerIndex" : "backoffLimit", budget.most,
                integer_in(0));
  if (by_rule) budget.most = 0;
  if (budget.most == 0 && !budget.retry_is_free) {
    role.on_loss = PodLossPolicy::always(budget.when_spent);
  } else {
    role.loss_budget = budget;
  }
}

}  // namespace muster
