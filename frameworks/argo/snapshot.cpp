#include "frameworks/argo/snapshot.hpp"

#include <algorithm>

#include "document/json.hpp"
#include "frameworks/argo/catalog.hpp"
#include "frameworks/argo/created_object.hpp"
#include "frameworks/argo/merge.hpp"
#include "frameworks/argo/pod_builder.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/object.hpp"
#include "import/redaction/redaction.hpp"
#include "import/workloads/framework_lookup.hpp"

// Argo's keys cannot join the table of fields that all kinds share: its `value` can be a secret,
// and another kind's `entrypoint` is a command. A key that is not listed here is dropped.
namespace muster::argo {
namespace {

constexpr std::string_view kSearchedKeys =
    "archiveLocation arguments backoff container containers containerSet dag data executor hooks "
    "http initContainers inline inputs mainContainer metadata parameters plugin podMetadata "
    "resource retryStrategy script sidecars spec steps suspend tasks templateDefaults templateRef "
    "templates volumeClaimTemplates volumeMounts withSequence workflowDefaults workflowSpec "
    "workflowTemplateRef";

constexpr std::string_view kShownKeys =
    "action activeDeadlineSeconds archiveLogs clusterScope concurrencyPolicy count daemon "
    "dependencies depends duration end entrypoint factor limit mountPath name onExit parallelism "
    "podPriorityClassName podResources retryPolicy schedule schedules start "
    "startingDeadlineSeconds suspend target template timezone";

// Kubernetes' own, which are redacted as they are in a pod.
constexpr std::string_view kPodKeys =
    "affinity annotations hostNetwork labels nodeSelector ports priorityClassName resourceClaims "
    "resources restartPolicy schedulerName storageClassName tolerations volumes";

// The reader must see that these are set, and takes their values to be unknown.
constexpr std::string_view kHiddenKeys =
    "default expression format manifestFrom successCondition value valueFrom when withParam";

Value hidden(const Value& value) {
  return Value::scalar(value.origin, value.key, std::string(kUnknown));
}

Value as_json_text(const Value& value, const Value& place) {
  Value text = Value::scalar(place.origin, place.key, json_text(value, JsonScalars::kAsQuoted));
  text.quoted = true;
  return text;
}

Value redacted_entry(const Value& entry) {
  Value map = empty_map(entry.origin);
  map.items = {entry};
  return redacted_object(std::move(map)).items.front();
}

Value shown_patch(const Value& text) {
  std::optional<Value> patch = parse_embedded_map(Variables().substituted(text));
  // Redaction would hide a directive such as $patch.
  if (!patch || text.text.find("$patch") != std::string::npos) return hidden(text);
  drop_unread_fields(*patch);
  return as_json_text(redacted_object(std::move(*patch)), text);
}

Value shown_part(const Value& part);

// Only a job's fields are known well enough to tell which may be shown.
Value shown_manifest(const Value& resource) {
  const Value& text = resource["manifest"];
  std::optional<CreatedObject> created = object_created_by(resource, {});
  if (!created) return Value::scalar(text.origin, text.key, "kind: Object");
  if (!created->object.is_map()) return hidden(text);
  if (created->object["kind"].text == kWorkflow) {
    Value workflow = redacted_object(created->object.only({"apiVersion", "kind", "metadata"}));
    put(workflow, "spec", shown_part(created->object["spec"]));
    return as_json_text(workflow, text);
  }
  drop_unread_fields(created->object);
  return as_json_text(redacted_object(std::move(created->object)), text);
}

Value shown_entry(const Value& entry, const Value& map) {
  const std::string& key = entry.key;
  if (map.key == "hooks" || (is_among(key, kSearchedKeys) && !entry.is_scalar()))
    return shown_part(entry);
  if (is_among(key, kShownKeys)) return entry;
  if (is_among(key, kPodKeys)) return redacted_entry(entry);
  if (is_among(key, kHiddenKeys)) return hidden(entry);
  if (key == "withItems") {
    Value items = entry;
    for (Value& item : items.items) item = hidden(item);
    return entry.is_list() ? items : hidden(entry);
  }
  try {
    if (key == "podSpecPatch") return shown_patch(entry);
    return key == "manifest" ? shown_manifest(map) : Value();
  } catch (const InputError&) {
    return hidden(entry);
  }
}

Value shown_part(const Value& part) {
  Value shown{.kind = part.kind, .origin = part.origin, .key = part.key};
  if (part.is_scalar()) return hidden(part);
  // These matter only by being there, and their keys are a plugin's or a user's own.
  if (is_among(part.key, "data http plugin suspend")) return shown;
  for (const Value& item : part.items) {
    if (item.kind == Value::Kind::kNull) continue;
    Value kept = part.is_list() ? shown_part(item) : shown_entry(item, part);
    if (kept.kind != Value::Kind::kNull) shown.items.push_back(std::move(kept));
  }
  return shown;
}

std::vector<Value> shown_settings(const Value& config_map) {
  Value settings;
  try {
    settings = controller_settings_in(config_map);
  } catch (const InputError&) {
    return {};
  }
  if (!settings.is_map()) return {};
  settings.key = "config";
  Value data = empty_map(config_map.origin, "data");
  data.items = {as_json_text(shown_part(settings), settings)};
  return {data};
}

}  // namespace

std::vector<Value> snapshot_of(const Value& object) {
  if (find_workflow_kind(name_of_object(object)) == nullptr) return shown_settings(object);
  Value spec = shown_part(object["spec"]);
  spec.key = "spec";
  if (!object["status"].is_map()) return {spec};
  return {spec, redacted_entry(object["status"].only({"phase", "startedAt", "finishedAt"}))};
}

}  // namespace muster::argo
