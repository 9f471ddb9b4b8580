#include "frameworks/batch_job/reader.hpp"

#include <algorithm>

#include "document/scalars.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"
#include "models/job/batch.hpp"

namespace muster {

// Every kind of pod loss that muster models sets the condition DisruptionTarget. The first rule on
// that condition decides.
LossAction reaction_to_disruption(const Value& policy) {
  for (const Value& rule : policy["rules"].list()) {
    const bool applies = std::ranges::any_of(rule["onPodConditions"].list(), [](const Value& each) {
      return each["type"].text == "DisruptionTarget" && lower_case(each["status"].text) != "false";
    });
    if (!applies) continue;
    if (rule["action"].text == "Ignore") return LossAction::kReplace;
    return rule["action"].text == "Count" ? LossAction::kFailAttempt : LossAction::kFailJob;
  }
  return LossAction::kFailAttempt;
}

KnownFields batch_spec_fields() {
  return {.keys = "spec",
          .scheduling =
              "activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode completions "
              "maxFailedIndexes parallelism podFailurePolicy scheduling successPolicy suspend",
          .others = "selector ttlSecondsAfterFinished",
          .parts = {pod_template_fields("template")},
          .foreign = {{"replicas", "did you mean \"parallelism\"?"}}};
}

JobObject read_batch_job(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  static const KnownFields fields = object_fields(batch_spec_fields());
  find_misspelt_keys(object, fields, notes);
  const Value& spec = object.require("spec");
  const int parallelism = std::max(1, replicas_in(spec, "parallelism", 1));
  if (spec["parallelism"].text == "0")
    notes.warn(spec["parallelism"].origin,
               "a pause by parallelism 0 is not modelled; it counts as 1");
  const bool by_index = spec.find("backoffLimitPerIndex") != nullptr;
  const Completions completions{.count = replicas_in(spec, "completions", parallelism),
                                .share_retries = !by_index};
  Role role = Role::of("worker", 1, read_traced_pod(spec.require("template"), "template", notes));
  BuiltJob build{.job_template = batch_template(std::move(role), completions, parallelism),
                 .policy = {.retries = kDefaultBackoffLimit, .retry_delay = 10 * kSecond}};
  build.job_template.roles.front().on_loss =
      PodLossPolicy::always(reaction_to_disruption(spec["podFailurePolicy"]));
  build.job_template.retry.growth = RetryRule::Growth::kDoubling;
  read_retries(spec, by_index ? "backoffLimitPerIndex" : "backoffLimit", build);
  read_deadline(spec, build);
  add_unmodelled(spec["scheduling"], build.unmodelled, notes);
  return {
      std::move(build), suspension_in(spec), {&spec["successPolicy"], &spec["maxFailedIndexes"]}};
}

}  // namespace muster
