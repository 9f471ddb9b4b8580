#include "frameworks/flyte/task_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.hpp"
#include "document/files.hpp"
#include "document/scalars.hpp"
#include "frameworks/flyte/platform_reader.hpp"
#include "frameworks/flyte/task_fields.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/kinds.hpp"

namespace muster {
namespace {

constexpr auto kPlainTypes = std::to_array<std::string_view>(
    {"container", "container_array", "python-task", "raw-container", "sidecar"});

// Nothing for a type that creates no pods, or none that muster knows.
std::optional<std::string> plugin_of(const std::string& type) {
  if (std::ranges::count(kPlainTypes, type) > 0) return "python";
  return flyte_roles().contains(type) ? std::optional(type) : std::nullopt;
}

std::string as_task_type(const Value& value) {
  const auto plugin = plugin_of(lower_case(as_text(value)));
  if (!plugin) value.refuse("which is not known", suggestion(value.text, keys_of(flyte_roles())));
  return *plugin;
}

// Flyte counts a bare number as seconds, and 0 as none.
std::optional<Millis> as_task_timeout(const Value& value) {
  const Millis timeout = parse_integer(as_text(value)) ? as_seconds(value) : as_duration(value);
  return timeout > 0 ? std::optional(timeout) : std::nullopt;
}

FlyteTask::Accelerator as_accelerator(const Value& value) {
  if (value.is_scalar()) return {.device = as_name(value), .origin = value.origin};
  value.allow_only({"device", "partitionSize", "unpartitioned", "deviceClass"});
  FlyteTask::Accelerator accelerator{as_text(value["device"]), as_text(value["partitionSize"]),
                                     false, value.origin};
  read_if_given(value, "unpartitioned", accelerator.unpartitioned, as_flag);
  return accelerator;
}

FlyteTask::Map as_map_task(const Value& value) {
  value.allow_only({"size", "concurrency", "minSuccesses", "minSuccessRatio"});
  const int size = as_integer(value.require("size"), 1, limits::kPodsPerJob);
  int needed = size;
  if (const Value* ratio = value.find("minSuccessRatio")) {
    if (as_number(*ratio) > 1) ratio->refuse("which is above 1", "use a ratio such as 0.9");
    needed = static_cast<int>(std::ceil(as_number(*ratio) * size));
  }
  read_if_given(value, "minSuccesses", needed, integer_in(0, size));
  return {{.count = size, .may_fail = size - needed}, replicas_in(value, "concurrency", 0)};
}

// What a task's decorator and a node's with_overrides both take.
void read_arguments(const Value& value, FlyteTask& task, Notes& notes) {
  read_if_given(value, "interruptible", task.interruptible, as_flag);
  if (const Value* retries = value.find("retries")) {
    task.retries = as_integer(*retries, 0, limits::kRetries);
    task.retries_origin = retries->origin;
  }
  read_if_given(value, "timeout", task.timeout, as_task_timeout);
  read_if_given(value, "accelerator", task.accelerator, as_accelerator);
  if (const Value* pod = value.find("podTemplate")) {
    task.pod = read_flyte_pod(*pod, notes);
    if (task.pod->primary_container.empty()) task.pod->primary_container = "primary";
  }
}

// The per-role templates that were proposed for Flyte were arguments of the decorator, so they are
// accepted both there and in the task's configuration.
Value config_of(const Value& flyte) {
  Value config = flyte["taskConfig"];
  static_cast<void>(config.map());
  config.kind = Value::Kind::kMap;
  for (const Value& entry : flyte.map()) {
    if (entry.key.starts_with("driverPod") || entry.key.starts_with("executorPod"))
      config.items.push_back(entry);
  }
  if (!config.origin.source) config.origin = flyte.origin;
  config.key = "task_config";
  return config;
}

FlyteTask read_short_form(const Value& flyte, const Workload& base, WorkloadContext& context) {
  FlyteTask task{.origin = flyte.origin,
                 .name_space = base.name_space,
                 .resources = flyte_resources_in(flyte, "the task's resources", context.notes()),
                 .pod_template_name = as_text(flyte["podTemplateName"])};
  read_if_given(flyte, "type", task.type, as_task_type);
  read_arguments(flyte, task, context.notes());
  read_task_config(config_of(flyte), true, flyte_platform(context), task, context.notes());
  return task;
}

FlyteTask read_printed(const Value& printed, const Workload& base, WorkloadContext& context) {
  Notes& notes = context.notes();
  const Value& metadata = printed["metadata"];
  FlyteTask task{
      .type = as_task_type(printed.require("type")),
      .origin = printed.origin,
      .name_space = base.name_space,
      .resources = flyte_resources_in(printed["container"], "the task's resources", notes),
      .pod_template_name = as_text(metadata["podTemplateName"])};
  const Value& id = printed["id"];
  if (task.name_space == "default" && id.find("project") != nullptr && id.find("domain") != nullptr)
    task.name_space = as_name(id["project"]) + "-" + as_name(id["domain"]);
  read_arguments(metadata.only({"interruptible", "timeout"}), task, notes);
  read_arguments(metadata["retries"], task, notes);
  read_if_given(printed["extendedResources"], "gpuAccelerator", task.accelerator, as_accelerator);
  if (const Value* pod = printed.find("k8sPod")) {
    task.pod = read_flyte_pod(*pod, notes);
    task.pod->primary_container =
        as_name(printed.require("config").require("primaryContainerName"));
  }
  if (printed["type"].text == "container_array")
    notes.warn(printed["type"].origin,
               "a map task's size comes from its inputs, so it is one pod unless map_task says");
  if (printed["type"].text == "raw-container")
    notes.warn(printed["type"].origin,
               "the co-pilot containers of a raw-container task are not modelled");
  read_task_config(printed["custom"], false, flyte_platform(context), task, notes);
  return task;
}

// Applies what the entry says beside the task itself.
Workload finish_task(FlyteTask task, const Value& flyte, Workload base, WorkloadContext& context) {
  Notes& notes = context.notes();
  if (const Value* usual = flyte.find("interruptible")) {
    if (task.interruptible.value_or(as_flag(*usual)) != as_flag(*usual))
      notes.warn(usual->origin,
                 "a task's own interruptible beats this default; to beat the task, use overrides");
    task.interruptible = task.interruptible.value_or(as_flag(*usual));
  }
  const Value& overrides = flyte["overrides"];
  overrides.allow_only(
      {"requests", "limits", "interruptible", "retries", "timeout", "accelerator", "podTemplate"});
  read_arguments(overrides, task, notes);
  if (overrides.find("podTemplate") != nullptr) task.resources = {};
  task.overrides = flyte_resources_in(overrides, "overrides", notes);
  if (const Value* roles = flyte.find("keepOffSpot"))
    task.kept_off_spot = as_flyte_roles(*roles, task.type, task.roles);
  read_if_given(flyte, "mapTask", task.map, as_map_task);
  if (task.map && task.type != "python")
    flyte["mapTask"].refuse("but only python tasks can be mapped", "remove it");
  task.spark.behaviour = read_behaviour(flyte);
  base.name_space = task.name_space;
  BuiltJob build =
      build_flyte(task, flyte_platform(context), spark_files(context.on_read(), notes), notes);
  return with_build(std::move(base), with_behaviour(std::move(build), flyte, notes), notes);
}

// flytectl prints one Task or a list of them, each wrapped around its template.
void gather_templates(const Value& value, std::vector<Value>& templates) {
  if (value.is_list() || value.find("tasks") != nullptr) {
    for (const Value& each : (value.is_list() ? value : value["tasks"]).list())
      gather_templates(each, templates);
    return;
  }
  const Value* inner = &value;
  for (const char* wrapper : {"closure", "compiledTask", "template"}) {
    if (inner->find(wrapper) != nullptr) inner = inner->find(wrapper);
  }
  if (inner->kind != Value::Kind::kNull) templates.push_back(*inner);
}

Workloads read_task_files(const Value& flyte, const Workload& base, WorkloadContext& context) {
  const FileMatches matches = files_matching(flyte["file"]);
  Workloads workloads;
  for (const std::string& file : matches.files) {
    std::vector<Value> templates;
    for (Value& document : read_documents(file, flyte["file"].origin, context.on_read()))
      gather_templates(in_camel_case(std::move(document)), templates);
    const bool alone = templates.size() == 1 && !matches.by_pattern;
    for (const Value& printed : templates) {
      const Value& type = printed.require("type");
      if (!alone && !plugin_of(as_text(type))) {
        context.notes().warn(type.origin,
                             "a task of the type " + in_quotes(type.text) + " is left out");
        continue;
      }
      std::string name = stem_of(file);
      read_if_given(printed["id"], "name", name, as_name);
      workloads.push_back(finish_task(read_printed(printed, base, context), flyte,
                                      alone ? base : part_of(base, name), context));
    }
  }
  if (workloads.empty())
    flyte["file"].refuse("which holds no task", "save what flytectl get task -o json prints");
  return workloads;
}

}  // namespace

Workloads read_flyte(const Value& value, const Workload& base, WorkloadContext& context) {
  const Value flyte = in_camel_case(value);
  std::vector<std::string> keys =
      with_behaviour_keys({"file", "interruptible", "overrides", "keepOffSpot", "mapTask"});
  if (flyte.find("file") != nullptr) {
    flyte.allow_only(keys);
    return read_task_files(flyte, base, context);
  }
  append_to(keys, {"type", "retries", "timeout", "requests", "limits", "accelerator", "podTemplate",
                   "podTemplateName", "taskConfig"});
  for (const std::string role : {"driver", "executor"})
    append_to(keys, {role + "PodTemplate", role + "PodTemplateName"});
  flyte.allow_only(keys);
  return {finish_task(read_short_form(flyte, base, context), flyte, base, context)};
}

}  // namespace muster
