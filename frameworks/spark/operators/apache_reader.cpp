#include "frameworks/spark/operators/apache_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "base/maps.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "frameworks/spark/keys.hpp"
#include "frameworks/spark/operators/known_fields.hpp"
#include "frameworks/spark/operators/release.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

enum class RestartsOn : std::uint8_t { kNothing, kFailedStart, kFailure, kEveryEnd };

constexpr auto kApacheRestartPolicies = std::to_array<std::pair<std::string_view, RestartsOn>>(
    {{"Always", RestartsOn::kEveryEnd},
     {"Never", RestartsOn::kNothing},
     {"OnFailure", RestartsOn::kFailure},
     {"OnInfrastructureFailure", RestartsOn::kFailedStart}});

constexpr int kUsualRestarts = 3;
constexpr Millis kUsualRestartBackoff = 30 * kSecond;
constexpr Millis kUsualStartTimeout = 5 * kMinute;

// The operator writes a negative number for "never".
Millis as_milliseconds(const Value& value) {
  if (trimmed(as_text(value)).starts_with('-')) return 0;
  return static_cast<Millis>(std::min(as_number(value), static_cast<double>(kLongestDuration)));
}

// The first of these fields that is set names the main file.
SparkType type_by_main_file(const Value& spec) {
  if (!as_text(spec["jars"]).empty()) return SparkType::kJava;
  if (!as_text(spec["pyFiles"]).empty()) return SparkType::kPython;
  return as_text(spec["sparkRFiles"]).empty() ? SparkType::kJava : SparkType::kR;
}

// The two operators' objects have one kind, so a manifest of one is easily given the other's group.
void refuse_kubeflow_fields(const Value& spec) {
  for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
    if (const Value* field = spec.find(role)) {
      field->refuse("but Apache's operator has no such field",
                    fmt::format("use sparkConf and {}Spec, or the apiVersion "
                                "sparkoperator.k8s.io/v1beta2",
                                role));
    }
  }
}

SparkJob read_apache_job(const Value& spec, const JobContext& context) {
  SparkJob job{.conf = SparkConf(spec.origin),
               .type = type_by_main_file(spec),
               .version = as_spark_version(spec["runtimeVersions"]["sparkVersion"]),
               .behaviour = context.behaviour};
  job.conf.override_with(as_spark_conf(spec["sparkConf"]));
  for (const std::size_t index : {0, 1}) {
    const Value& role = spec[index == 0 ? "driverSpec" : "executorSpec"];
    role.allow_only({"podTemplateSpec"});
    if (const Value* given = role.find("podTemplateSpec"))
      job.templates[index] = read_traced_pod(*given, role.key, context.notes);
  }
  return job;
}

void read_restart_config(const Value& config, BuiltJob& build, Notes& notes) {
  const Value* policy = config.find("restartPolicy");
  const RestartsOn restarts =
      policy != nullptr ? as_choice(*policy, kApacheRestartPolicies) : RestartsOn::kNothing;
  if (restarts == RestartsOn::kNothing) return;
  // To the operator, the loss of a running driver is no failure of the infrastructure.
  if (restarts == RestartsOn::kFailedStart)
    build.job_template.roles.front().on_loss = PodLossPolicy::always(LossAction::kFailJob);
  double most = kUsualRestarts;
  read_if_given(config, "maxRestartAttempts", most, as_number);
  if (const Value* failures = config.find("maxRestartOnFailure"))
    most = std::min(most, as_number(*failures));
  build.policy.retries = static_cast<int>(std::min<double>(most, limits::kRetries));
  build.retries_given = {"restartConfig", config.origin};
  build.policy.retry_delay = kUsualRestartBackoff;
  for (const char* key : {"restartBackoffMillis", "restartBackoffMillisForFailure"})
    read_if_given(config, key, build.policy.retry_delay, as_milliseconds);
  if (const Value& reset = config["restartCounterResetMillis"];
      reset.is_scalar() && !reset.text.starts_with('-'))
    notes.warn(reset.origin, reset.key + " is not modelled, so every restart counts");
  if (restarts == RestartsOn::kEveryEnd) {
    notes.warn(policy->origin,
               "under restartPolicy Always, the reruns after a success are not modelled");
  }
}

// These counts only decide whether the operator calls the application healthy.
void check_instance_config(const Value& config, const SparkConf& conf, BuiltJob& build) {
  const JobTemplate& job_template = build.job_template;
  const int reached = job_template.roles.size() > 1 ? job_template.full_size() : 0;
  const bool is_dynamic = conf.flag("spark.dynamicAllocation.enabled").value_or(false);
  if (is_dynamic && !conf.has("spark.dynamicAllocation.maxExecutors")) return;
  for (const char* key : {"initExecutors", "minExecutors", "maxExecutors"}) {
    if (replicas_in(config, key, 0) <= reached) continue;
    build.misconfigurations.push_back(
        {std::string(kIgnoredKeyRule), config[key].origin,
         fmt::format("instanceConfig.{} asks for no executors, and sparkConf gives only {}", key,
                     reached),
         fmt::format("set {} in sparkConf", is_dynamic ? "spark.dynamicAllocation.maxExecutors"
                                                       : "spark.executor.instances")});
    return;
  }
}

StartTimeouts read_start_timeouts(const Value& tolerations, Notes& notes) {
  const Value& config = tolerations["applicationTimeoutConfig"];
  const auto read = [&](const char* key, std::string_view who) {
    if (const Value* given = config.find(key)) {
      const Millis timeout = as_milliseconds(*given);
      return timeout > 0 ? timeout : kNever;
    }
    notes.assume(fmt::format("Apache's operator fails an attempt if {} not run within {} ({}).",
                             who, format_duration(kUsualStartTimeout), key));
    return kUsualStartTimeout;
  };
  StartTimeouts timeouts{
      .first_pod = read("driverStartTimeoutMillis", "its driver does"),
      .workers_needed = replicas_in(tolerations["instanceConfig"], "initExecutors", 0)};
  if (timeouts.workers_needed > 0)
    timeouts.workers = read("executorStartTimeoutMillis", "its initExecutors do");
  return timeouts;
}

}  // namespace

JobObject read_apache_application(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, apache_application_fields(), notes);
  const Value& spec = object.require("spec");
  const Value& tolerations = spec["applicationTolerations"];
  refuse_kubeflow_fields(spec);
  if (const Value* mode = spec.find("deploymentMode");
      mode != nullptr && mode->text != "ClusterMode")
    mode->refuse("which Apache's operator does not run", "use ClusterMode");

  SparkJob job = read_apache_job(spec, context);
  const std::vector<Misconfiguration> too_new = fit_conf_to_release(job);
  job.has_operator = true;
  BuiltJob build = build_spark(job, spark_files(context.on_read, notes), notes);
  append_to(build.misconfigurations, too_new);
  read_restart_config(tolerations["restartConfig"], build, notes);
  check_instance_config(tolerations["instanceConfig"], job.conf, build);
  build.job_template.start_timeouts = read_start_timeouts(tolerations, notes);
  return {std::move(build)};
}

}  // namespace muster
