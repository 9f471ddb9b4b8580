#include "frameworks/spark/operators/application_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "frameworks/spark/operators/application.hpp"
#include "frameworks/spark/operators/known_fields.hpp"
#include "frameworks/spark/operators/release.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

using FieldKeys = std::initializer_list<std::pair<std::string_view, std::string_view>>;

constexpr auto kApplicationTypes =
    std::to_array<std::pair<std::string_view, SparkType>>({{"Java", SparkType::kJava},
                                                           {"Python", SparkType::kPython},
                                                           {"R", SparkType::kR},
                                                           {"Scala", SparkType::kJava}});

// The API server takes 1.0 for the integer 1, and so the operator passes 1 to Spark.
std::string as_field_text(const Value& value) {
  const bool is_integer = is_among(value.key, "cores instances *Executors shuffleTrackingTimeout");
  const auto number = is_integer ? parse_number(as_text(value)) : std::nullopt;
  return number && *number == std::floor(*number) ? fmt::format("{:.0f}", *number) : as_text(value);
}

// In a key, {} stands for the name of `map`.
void copy_fields(const Value& map, FieldKeys keys, SparkConf& fields) {
  for (const auto& [field, key] : keys) {
    if (const Value* value = map.find(field))
      fields.set(fmt::format(fmt::runtime(key), map.key), as_field_text(*value), value->origin);
  }
}

SparkConf read_typed_fields(const Value& spec) {
  SparkConf fields(spec.origin);
  copy_fields(spec, {{"memoryOverheadFactor", "spark.kubernetes.memoryOverheadFactor"}}, fields);
  for (const Value& entry : spec["nodeSelector"].map())
    fields.set("spark.kubernetes.node.selector." + entry.key, as_text(entry), entry.origin);
  for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
    copy_fields(spec[role],
                {{"cores", "spark.{}.cores"},
                 {"coreRequest", "spark.kubernetes.{}.request.cores"},
                 {"coreLimit", "spark.kubernetes.{}.limit.cores"},
                 {"memory", "spark.{}.memory"},
                 {"memoryOverhead", "spark.{}.memoryOverhead"},
                 {"instances", "spark.{}.instances"}},
                fields);
  }
  const Value& dynamic = spec["dynamicAllocation"];
  if (dynamic.find("enabled") == nullptr || !as_flag(dynamic["enabled"])) return fields;
  fields.set("spark.dynamicAllocation.enabled", "true", dynamic.origin);
  copy_fields(dynamic,
              {{"initialExecutors", "spark.{}.initialExecutors"},
               {"minExecutors", "spark.{}.minExecutors"},
               {"maxExecutors", "spark.{}.maxExecutors"},
               {"shuffleTrackingEnabled", "spark.{}.shuffleTracking.enabled"},
               {"shuffleTrackingTimeout", "spark.{}.shuffleTracking.timeout"}},
              fields);
  return fields;
}

SparkApplication::Patch read_patch(const Value& role, Notes& notes) {
  Value spec =
      role.only({"tolerations", "nodeSelector", "affinity", "schedulerName", "priorityClassName",
                 "initContainers", "sidecars", "terminationGracePeriodSeconds", "hostNetwork"});
  for (Value& entry : spec.items) {
    if (entry.key == "sidecars") entry.key = "containers";
  }
  SparkApplication::Patch patch{.pod = read_traced_pod(spec, role.key, notes),
                                .origin = role.origin};
  patch.pod.pod.labels = as_labels(role["labels"]);
  patch.pod.pod.annotations = as_labels(role["annotations"]);
  patch.ports = as_container_ports(role["ports"]);
  read_if_given(role, "terminationGracePeriodSeconds", patch.grace_period, as_seconds);
  if (const Value* gpu = role.find("gpu"))
    patch.limits[as_name(gpu->require("name"))] = as_quantity(gpu->require("quantity"));
  if (const Value* limit = role.find("memoryLimit")) {
    // The limit is written as a JVM size, or else as a quantity.
    SparkConf size(limit->origin);
    size.set(limit->key, as_text(*limit), limit->origin);
    patch.limits[std::string(kMemoryName)] =
        limit->text.ends_with('i') ? as_quantity(*limit)
                                   : Quantity::whole(size.bytes(limit->key, 1).value_or(0));
  }
  return patch;
}

// The operator gives a pod only the volumes that its role mounts.
std::vector<VolumeClaim> claims_mounted_by(const Value& role, Value volumes) {
  std::erase_if(volumes.items, [&](const Value& volume) {
    return std::ranges::none_of(role["volumeMounts"].list(), [&](const Value& mount) {
      return mount["name"].text == volume["name"].text;
    });
  });
  return volume_claims_in(volumes);
}

void read_restart_policy(const Value& policy, BuiltJob& build, Notes& notes) {
  const std::string type = as_text(policy["type"]);
  if (type.empty() || type == "Never") return;
  build.job_template.retry.growth = RetryRule::Growth::kLinear;
  build.policy.retry_delay = 5 * kSecond;
  read_if_given(policy, "onFailureRetryInterval", build.policy.retry_delay, as_seconds);
  if (type == "OnFailure") {
    read_retries(policy, "onFailureRetries", build);
    return;
  }
  if (type != "Always")
    policy["type"].refuse("which is not known", "use Never, OnFailure or Always");
  build.policy.retries = limits::kRetries;
  notes.warn(policy.origin,
             "under restartPolicy Always, the reruns after a success are not modelled");
}

// The setting that names the application's batch scheduler, or a null.
const Value& batch_scheduler_of(const Value& spec, const JobContext& context) {
  static const Value none;
  const Value& own = spec["batchScheduler"];
  if (context.operator_flags == nullptr) return own;
  const OperatorFlags& flags = *context.operator_flags;
  if (flags["enable-batch-scheduler"].text == "true")
    return as_text(own).empty() ? flags["default-batch-scheduler"] : own;
  if (!as_text(own).empty())
    context.notes.warn(
        own.origin, "batchScheduler does nothing, as the operator lacks --enable-batch-scheduler");
  return none;
}

// The `template` is the spec of each application, which also gets the schedule's labels.
Value scheduled_application(const Value& schedule) {
  Value application = schedule.only({"metadata"});
  for (Value& metadata : application.items) metadata = metadata.only({"labels"});
  application.items.emplace_back(schedule.require("spec").require("template")).key = "spec";
  return application;
}

// The operator has no default for the policy, and under none of its three it starts no run while
// an earlier application exists.
void warn_of_missing_concurrency_policy(const Value& spec, Notes& notes) {
  if (!as_text(spec["concurrencyPolicy"]).empty()) return;
  notes.warn(spec["schedule"].origin,
             "without a concurrencyPolicy, the operator's release 2.5 starts only the first run; "
             "set it to Allow, which muster assumes");
}

}  // namespace

ScheduleKind scheduled_application_kind() {
  return {"sparkoperator.k8s.io", "ScheduledSparkApplication", "SparkApplication",
          scheduled_application, warn_of_missing_concurrency_policy};
}

JobObject read_spark_application(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, kubeflow_application_fields(), notes);
  const Value& spec = object.require("spec");
  const Value& options = spec["batchSchedulerOptions"];
  for (const char* key : {"driverSpec", "executorSpec"}) {
    if (const Value* field = spec.find(key))
      field->refuse("but only Apache's operator has that field",
                    "use apiVersion spark.apache.org/v1");
  }
  const Value& scheduler = batch_scheduler_of(spec, context);
  SparkApplication application{
      .job = {.conf = SparkConf(spec.origin), .behaviour = context.behaviour},
      .fields = read_typed_fields(spec),
      .name = as_text(object["metadata"]["name"]),
      .batch_scheduler = as_text(scheduler),
      .batch_origin = scheduler.origin,
      .group_priority_class = as_text(options["priorityClassName"])};
  application.job.conf.override_with(as_spark_conf(spec["sparkConf"]));
  if (const Value* type = spec.find("type"))
    application.job.type = as_choice(*type, kApplicationTypes);
  application.job.version = as_spark_version(spec["sparkVersion"]);
  read_if_given(options, "queue", application.queue, as_name);
  if (const Value* minimum = options.find("resources"))
    application.group_resources = read_resources(*minimum, notes);
  for (const std::size_t index : {0, 1}) {
    const Value& role = spec[index == 0 ? kSparkDriver : kSparkExecutor];
    if (!role["nodeSelector"].items.empty() && !spec["nodeSelector"].items.empty())
      role["nodeSelector"].refuse("but the operator refuses it beside spec.nodeSelector",
                                  "keep one of them");
    application.patches[index] = read_patch(role, notes);
    application.patches[index].pod.pod.volume_claims = claims_mounted_by(role, spec["volumes"]);
    if (const Value* given = role.find("template"))
      application.job.templates[index] = read_traced_pod(*given, role.key + ".template", notes);
  }
  if (!options.items.empty() && application.batch_scheduler.empty())
    notes.warn(options.origin, "batchSchedulerOptions does nothing without batchScheduler");
  if (spec["mode"].is_scalar() && spec["mode"].text != "cluster")
    warn_not_modelled(spec["mode"], notes);

  BuiltJob build =
      build_spark_application(std::move(application), spark_files(context.on_read, notes), notes);
  read_restart_policy(spec["restartPolicy"], build, notes);
  read_deadline(spec, build);
  return {std::move(build), suspension_in(spec)};
}

}  // namespace muster
