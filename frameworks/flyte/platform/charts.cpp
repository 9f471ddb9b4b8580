#include "frameworks/flyte/platform/charts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "frameworks/flyte/platform/settings.hpp"

namespace muster {
namespace {

// The defaults of the charts of Flyte 1.16.8, where they bear on tasks and differ from the values
// that are built into Flyte.
constexpr std::string_view kCoreChartDefaults = R"(
configmap:
  task_resource_defaults: {task_resources: {defaults: {cpu: 100m, memory: 500Mi}}}
sparkoperator:
  enabled: false
  plugin_config:
    plugins: {spark: {spark-config-default: [{spark.kubernetes.allocation.batch.size: 50}]}}
cluster_resource_manager:
  config:
    cluster_resources:
      customData:
        - development: [{projectQuotaCpu: {value: 4}, projectQuotaMemory: {value: 3000Mi}}]
        - staging: [{projectQuotaCpu: {value: 2}, projectQuotaMemory: {value: 3000Mi}}]
        - production: [{projectQuotaCpu: {value: 5}, projectQuotaMemory: {value: 4000Mi}}]
  templates:
    - key: ab_project_resource_quota
      value: >-
        {kind: ResourceQuota, metadata: {name: project-quota}, spec: {hard:
        {limits.cpu: "{{ projectQuotaCpu }}", limits.memory: "{{ projectQuotaMemory }}"}}}
)";
constexpr std::string_view kUmbrellaChartDefaults =
    "configmap: {task_resource_defaults: {task_resources: {defaults: {memory: 200Mi}}}}";
constexpr std::string_view kSandboxChartDefaults = R"(
configuration:
  inline:
    task_resources: {defaults: {cpu: 500m, memory: 1Gi}, limits: {cpu: 0, memory: 0, gpu: 0}}
)";

// The entries of flyte-core's `configmap` that go into the ConfigMap of each program.
constexpr std::string_view kPropellerFiles =
    "admin catalog copilot core enabled_plugins k8s logger otel resource_manager task_logs";
constexpr std::string_view kAdminFiles =
    "adminServer clusterpool_config domain logger namespace_config otel remoteData "
    "task_resource_defaults";

bool has_any_map(const Value& map, std::string_view keys) {
  return map.is_map() &&
         std::ranges::any_of(words(keys), [&](std::string_view key) { return map[key].is_map(); });
}

bool looks_like_core_values(const Value& map) {
  return has_any_map(map,
                     "configmap cluster_resource_manager flytepropeller flytescheduler "
                     "flyteconsole workflow_scheduler sparkoperator");
}

bool is_switched_off(const Value& component) {
  const Value* enabled = component.find("enabled");
  return enabled != nullptr && !as_flag(*enabled);
}

Value chart_defaults(std::string_view yaml, const std::string& chart) {
  const Origin origin = Origin::of("the defaults of the chart " + chart);
  Value values = std::move(parse_yaml(std::string(yaml), origin).front());
  set_origins(values, origin);
  return values;
}

// The sections of one entry of `configmap` that reach the program which reads them.
Value delivered_sections(const Value& file, Notes& notes) {
  const auto is_among_files = [&](std::string_view files) {
    return std::ranges::count(words(files), file.key) > 0;
  };
  Value delivered = file;
  std::erase_if(delivered.items, [&](const Value& section) {
    const bool for_propeller = section.key == "plugins" || section.key == "propeller";
    const bool for_admin = section.key == "task_resources" || section.key == "namespace_mapping";
    if ((!for_propeller && !for_admin) || is_among_files(for_admin ? kAdminFiles : kPropellerFiles))
      return false;
    notes.warn(section.origin,
               fmt::format("{} does nothing here, as the chart does not give configmap.{} to {}; "
                           "move it under configmap.{}",
                           section.key, file.key, for_admin ? "FlyteAdmin" : "FlytePropeller",
                           for_admin ? "task_resource_defaults" : "k8s"));
    return true;
  });
  return delivered;
}

}  // namespace

void set_origins(Value& value, const Origin& origin) {
  value.origin = origin;
  for (Value& item : value.items) set_origins(item, origin);
}

std::optional<FlyteValues> as_flyte_values(const Value& map) {
  if (has_any_map(map, "flyte-binary"))
    return FlyteValues{FlyteChart::kSandbox, &map["flyte-binary"]};
  if (has_any_map(map, "flyte-core")) return FlyteValues{FlyteChart::kCore, &map["flyte-core"]};
  if (map.is_map() && looks_like_core_values(map["flyte"]))
    return FlyteValues{FlyteChart::kUmbrella, &map["flyte"]};
  if (has_any_map(map, "configuration clusterResourceTemplates flyte-core-components"))
    return FlyteValues{FlyteChart::kBinary, &map};
  const bool is_auxiliary = has_any_map(map, "connectorSecret") ||
                            (has_any_map(map, "contour") && !has_any_map(map, "configmap"));
  if (is_auxiliary) return FlyteValues{FlyteChart::kAuxiliary, &map};
  if (looks_like_core_values(map)) return FlyteValues{FlyteChart::kCore, &map};
  return std::nullopt;
}

FlyteRelease::FlyteRelease(const std::vector<FlyteValues>& files) {
  const auto uses = [&](FlyteChart chart) {
    return std::ranges::count(files, chart, &FlyteValues::chart) > 0;
  };
  if (uses(FlyteChart::kCore) || uses(FlyteChart::kUmbrella))
    defaults_ = chart_defaults(kCoreChartDefaults, "flyte-core");
  if (uses(FlyteChart::kUmbrella))
    merge_flyte_settings(defaults_, chart_defaults(kUmbrellaChartDefaults, "flyte"));
  if (uses(FlyteChart::kSandbox))
    merge_flyte_settings(defaults_, chart_defaults(kSandboxChartDefaults, "flyte-sandbox"));
  merged_ = defaults_;
  for (const FlyteValues& file : files) merge_flyte_settings(merged_, *file.values);
}

std::vector<Value> FlyteRelease::default_settings() const {
  Notes unused;
  return settings_of(
      is_switched_off(merged_["flyteadmin"]) ? defaults_.only({"sparkoperator"}) : defaults_,
      unused);
}

std::vector<Value> FlyteRelease::settings_of(const Value& values, Notes& notes) const {
  std::vector<Value> files;
  for (const Value& file : values["configmap"].map()) {
    if (file.is_map()) files.push_back(delivered_sections(file, notes));
  }
  if (!is_switched_off(merged_["sparkoperator"]))
    files.push_back(values["sparkoperator"]["plugin_config"]);
  files.push_back(values["cluster_resource_manager"]["config"]);
  files.push_back(values["configuration"]["inline"]);
  return files;
}

std::map<std::string, Value> FlyteRelease::templates() const {
  const Value& manager = merged_["cluster_resource_manager"];
  const Value* disabled =
      merged_["flyte-core-components"]["admin"].find("disableClusterResourceManager");
  if (is_switched_off(manager) || (disabled != nullptr && as_flag(*disabled))) return {};
  std::map<std::string, Value> templates;
  for (const Value& each : manager["templates"].list())
    templates[as_name(each.require("key")) + ".yaml"] = each.require("value");
  for (const Value& file : merged_["clusterResourceTemplates"]["inline"].map())
    templates[file.key] = file;
  return templates;
}

bool FlyteRelease::configures_admin() const {
  const Value& configuration = merged_["configuration"];
  return !is_switched_off(merged_["flyteadmin"]) &&
         configuration["externalConfigMap"].text.empty() &&
         configuration["inlineConfigMap"].text.empty();
}

}  // namespace muster
