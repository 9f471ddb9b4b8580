#include "import/dumps/objects.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "document/json.hpp"
#include "document/yaml.hpp"
#include "import/scenario/scenario_reader.hpp"
#include "import/snapshot/gaps.hpp"
#include "import/workloads/framework.hpp"

namespace muster {
namespace {

void unpack_objects(Value document, const std::string& implied_kind, std::vector<Value>& objects,
                    Notes& notes) {
  if (document.kind == Value::Kind::kNull) return;
  if (document.is_list()) {
    for (Value& item : document.items)
      unpack_objects(std::move(item), implied_kind, objects, notes);
    return;
  }
  const bool has_kind = document.is_map() && document["kind"].is_scalar();
  if (!document.is_map() || (!has_kind && implied_kind.empty()) || is_scenario(document)) {
    notes.warn(document.origin.at_line(0), "what is no Kubernetes object is passed over");
    return;
  }
  if (!has_kind) document.items.push_back(Value::scalar(document.origin, "kind", implied_kind));
  document.key.clear();
  const std::string kind = document["kind"].text;
  const auto items = std::ranges::find(document.items, "items", &Value::key);
  if (kind.ends_with("List") && items != document.items.end()) {
    unpack_objects(std::move(*items), kind.substr(0, kind.size() - 4), objects, notes);
  } else if (kind == kSnapshotGapsKind) {
    warn_of_recorded_gaps(document, notes);
  } else if (items != document.items.end() && items->is_list()) {
    document["kind"].refuse("but it has items", "write List");
  } else if (kind != "Secret") {
    objects.push_back(std::move(document));
  }
}

}  // namespace

void drop_all_but_times(Value& object) {
  const bool has_status = object.is_map() && object["status"].is_map();
  Value containers = has_status ? object["status"]["containerStatuses"] : Value();
  drop_unread_fields(object);
  if (!containers.is_list()) return;
  for (Value& each : containers.items) each = each.only({"state"});
  Value& status = *std::ranges::find(object.items, "status", &Value::key);
  *std::ranges::find(status.items, "containerStatuses", &Value::key) = std::move(containers);
}

std::vector<Value> objects_in(const std::string& text, const Origin& file, Notes& notes) {
  std::vector<Value> objects;
  // JSON is also YAML, so this only chooses the faster parser.
  const bool is_json =
      trimmed(text).find_first_of("{[/") == 0 && !glob_matches("*.y*ml", file.text());
  for (Value& document : is_json ? parse_json(text, file, drop_all_but_times)
                                 : parse_yaml(text, file, drop_all_but_times))
    unpack_objects(std::move(document), "", objects, notes);
  return objects;
}

const Value& owner_of(const Value& object) {
  const Value& owners = object["metadata"]["ownerReferences"];
  return owners.list().empty() ? object["no owner"] : owners.items.front();
}

bool has_service_owner(const Value& pod) {
  const std::string& owner = owner_of(pod)["kind"].text;
  return owner == "ReplicaSet" || owner == "StatefulSet" || owner == "DaemonSet" || owner == "Node";
}

bool JobObjectNames::cover(const Value& pod) const {
  const std::string place = name_of_object(pod).name_space + "/";
  const auto is_known = [&](const std::string& name) {
    return !name.empty() && names_.contains(place + name);
  };
  const Value& labels = pod["metadata"]["labels"];
  const Value& owner = owner_of(pod);
  return is_known(owner["name"].text) ||
         std::ranges::any_of(frameworks(), [&](const Framework* framework) {
           const PodRecognitionRules& rules = framework->pods;
           return (rules.job_behind_owner != nullptr && is_known(rules.job_behind_owner(owner))) ||
                  (!rules.job_object_label.empty() &&
                   is_known(labels[rules.job_object_label].text));
         });
}

}  // namespace muster
