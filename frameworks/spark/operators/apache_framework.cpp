#include "frameworks/spark/operators/apache_framework.hpp"

#include "frameworks/spark/operators/apache_reader.hpp"
#include "frameworks/spark/operators/cluster_reader.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/dumps/objects.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

constexpr std::string_view kApacheGroup = "spark.apache.org";

constexpr std::string_view kApacheSettings =
    "deploymentMode driverStartTimeoutMillis executorStartTimeoutMillis initExecutors initWorkers "
    "maxExecutors maxRestartAttempts maxRestartOnFailure maxWorkers minExecutors minWorkers "
    "restartBackoffMillis restartBackoffMillisForFailure restartCounterResetMillis";
constexpr std::string_view kApacheSections =
    "applicationTimeoutConfig applicationTolerations clusterTolerations driverSpec executorSpec "
    "instanceConfig masterSpec podTemplateSpec restartConfig runtimeVersions statefulSetSpec "
    "workerSpec";

FieldRules apache_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {{&scopes::kRead, kApacheSettings},
                               {&scopes::kRead, "currentStateSummary"},
                               {&scopes::kFields, kApacheSections},
                               {&scopes::kFields, "currentState"},
                               {&scopes::kFieldEntries, "stateTransitionHistory"}};
  rules.copying = {.whole = kApacheSettings,
                   .searched = kApacheSections,
                   .omitted_if_empty = kApacheSections,
                   .redacted = "jars pyFiles sparkRFiles"};
  return rules;
}

// After any other state, the operator may still restart the application.
std::string apache_phase(const Value& status) {
  const std::string& state = status["currentState"]["currentStateSummary"].text;
  return is_among(state, "ResourceReleased TerminatedWithoutReleaseResources") ? "terminated"
                                                                               : state;
}

std::optional<std::pair<std::string, std::string>> failure_to_create_driver(const Value& status) {
  if (apache_phase(status) != "SchedulingFailure") return std::nullopt;
  return std::pair(apache_phase(status), status["currentState"]["message"].text);
}

// The times are those of the last attempt. The history is a map, so its order says nothing.
void infer_apache_times(const Value& status, JobTimes& times) {
  const auto history = status["stateTransitionHistory"].map();
  const auto entered = [](const Value& state, std::string_view names) {
    return is_among(state["currentStateSummary"].text, names) ? time_in(state, "lastTransitionTime")
                                                              : std::nullopt;
  };
  std::optional<Millis> requested;
  for (const Value& state : history)
    requested = std::max(requested, entered(state, "DriverRequested"));
  const auto first = [&](std::string_view names) {
    std::optional<Millis> earliest;
    for (const Value& state : history) {
      const auto time = entered(state, names);
      if (time && time >= requested && (!earliest || time < earliest)) earliest = time;
    }
    return earliest;
  };
  const auto started = first("DriverStarted DriverReady Running*");
  if (!started) return;
  times.started = started;
  times.shows_wait = true;
  times.ended = first("Succeeded Failed DriverEvicted *TimedOut ResourceReleased Terminated*");
}

FrameworkFormats apache_input_rules() {
  return {.job_kinds = {{.group = kApacheGroup,
                         .kind = "SparkApplication",
                         .read = read_apache_application,
                         .needs_group = true},
                        {.group = kApacheGroup,
                         .kind = "SparkCluster",
                         .read = read_spark_cluster,
                         .is_cluster = true}}};
}

// A SparkCluster's pods belong to the StatefulSets NAME-master and NAME-worker.
std::string spark_cluster_behind(const Value& owner) {
  const std::string& name = owner["name"].text;
  const bool matches = owner["kind"].text == "StatefulSet" && is_among(name, "*-master *-worker");
  return matches ? name.substr(0, name.rfind('-')) : "";
}

bool is_spark_cluster_pod(const Value& pod) {
  return has_service_owner(pod) &&
         pod["metadata"]["labels"].find("spark.operator/spark-cluster-name") != nullptr;
}

PodRecognitionRules apache_pod_rules() {
  return {.job_object_label = "spark.operator/spark-app-name",
          .job_behind_owner = spark_cluster_behind,
          .is_job_pod = is_spark_cluster_pod};
}

}  // namespace

const Framework& apache_operator_framework() {
  static const Framework framework(apache_input_rules(), apache_field_rules(), apache_pod_rules(),
                                   JobStatusRules{.phase = apache_phase,
                                                  .infer_times = infer_apache_times,
                                                  .submission_failure = failure_to_create_driver},
                                   InitRules{});
  return framework;
}

}  // namespace muster
