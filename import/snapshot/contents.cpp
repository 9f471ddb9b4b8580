#include "import/snapshot/contents.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "import/cloud/cluster_autoscaler_reader.hpp"
#include "import/cloud/cluster_autoscaler_status.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/dumps/objects.hpp"
#include "import/init/nodes/cluster_keys.hpp"
#include "import/init/settings.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/redaction/field_scopes.hpp"
#include "import/redaction/redaction.hpp"
#include "import/status/events.hpp"
#include "import/status/messages.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/operators.hpp"

namespace muster {
namespace {

Value* entry_to_edit(Value& map, std::string_view key) {
  const auto found = std::ranges::find(map.items, key, &Value::key);
  return map.is_map() && found != map.items.end() ? &*found : nullptr;
}

std::string shown_in(const RedactionScope& scope, const Value& scalar) {
  return redacted_text(scalar.text, scope, std::string(kRedacted));
}

// Null for a file that no reader looks at.
const RedactionScope* scope_of_read_file(const ObjectName& config_map, const Value& file) {
  const RedactionScope* by_name = &scopes::kFiles.below(file.key);
  for (const SchedulerFile* known : scheduler_files()) {
    if (is_among(file.key, known->other_keys) ||
        (file.key == known->key && file.text.find(known->marker) != std::string::npos))
      return by_name;
  }
  if (holds_configuration_object(file)) return &scopes::kSchedulerFile;
  if (config_map.name == kPriorityExpanderConfig && file.key == "priorities") return by_name;
  for (const FrameworkSettings& platform : platforms()) {
    if (platform.reads_file != nullptr && platform.reads_file(config_map, file)) return by_name;
  }
  return nullptr;
}

// The rest of Cluster Autoscaler's status repeats the errors of the cloud's API.
std::vector<Value> bounds_of_node_groups(const Value& config_map) {
  try {
    Value status = Value::scalar({}, "status", status_with(node_groups_in(config_map)));
    status.quoted = true;
    return {status};
  } catch (const InputError&) {
    return {};
  }
}

// The files of a ConfigMap that are read, redacted.
std::vector<Value> read_files_of(const Value& config_map) {
  const ObjectName name = name_of_object(config_map);
  if (name.name == kClusterAutoscalerStatus) return bounds_of_node_groups(config_map);
  std::vector<Value> files;
  for (const Value& file : config_map["data"].map()) {
    const RedactionScope* scope = file.is_scalar() ? scope_of_read_file(name, file) : nullptr;
    if (scope == nullptr) continue;
    // A file that is no YAML becomes the placeholder, which a reader would refuse.
    if (std::string text = shown_in(*scope, file); text != kRedacted)
      files.emplace_back(file).text = std::move(text);
  }
  return files;
}

bool is_message(const Value& entry) {
  return entry.key == "message" || entry.key.ends_with("Message");
}

// Annotations and messages are free text, and can lie inside a field that is shown whole. A
// scheduler's annotations keep their keys, because its reader warns of those that are not modelled.
void drop_free_text(Value& value) {
  if (value.key == "annotations" && value.is_map()) {
    for (Value& entry : value.items)
      entry.text = shown_in(scopes::kAnnotations.below(entry.key), entry);
    std::erase_if(value.items, [](const Value& entry) {
      return entry.text == kRedacted && !has_scheduler_prefix(entry.key);
    });
  }
  if (is_free_form(value)) return;
  std::erase_if(value.items, is_message);
  // A `metadata` directly in a spec is no ObjectMeta, and may hold anything.
  if (Value* own = value.key == "spec" ? entry_to_edit(value, "metadata") : nullptr)
    *own = {.kind = Value::Kind::kMap, .origin = own->origin, .key = own->key};
  for (Value& item : value.items) drop_free_text(item);
}

// Whether a scheduler wrote the condition's message to say why something waits. Other messages,
// such as those of a SchedulerError, repeat the errors of other programs.
bool says_why_it_waits(const Value& condition) {
  if (!condition.is_map() || !condition["message"].is_scalar()) return false;
  return is_among(
      condition["type"].text + "/" + condition["reason"].text,
      "PodScheduled/Unschedulable PodScheduled/SchedulingGated Unschedulable/NotEnough* "
      "QuotaReserved/Pending QuotaReserved/Inadmissible PodGroupInitiallyScheduled/Unschedulable");
}

// Gives the redacted `copy` of a status as much of each message as may be passed on.
void restore_reasons_for_waiting(const Value& status, Value& copy) {
  if (status.is_list() && copy.items.size() == status.items.size()) {
    for (std::size_t index = 0; index < status.items.size(); ++index)
      restore_reasons_for_waiting(status.items[index], copy.items[index]);
  }
  if (!status.is_map() || !copy.is_map()) return;
  for (const Value& entry : status.items) {
    if (Value* own = entry_to_edit(copy, entry.key)) {
      restore_reasons_for_waiting(entry, *own);
    } else if (is_message(entry)) {
      std::string text = says_why_it_waits(status) ? shown_scheduling_message(entry.text)
                                                   : known_refusal_in(entry.text);
      if (!text.empty()) copy.items.emplace_back(entry).text = std::move(text);
    }
  }
}

// Only an Event that says why something waits, and only its fields that are read.
std::optional<Value> snapshot_of_event(const Value& event) {
  const std::optional<RecordedMessage> said = message_of_event(event);
  if (!said) return std::nullopt;
  Value copy = event.only({"apiVersion", "kind", "reason"});
  copy.items.push_back(event["metadata"].only({"name", "namespace"}));
  copy.items.push_back(subject_of_event(event).only({"kind", "name", "namespace"}));
  const bool is_of_scheduling = said->author <= RecordedMessage::Author::kAutoscaler;
  for (auto [key, text] :
       {std::pair("reportingComponent", said->source),
        std::pair("lastTimestamp", format_timestamp(said->time)),
        std::pair("message", is_of_scheduling ? said->text : known_refusal_in(said->text))})
    copy.items.emplace_back(Value::scalar({}, key, std::move(text))).quoted = true;
  return copy;
}

std::optional<Value> snapshot_by_framework(const Value& object) {
  for (const Framework* framework : frameworks()) {
    if (framework->inputs.snapshot_of == nullptr) continue;
    const std::vector<Value> kept = framework->inputs.snapshot_of(object);
    if (kept.empty()) continue;
    Value copy = object.only({"apiVersion", "kind", "metadata"});
    drop_unread_fields(copy);
    drop_free_text(copy);
    copy = redacted_object(std::move(copy));
    append_to(copy.items, kept);
    return copy;
  }
  return std::nullopt;
}

}  // namespace

bool belongs_in_snapshot(std::string_view group, std::string_view kind) {
  const auto is_it = [&](const auto& each) {
    return each.group == group && (each.kind == kind || kind == kAnyKind);
  };
  return is_it(init::kNodeClaims) || is_it(KindReader{"", "Event"}) ||
         std::ranges::any_of(kind_readers(), is_it) || std::ranges::any_of(job_kinds(), is_it) ||
         std::ranges::any_of(frameworks(), [&](const Framework* framework) {
           const FrameworkFormats& inputs = framework->inputs;
           return std::ranges::any_of(inputs.workflow_kinds, is_it) ||
                  (inputs.schedule && is_it(*inputs.schedule)) ||
                  (inputs.platform && group.empty() && inputs.platform->core_kind == kind);
         });
}

std::optional<Value> snapshot_of_object(Value object) {
  const ObjectName name = name_of_object(object);
  if (!belongs_in_snapshot(name.group, name.kind)) return std::nullopt;
  if (name.kind == "Event") return snapshot_of_event(object);
  if (std::optional<Value> kept = snapshot_by_framework(object)) return kept;
  std::vector<Value> files;
  if (name.kind == "ConfigMap") {
    files = read_files_of(object);
    if (files.empty()) return std::nullopt;
    object = object.only({"apiVersion", "kind", "metadata"});
  }
  const OperatorArguments arguments(object);
  drop_all_but_times(object);
  const Value status = object["status"];
  drop_free_text(object);
  object = redacted_object(std::move(object));
  if (Value* copy = entry_to_edit(object, "status")) restore_reasons_for_waiting(status, *copy);
  arguments.restore(object);
  if (!files.empty())
    object.items.push_back({.kind = Value::Kind::kMap, .key = "data", .items = std::move(files)});
  return object;
}

}  // namespace muster
