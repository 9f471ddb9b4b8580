#include "frameworks/volcano_job/framework.hpp"

#include "base/text.hpp"
#include "frameworks/volcano_job/reader.hpp"
#include "import/history/pod_record.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

// A batch Job has the same kind, so the pod's name decides: Volcano's are JOB-TASK-INDEX, and
// Kubernetes' are JOB-XXXXX or JOB-INDEX-XXXXX.
bool is_of_volcano_job(const PodRecord& pod) {
  if (pod.owner_kind != "Job" || !pod.name.starts_with(pod.owner_name + "-")) return false;
  const auto parts = split(std::string_view(pod.name).substr(pod.owner_name.size() + 1), '-');
  return parts.size() > 1 && parse_integer(parts.back()) && !parse_integer(parts.front());
}

std::string volcano_job_phase(const Value& status) {
  return status["state"].is_map() ? status["state"]["phase"].text : "";
}

bool has_phase_conditions(const Value& status) {
  return status["state"].is_map() && !status["conditions"].list().empty();
}

// A finished job without conditions shows only when it ended, so it is taken to have started at
// once.
void infer_times_from_state(const Value& status, JobTimes& times) {
  const std::string phase = volcano_job_phase(status);
  if (has_phase_conditions(status) || (phase != "Completed" && phase != "Failed")) return;
  times.started = times.created;
  times.ended = time_in(status["state"], "lastTransitionTime");
}

FieldRules volcano_job_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead, "dependsOn maxRetry minSuccess partitionPolicy policies"},
      {&scopes::kFieldEntries, "tasks"}};
  rules.copying = {
      .whole = "dependsOn maxRetry minAvailable networkTopology partitionPolicy policies",
      .searched = "tasks"};
  return rules;
}

FrameworkFormats volcano_job_input_rules() {
  return {.job_kinds = {{"batch.volcano.sh", "Job", read_volcano_job}}, .job_title = "Volcano Job"};
}

PodRecognitionRules volcano_job_pod_rules() { return {.is_owned_by_gang = is_of_volcano_job}; }

JobStatusRules volcano_job_status_rules() {
  return {.phase = volcano_job_phase,
          .lists_every_phase = has_phase_conditions,
          .infer_times = infer_times_from_state};
}

}  // namespace

const Framework& volcano_job_framework() {
  static const Framework framework(volcano_job_input_rules(), volcano_job_field_rules(),
                                   volcano_job_pod_rules(), volcano_job_status_rules(),
                                   InitRules{});
  return framework;
}

}  // namespace muster
