#include "frameworks/flyte/task_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.hpp"
#include "document/files.hpp"
#include "document/scalars.hpp"
#include "frameworks/flyte/build.hpp"
#include "frameworks/flyte/platform/projects.hpp"
#include "frameworks/flyte/platform/reader.hpp"
#include "frameworks/flyte/stages/pod_templates.hpp"
#include "frameworks/flyte/task_fields.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/objects/object.hpp"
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
void read_arguments(const Value& value, FlyteTask& task) {
  read_if_given(value, "interruptible", task.interruptible, as_flag);
  if (const Value* retries = value.find("retries")) {
    task.retries = as_integer(*retries, 0, limits::kRetries);
    task.retries_origin = retries->origin;
  }
  read_if_given(value, "timeout", task.timeout, as_task_timeout);
  read_if_given(value, "accelerator", task.accelerator, as_accelerator);
}

std::optional<FlytePod> pod_template_in(const Value& arguments, Notes& notes) {
  const Value* given = arguments.find("podTemplate");
  if (given == nullptr) return std::nullopt;
  FlytePod pod = read_flyte_pod(*given, notes);
  if (pod.primary_container.empty()) pod.primary_container = "primary";
  return pod;
}

// Adds what Flyte creates in the task's namespace: PodTemplates to the task, and the rest to the
// cluster.
void enter_project(FlyteTask& task, WorkloadContext& context) {
  Notes& notes = context.notes();
  for (Value& object :
       flyte_project_objects(flyte_platform(context).projects, task.name_space, notes)) {
    if (object["kind"].text == "PodTemplate") {
      task.project_templates[required_name(object)] = read_flyte_pod_template(object, notes);
    } else if (const std::string kind = object["kind"].text; context.create(std::move(object))) {
      notes.assume_of_pods(
          "The namespace " + task.name_space + " has the " + kind +
          " of Flyte's cluster resource templates, with no values of the project's own.");
    }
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
                 .resources = flyte_task_resources_in(flyte, context.notes()),
                 .pod = pod_template_in(flyte, context.notes()),
                 .pod_template_name = as_text(flyte["podTemplateName"])};
  read_if_given(flyte, "type", task.type, as_task_type);
  read_arguments(flyte, task);
  enter_project(task, context);
  read_task_config(config_of(flyte), flyte_platform(context), task, context.notes());
  // The task's own shared memory is a volume that the plugin adds, and needs no pod.
  if (const Value* own = flyte.find("sharedMemory");
      own != nullptr && lower_case(as_text(*own)) != "false")
    task.mounts_shared_memory = false;
  return task;
}

// The older type `sidecar` keeps its pod in `custom`: whole in version 0, and as a bare spec in 1.
std::optional<FlytePod> printed_pod(const Value& printed, Notes& notes) {
  Value given = printed["k8sPod"];
  const Value& custom = printed["custom"];
  if (printed["type"].text == "sidecar" && custom.find("podSpec") != nullptr)
    return read_flyte_pod(custom.only({"podSpec", "primaryContainerName", "labels", "annotations"}),
                          notes);
  if (printed["type"].text == "sidecar" && custom.find("containers") != nullptr) {
    given = custom.only({});
    given.items.emplace_back(custom).key = "podSpec";
  }
  if (!given.is_map()) return std::nullopt;
  FlytePod pod = read_flyte_pod(given, notes);
  pod.primary_container = as_name(printed.require("config").require("primaryContainerName"));
  return pod;
}

FlyteTask::CoPilot printed_co_pilot(const Value& printed) {
  const Value& target = printed[printed.find("container") != nullptr ? "container" : "k8sPod"];
  bool enabled = false;
  read_if_given(target["dataConfig"], "enabled", enabled, as_flag);
  const auto has = [&](const char* side) {
    return enabled && !printed["interface"][side]["variables"].items.empty();
  };
  return {.downloads = has("inputs"), .uploads = has("outputs")};
}

FlyteTask read_printed(const Value& printed, const Workload& base, WorkloadContext& context) {
  Notes& notes = context.notes();
  const Value& metadata = printed["metadata"];
  FlyteTask task{
      .type = as_task_type(printed.require("type")),
      .origin = printed.origin,
      .printed = true,
      .name_space = base.name_space,
      .resources = flyte_resources_in(printed["container"], "the task's resources", notes),
      .pod = printed_pod(printed, notes),
      .pod_template_name = as_text(metadata["podTemplateName"]),
      .co_pilot = printed_co_pilot(printed)};
  const FlytePlatform& platform = flyte_platform(context);
  const Value& id = printed["id"];
  if (task.name_space == "default" && id.find("project") != nullptr && id.find("domain") != nullptr)
    task.name_space =
        flyte_namespace_of(platform.projects, as_name(id["project"]), as_name(id["domain"]));
  enter_project(task, context);
  read_arguments(metadata.only({"interruptible", "timeout"}), task);
  read_arguments(metadata["retries"], task);
  read_if_given(printed["extendedResources"], "gpuAccelerator", task.accelerator, as_accelerator);
  // These go on the object that the plugin creates, which is a pod only for a plain task.
  if (task.type == "python") {
    task.labels = as_labels(metadata["metadata"]["labels"]);
    task.annotations = as_labels(metadata["metadata"]["annotations"]);
  }
  if (printed["type"].text == "container_array")
    notes.warn(printed["type"].origin,
               "a map task's size comes from its inputs, so it is one pod unless map_task says");
  read_task_config(printed["custom"], platform, task, notes);
  return task;
}

void read_overrides(const Value& overrides, FlyteTask& task, Notes& notes) {
  overrides.allow_only(
      {"requests", "limits", "interruptible", "retries", "timeout", "accelerator", "podTemplate"});
  read_arguments(overrides, task);
  task.overrides = flyte_resources_in(overrides, "overrides", notes);
  task.pod_override = pod_template_in(overrides, notes);
  if (!task.pod_override || !task.pod || !task.printed) return;
  const Container* primary =
      find_container(task.pod->traced.pod.containers, task.pod->primary_container);
  if (primary == nullptr) return;
  task.resources = {primary->requests, primary->limits, {"the task's resources", task.pod->origin}};
  notes.assume_of_pods(
      "The resources of a printed task's primary container are the task's own, and so pass to a "
      "pod_template in overrides.");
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
  read_overrides(flyte["overrides"], task, notes);
  merge_into(task.labels, base.labels);
  merge_into(task.annotations, base.annotations);
  if (const Value* roles = flyte.find("keepOffSpot"))
    task.kept_off_spot = as_flyte_roles(*roles, task.type, task.roles);
  read_if_given(flyte, "mapTask", task.map, as_map_task);
  if (task.map && task.type != "python")
    flyte["mapTask"].refuse("but only python tasks can be mapped", "remove it");
  task.spark.behaviour = read_behaviour(flyte);
  base.name_space = task.name_space;
  BuiltJob build = build_flyte(std::move(task), flyte_platform(context),
                               spark_files(context.on_read(), notes), notes);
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
      std::string name = stem_of(file);
      read_if_given(printed["id"], "name", name, as_name);
      const Workload named = alone ? base : part_of(base, name);
      const auto add = [&] {
        workloads.push_back(
            finish_task(read_printed(printed, base, context), flyte, named, context));
      };
      if (alone) {
        add();
      } else if (plugin_of(as_text(type))) {
        context.read_job(named.name, printed, add);
      } else {
        context.notes().warn(type.origin,
                             "a task of the type " + in_quotes(type.text) + " is left out");
        // Other tasks, such as queries, run outside the cluster.
        if (printed.find("container") != nullptr || printed.find("k8sPod") != nullptr)
          context.leave_out(named.name, printed,
                            "muster does not read tasks of the type " + in_quotes(type.text));
      }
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
                   "podTemplateName", "sharedMemory", "taskConfig"});
  for (const std::string role : {"driver", "executor"})
    append_to(keys, {role + "PodTemplate", role + "PodTemplateName"});
  flyte.allow_only(keys);
  return {finish_task(read_short_form(flyte, base, context), flyte, base, context)};
}

}  // namespace muster
