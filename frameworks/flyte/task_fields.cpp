#include "frameworks/flyte/task_fields.hpp"

#include <array>
#include <cctype>

#include "document/scalars.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"

namespace muster {
namespace {

constexpr auto kResourceNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cpu", kCpuName},
    {"mem", kMemoryName},
    {"memory", kMemoryName},
    {"gpu", kFlyteGpu},
    {"ephemeral_storage", kDiskName},
    {"ephemeral-storage", kDiskName},
});

// Either {cpu: 1}, or [{name: CPU, value: 1}].
ResourceList read_flyte_amounts(const Value& value, Notes& notes) {
  Value plain{.kind = Value::Kind::kMap};
  for (const Value& entry : value.is_list() ? value.list() : value.map()) {
    Value name = value.is_list() ? entry.require("name")
                                 : Value::scalar(entry.origin, "a resource", entry.key);
    name.text = lower_case(name.text);
    if (name.text == "storage") continue;
    plain.items.emplace_back(value.is_list() ? entry.require("value") : entry).key =
        as_choice(name, kResourceNames);
  }
  return read_resources(plain, notes);
}

}  // namespace

Value in_camel_case(Value value) {
  const bool amounts = value.is_map() && (value.key == "requests" || value.key == "limits");
  if (is_free_form(value) || amounts || value.key.ends_with("Conf")) return value;
  for (Value& item : value.items) {
    if (value.is_list()) item.key = value.key;
    for (auto at = item.key.find('_', 1); at < item.key.size() - 1 && !item.key.empty();
         at = item.key.find('_', at)) {
      item.key.erase(at, 1);
      item.key[at] = static_cast<char>(std::toupper(static_cast<unsigned char>(item.key[at])));
    }
    item = in_camel_case(std::move(item));
  }
  return value;
}

FlyteResources flyte_resources_in(const Value& map, const std::string& setting, Notes& notes) {
  const Value* nested = map.find("resources");
  const Value& holder = nested != nullptr ? *nested : map;
  if (nested != nullptr) nested->allow_only({"requests", "limits"});
  const Value& first = holder[holder.find("requests") != nullptr ? "requests" : "limits"];
  return {read_flyte_amounts(holder["requests"], notes),
          read_flyte_amounts(holder["limits"], notes),
          {setting, first.origin}};
}

FlyteResources flyte_task_resources_in(const Value& arguments, Notes& notes) {
  Value given = arguments.only({"requests", "limits"});
  for (Value& amounts : given.items) {
    std::erase_if(amounts.items,
                  [](const Value& amount) { return amount.text == "0" && !amount.quoted; });
  }
  return flyte_resources_in(given, "the task's resources", notes);
}

FlytePod read_flyte_pod(const Value& value, Notes& notes) {
  value.allow_only(
      {"podSpec", "primaryContainerName", "labels", "annotations", "metadata", "dataConfig"});
  FlytePod pod{read_traced_pod(value["podSpec"], value.key, notes),
               as_text(value["primaryContainerName"]), value.origin};
  const Value& metadata = value.find("metadata") != nullptr ? value["metadata"] : value;
  pod.traced.pod.labels = as_labels(metadata["labels"]);
  pod.traced.pod.annotations = as_labels(metadata["annotations"]);
  return pod;
}

}  // namespace muster
