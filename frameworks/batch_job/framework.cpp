#include "frameworks/batch_job/framework.hpp"

#include <algorithm>

#include "frameworks/batch_job/reader.hpp"
#include "import/init/observed_job.hpp"
#include "import/redaction/field_scopes.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

void count_sequential_pods(const Value& object, init::ObservedJob& observed) {
  const int at_once = std::max(1, replicas_in(object["spec"], "parallelism", 1));
  const int completions = replicas_in(object["spec"], "completions", 1);
  observed.sequential_pods = std::max(1, (completions + at_once - 1) / at_once);
}

FieldRules batch_job_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead,
       "backoffLimit backoffLimitPerIndex completions maxFailedIndexes parallelism "
       "podFailurePolicy successPolicy"},
      {&scopes::kFields, "jobTemplate"}};
  rules.copying = {
      .whole = "backoffLimit backoffLimitPerIndex completions parallelism podFailurePolicy"};
  return rules;
}

Value job_of_cron_job(const Value& cron_job) {
  return cron_job.require("spec").require("jobTemplate");
}

FrameworkFormats batch_job_input_rules() {
  return {.job_kinds = {{"batch", "Job", read_batch_job}},
          .job_title = "batch Job",
          .schedule = ScheduleKind{"batch", "CronJob", "Job", job_of_cron_job}};
}

InitRules batch_job_init_rules() { return {.observe = count_sequential_pods}; }

}  // namespace

const Framework& batch_job_framework() {
  static const Framework framework(batch_job_input_rules(), batch_job_field_rules(),
                                   PodRecognitionRules{}, JobStatusRules{}, batch_job_init_rules());
  return framework;
}

}  // namespace muster
