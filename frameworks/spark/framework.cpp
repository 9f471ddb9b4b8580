#include "frameworks/spark/framework.hpp"

#include "frameworks/spark/history/log_files.hpp"
#include "frameworks/spark/history/replay_reader.hpp"
#include "frameworks/spark/init.hpp"
#include "frameworks/spark/keys.hpp"
#include "frameworks/spark/operators/application_reader.hpp"
#include "frameworks/spark/reader.hpp"
#include "frameworks/spark/redaction.hpp"
#include "import/dumps/objects.hpp"
#include "import/history/pod_record.hpp"

namespace muster {
namespace {

constexpr std::string_view kSparkRoleLabel = "spark-role";

bool is_spark_pod(const Value& pod) {
  return !has_service_owner(pod) && pod["metadata"]["labels"].find(kSparkRoleLabel) != nullptr;
}

bool is_spark_driver(const PodRecord& pod) {
  return pod.owner_kind == "SparkApplication" || tag_of(pod, {kSparkRoleLabel}) == kSparkDriver;
}

std::string application_phase(const Value& status) {
  return status["applicationState"]["state"].text;
}

std::optional<std::pair<std::string, std::string>> failure_of_spark_submit(const Value& status) {
  if (application_phase(status) != "SUBMISSION_FAILED") return std::nullopt;
  return std::pair(application_phase(status), status["applicationState"]["errorMessage"].text);
}

bool is_spark_application(const Value& job) { return job["kind"].text == "SparkApplication"; }

FrameworkFormats spark_input_rules() {
  return {.workload_kinds = {{"spark", read_spark}},
          .job_kinds = {{"sparkoperator.k8s.io", "SparkApplication", read_spark_application}},
          .job_title = "SparkApplication",
          .log_formats = {{.name = kSparkEventsFormat,
                           .title = "Spark event logs",
                           .marker = "\"SparkListenerLogStart\"",
                           .read = read_spark_events,
                           .read_records = read_logged_jobs,
                           .is_log = looks_like_event_log,
                           .is_log_folder = holds_only_event_logs}},
          .check_rules = {{kIgnoredKeyRule, "Released Spark ignores a key."}},
          .schedule = scheduled_application_kind(),
          .operators = {{.name = "spark-operator",
                         .own_flags = "default-batch-scheduler",
                         .common_flags = "controller-threads enable-batch-scheduler",
                         .namespace_flags = "namespace namespaces",
                         .runs = is_spark_application}}};
}

PodRecognitionRules spark_pod_rules() {
  return {.role_label = kSparkRoleLabel,
          .job_object_label = "sparkoperator.k8s.io/app-name",
          .job_name_label = "spark-app-name",
          .recurring_name_label = "sparkoperator.k8s.io/scheduled-app-name",
          .application_id_label = "spark-app-selector",
          .driver_role = kSparkDriver,
          .executor_role = kSparkExecutor,
          .job_scheduling_keys = {"spark-app-selector"},
          .is_job_pod = is_spark_pod,
          .is_driver = is_spark_driver};
}

JobStatusRules spark_status_rules() {
  return {.phase = application_phase,
          .start_field = "lastSubmissionAttemptTime",
          .end_field = "terminationTime",
          .application_id_field = "sparkApplicationId",
          .submission_failure = failure_of_spark_submit};
}

}  // namespace

const Framework& spark_framework() {
  static const Framework framework(spark_input_rules(), spark_field_rules(), spark_pod_rules(),
                                   spark_status_rules(), spark_init_rules());
  return framework;
}

}  // namespace muster
