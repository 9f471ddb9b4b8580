#include "formats/inputs.hpp"

#include <algorithm>
#include <filesystem>

#include "formats/files.hpp"
#include "formats/objects/object.hpp"
#include "formats/scalars.hpp"
#include "formats/scenario/scenario_reader.hpp"
#include "formats/yaml.hpp"

namespace muster {

Inputs Inputs::read(const std::vector<std::string>& paths) {
  Inputs inputs;
  for (const std::string& path : paths) {
    if (!inputs.first_.source)
      inputs.first_ = Origin::of(path == kStandardInput ? "<stdin>" : path);
    inputs.add_path(path, {});
  }
  return inputs;
}

Inputs Inputs::parse(std::string yaml, const std::string& name) {
  Inputs inputs;
  inputs.first_ = Origin::of(name);
  for (Value& document : parse_yaml(std::move(yaml), inputs.first_)) {
    inputs.add_document(std::move(document));
  }
  return inputs;
}

void Inputs::add_path(const std::string& path, const Origin& named_at) {
  for (const std::string& file : files_at(path, named_at)) {
    std::error_code unresolved;
    const std::string identity = std::filesystem::weakly_canonical(file, unresolved).string();
    if (!files_.insert(unresolved ? file : identity).second) continue;
    for (Value& document : read_documents(file, named_at, drop_unread_fields)) {
      add_document(std::move(document));
    }
  }
}

void Inputs::add_document(Value document, const std::string& implied_kind) {
  if (document.is_list()) {
    for (Value& item : document.items) add_document(std::move(item), implied_kind);
    return;
  }
  if (document.kind == Value::Kind::kNull) return;
  // The API server leaves the kind out of the items of a NodeList.
  if (document.is_map() && document.find("kind") == nullptr && !implied_kind.empty()) {
    document.items.push_back({Value::Kind::kScalar, document.origin, "kind", implied_kind});
  }
  document.key.clear();
  const std::string kind = kind_of_object(document);
  const auto items = std::ranges::find(document.items, "items", &Value::key);
  if (kind.ends_with("List") && items != document.items.end()) {
    static_cast<void>(items->list());
    add_document(std::move(*items), kind.substr(0, kind.size() - 4));
  } else if (!is_scenario(document)) {
    unfold_configuration(document);
    objects_.push_back(std::move(document));
  } else if (scenario_) {
    throw InputError(document.origin, "there is already a Scenario at " + scenario_->origin.text(),
                     "give one at a time");
  } else {
    scenario_ = std::move(document);
  }
}

Scenario Inputs::scenario(std::span<const Override> overrides) const {
  Value settings = scenario_.value_or(Value{.kind = Value::Kind::kMap, .origin = first_});
  for (const Override& each : overrides) {
    if (!each.concerns_objects()) each.apply_to_scenario(settings);
  }

  // A dump can be large, so its objects are copied only to be changed.
  std::optional<Inputs> changed;
  const auto own_copy = [&]() -> Inputs& { return changed ? *changed : changed.emplace(*this); };
  for (const Value& path : settings["include"].list()) {
    own_copy().add_path(resolve_path(as_name(path), path.origin), path.origin);
  }
  for (const Override& each : overrides) {
    if (each.concerns_objects()) each.apply_to_objects(own_copy().objects_);
  }

  if (scenario_) check_scenario_version(settings);
  return read_scenario(settings, changed ? changed->objects_ : objects_);
}

}  // namespace muster
