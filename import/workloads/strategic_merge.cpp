#include "import/workloads/strategic_merge.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "import/dumps/excerpt.hpp"

namespace muster::patching {
namespace {

constexpr std::string_view kDirective = "$patch";

// The field that tells the entries of a list apart, or an empty one if the list is replaced.
std::string_view merge_key_of(const std::string& list, MergeSchema schema) {
  if (is_among(list, "initContainers volumes")) return "name";
  if (list == "ports") return "containerPort";
  if (list == "volumeMounts") return "mountPath";
  if (schema == MergeSchema::kWorkflowSpec) {
    if (list == "tolerations") return "key";
    return is_among(list, "parameters sidecars templates") ? "name" : "";
  }
  if (list == "topologySpreadConstraints") return "topologyKey";
  return is_among(list, "containers resourceClaims schedulingGates") ? "name" : "";
}

std::string directive_in(const Value& patch) {
  return patch.is_map() ? patch[kDirective].text : "";
}

Value merged_list(Value base, const Value& patch, std::string_view key, MergeSchema schema) {
  const auto replaces = [](const Value& entry) { return directive_in(entry) == "replace"; };
  if (std::ranges::any_of(patch.items, replaces)) base.items.clear();
  std::vector<Value> added;
  for (const Value& entry : patch.items) {
    const auto same = std::ranges::find_if(
        base.items, [&](const Value& each) { return each[key].text == entry[key].text; });
    if (!directive_in(entry).empty()) {
      if (same != base.items.end()) base.items.erase(same);
    } else if (same == base.items.end()) {
      added.push_back(merged({}, entry, schema));
    } else {
      // A parameter's `valueFrom` displaces a `value`, which would otherwise win.
      const bool is_whole = patch.key == "parameters" && entry.find("valueFrom") != nullptr;
      *same = is_whole ? entry : merged(std::move(*same), entry, schema);
    }
  }
  std::ranges::move(added, std::back_inserter(base.items));
  return base;
}

}  // namespace

Value merged(Value base, const Value& patch, MergeSchema schema) {
  if (patch.kind == Value::Kind::kNull) return base;
  if (patch.is_list() && base.is_list()) {
    const std::string_view key = merge_key_of(patch.key, schema);
    if (!key.empty()) return merged_list(std::move(base), patch, key, schema);
  }
  if (!patch.is_map()) return patch;
  if (!base.is_map() || !directive_in(patch).empty()) base = empty_map(patch.origin);
  base.key = patch.key;
  base.origin = patch.origin;
  if (directive_in(patch) == "delete") return base;
  for (const Value& entry : patch.items) {
    if (entry.key.starts_with('$')) continue;
    const auto same = std::ranges::find(base.items, entry.key, &Value::key);
    if (same == base.items.end()) {
      base.items.push_back(entry.is_map() ? merged({}, entry, schema) : entry);
    } else if (entry.kind == Value::Kind::kNull && schema == MergeSchema::kPodSpec) {
      base.items.erase(same);
    } else {
      *same = merged(std::move(*same), entry, schema);
    }
  }
  return base;
}

void put(Value& map, const std::string& key, Value value) {
  if (value.kind == Value::Kind::kNull) return;
  value.rename(key);
  std::erase_if(map.items, [&](const Value& entry) { return entry.key == key; });
  map.items.push_back(std::move(value));
}

Value empty_map(const Origin& origin, std::string key) {
  return {.kind = Value::Kind::kMap, .origin = origin, .key = std::move(key)};
}

Value list_of(const Origin& origin, std::vector<Value> items) {
  return {.kind = Value::Kind::kList, .origin = origin, .items = std::move(items)};
}

}  // namespace muster::patching
