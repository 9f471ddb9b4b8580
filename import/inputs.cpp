#include "import/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "document/files.hpp"
#include "document/packing.hpp"
#include "document/scalars.hpp"
#include "document/yaml.hpp"
#include "import/experiments/experiment_reader.hpp"
#include "import/experiments/fingerprint.hpp"
#include "import/objects/left_out.hpp"
#include "import/objects/object.hpp"
#include "import/scenario/scenario_reader.hpp"
#include "import/workloads/job_objects.hpp"
#include "models/scenario/growth.hpp"

namespace muster {
namespace {

// The API server leaves the kind out of the items of a PodList.
bool is_listed_pod(const Value& item) {
  if (!item.is_map()) return false;
  if (const Value* kind = item.find("kind")) return kind->text == "Pod";
  return item["spec"].is_map() && item["spec"]["containers"].is_list();
}

void reduce_item(Value& item) {
  drop_unread_fields(item);
  if (is_listed_pod(item)) pack(item);
}

// What keeps a document from having a kind and a name. Throws it for a part of the cluster.
std::optional<InputError> fault_in_name(const Value& document) {
  try {
    static_cast<void>(name_of_object(document));
    return std::nullopt;
  } catch (const InputError& error) {
    if (document.is_map() && (is_scenario(document) || is_cluster_kind(document["kind"].text)))
      throw;
    return error;
  }
}

std::uint64_t fingerprint_of_folder(const std::string& folder) {
  Fingerprint print;
  for (const std::string& file : files_at(folder, {})) print.add(read_file(file, {}, {}));
  return print.value();
}

// Inputs with no classes at all describe jobs, and say nothing of the cluster's.
void assume_missing_classes(std::span<const Value> objects, Scenario& scenario) {
  AdmissionControl& admission = scenario.admission;
  const bool has_priorities =
      admission.priority_classes.size() > AdmissionControl().priority_classes.size() ||
      std::ranges::any_of(
          objects, [](const Value& each) { return kind_of_object(each) == "PriorityClass"; });
  const bool has_runtimes = !admission.runtime_classes.empty();
  const auto assume = [&](auto& classes, const std::string& name, const char* kind) {
    if (name.empty() || !classes.try_emplace(name).second) return;
    scenario.notes.assume_of_pods(fmt::format("The cluster has the {} {}.", kind, in_quotes(name)));
  };
  for (const auto* workloads : {&scenario.workloads, &scenario.background}) {
    for (const Workload& workload : *workloads) {
      if (workload.existing) continue;
      for (const Role& role : workload.templates.front().roles) {
        if (!has_priorities)
          assume(admission.priority_classes, role.pod.priority_class_name, "PriorityClass");
        if (!has_runtimes)
          assume(admission.runtime_classes, role.pod.runtime_class_name, "RuntimeClass");
      }
    }
  }
}

Scenario read_whole_scenario(Value document, std::span<const Value> objects,
                             const ReadObserver& on_read, ReadFor purpose) {
  const std::vector<Path> slices = take_objective_slices(document);
  Scenario scenario = read_scenario(document, objects, on_read, purpose);
  for (std::size_t index = 0; index < slices.size(); ++index) {
    Path& metric = scenario.objectives[index].metric;
    metric.insert(metric.begin(), slices[index].begin(), slices[index].end());
  }
  grow_load(scenario, read_growth(document), document["growth"].origin);
  if (purpose != ReadFor::kSimulation) assume_missing_classes(objects, scenario);
  return scenario;
}

}  // namespace

Inputs Inputs::read(const std::vector<std::string>& paths, const ReadObserver& on_read,
                    ReadFor purpose) {
  Inputs inputs;
  inputs.purpose_ = purpose;
  // Without a Scenario, a result is named after the least path, so that the order of the paths does
  // not matter.
  if (!paths.empty()) inputs.first_ = origin_of_file(std::ranges::min(paths));
  for (const std::string& path : paths) {
    const bool had_scenario = inputs.origin_.source != nullptr;
    inputs.add_path(path, {}, on_read);
    // The subfolders beside a Scenario hold the files that it names, so they get no warning.
    if (!had_scenario && inputs.origin_.source) continue;
    for (std::string& file : yaml_below(path)) inputs.files_below_.insert(std::move(file));
  }
  return inputs;
}

Inputs Inputs::parse(std::string yaml, const std::string& name) {
  Inputs inputs;
  inputs.first_ = Origin::of(name);
  for (Value& document : parse_yaml(std::move(yaml), inputs.first_)) {
    inputs.add_document(std::move(document), {});
  }
  return inputs;
}

std::vector<Inputs> Inputs::read_each(const std::vector<std::string>& paths,
                                      const ReadObserver& on_read) {
  std::vector<Inputs> each;
  std::vector<Inputs> shared;
  for (const std::string& path : paths) {
    for (const std::string& file : files_at(path, {})) {
      Inputs inputs = read({file}, on_read);
      (inputs.origin_.source ? each : shared).push_back(std::move(inputs));
    }
  }
  if (each.empty()) each.emplace_back().first_ = shared.front().first_;
  for (Inputs& inputs : each) {
    for (const Inputs& part : shared) {
      const auto known = [&](const std::string& file) { return inputs.files_.contains(file); };
      if (std::ranges::all_of(part.files_, known)) continue;
      inputs.files_.insert(part.files_.begin(), part.files_.end());
      inputs.empty_files_.insert(part.empty_files_.begin(), part.empty_files_.end());
      inputs.objects_.insert(inputs.objects_.end(), part.objects_.begin(), part.objects_.end());
    }
  }
  return each;
}

bool Inputs::has_read(const std::string& path) const {
  return files_.contains(identity_of_file(path));
}

void Inputs::add_path(const std::string& path, const Origin& named_at,
                      const ReadObserver& on_read) {
  for (const std::string& file : files_at(path, named_at)) {
    if (files_.insert(identity_of_file(file)).second) add_file(file, named_at, on_read);
  }
}

void Inputs::add_file(const std::string& file, const Origin& named_at,
                      const ReadObserver& on_read) {
  std::vector<Value> documents;
  std::error_code unknown;
  try {
    documents = read_documents(file, named_at, on_read, reduce_item);
  } catch (const InputError& error) {
    // A pipe cannot be read again, to see what it was meant to hold.
    if (purpose_ != ReadFor::kCheck || !std::filesystem::is_regular_file(file, unknown)) throw;
    const std::string text = read_file(file, named_at, {});
    if (names_cluster_kind(text)) throw;
    Fingerprint print;
    print.add(text);
    leave_out(error, origin_of_file(file), print.value());
    return;
  }
  const auto is_null = [](const Value& each) { return each.kind == Value::Kind::kNull; };
  // A file of comments was meant to hold nothing.
  if (std::ranges::all_of(documents, is_null) &&
      (!std::filesystem::is_regular_file(file, unknown) ||
       trimmed(read_file(file, named_at, {})).empty()))
    empty_files_.insert(file);
  for (Value& document : documents) add_document(std::move(document), on_read);
}

void Inputs::leave_out(const InputError& error, const Origin& origin, std::uint64_t fingerprint) {
  if (purpose_ != ReadFor::kCheck) throw InputError(error);
  unreadable_.emplace_back(
      LeftOutJob{.origin = origin,
                 .kind = "file",
                 .name = std::filesystem::path(*origin.source).filename().string(),
                 .fingerprint = fingerprint},
      error);
}

void Inputs::add_document(Value document, const ReadObserver& on_read,
                          const std::string& implied_kind) {
  if (document.is_list()) {
    for (Value& item : document.items) add_document(std::move(item), on_read, implied_kind);
    return;
  }
  if (document.kind == Value::Kind::kNull) return;
  // The API server leaves the kind out of the items of a NodeList.
  if (document.is_map() && document.find("kind") == nullptr && !implied_kind.empty()) {
    document.items.push_back(Value::scalar(document.origin, "kind", implied_kind));
  }
  document.key.clear();
  if (const auto error = purpose_ == ReadFor::kCheck ? fault_in_name(document) : std::nullopt) {
    Fingerprint print;
    print.add(document);
    leave_out(*error, document.origin, print.value());
    return;
  }
  const std::string kind = kind_of_object(document);
  if (kind != "Pod" && is_packed(document)) document = unpacked(document);
  const auto items = std::ranges::find(document.items, "items", &Value::key);
  if (kind.ends_with("List") && items != document.items.end()) {
    static_cast<void>(items->list());
    add_document(std::move(*items), on_read, kind.substr(0, kind.size() - 4));
  } else if (!is_scenario(document)) {
    unfold_configuration(document);
    objects_.push_back(std::move(document));
  } else {
    add_scenario(std::move(document), on_read);
  }
}

void Inputs::add_scenario(Value document, const ReadObserver& on_read) {
  if (!origin_.source) origin_ = document.origin;
  if (const Value* extends = document.find("extends")) {
    check_scenario_version(document);
    document.allow_only({"apiVersion", "kind", "extends", "set"});
    for (const NamedFile& file : as_files(*extends)) {
      add_path(resolve_path(file.path, file.origin), file.origin, on_read);
    }
    for (const Setting& each : as_settings(document["set"])) {
      extensions_.push_back(Override::of(each));
    }
  } else if (scenario_) {
    throw InputError(document.origin, "there is already a Scenario at " + scenario_->origin.text(),
                     "give one at a time");
  } else {
    scenario_ = std::move(document);
  }
}

void Inputs::replace_objects(const NamedFile& file, const ReadObserver& on_read) {
  Inputs added;
  added.add_path(resolve_path(file.path, file.origin), file.origin, on_read);
  if (added.scenario_) {
    throw InputError(file.origin, file.path + " holds a Scenario",
                     "include objects only, or give compare both scenarios as inputs");
  }
  std::set<ObjectName> names;
  for (const Value& object : added.objects_) names.insert(name_of_object(object));
  std::erase_if(objects_, [&](const Value& each) { return names.contains(name_of_object(each)); });
  std::ranges::move(added.objects_, std::back_inserter(objects_));
}

void Inputs::report_unread(Scenario& scenario) const {
  for (const auto& [file, error] : unreadable_) scenario.leave_out_or_throw(file, error);
  scenario.empty_files.assign(empty_files_.begin(), empty_files_.end());
  for (const std::string& file : empty_files_) {
    scenario.notes.warn(Origin::of(file),
                        "this file is empty; did the command that wrote it fail?");
  }
  for (const std::string& file : files_below_) {
    if (has_read(file)) continue;
    const std::filesystem::path folder = std::filesystem::path(file).parent_path();
    scenario.notes.warn_of_finding(Origin::of(folder.string()),
                                   "this subfolder is not read; give it as an input too");
    if (purpose_ != ReadFor::kCheck) continue;
    scenario.left_out.push_back({.origin = Origin::of(file, 1),
                                 .kind = "folder",
                                 .name = folder.filename().string() + "/",
                                 .why = "this subfolder is not read",
                                 .remedy = "give " + folder.string() + " as an input too",
                                 .fingerprint = fingerprint_of_folder(folder.string())});
  }
}

Value Inputs::settings(std::span<const Override> overrides) const {
  Value settings = scenario_.value_or(Value{.kind = Value::Kind::kMap, .origin = first_});
  for (const auto list : {std::span(extensions_), overrides}) {
    for (const Override& each : list) {
      if (!each.concerns_objects()) each.apply_to_scenario(settings);
    }
  }
  return settings;
}

std::optional<Inputs> Inputs::with_named_objects(const Value& document,
                                                 std::span<const Override> overrides,
                                                 std::span<const NamedFile> replacing,
                                                 const ReadObserver& on_read) const {
  // A dump can be large, so its objects are copied only to be changed.
  std::optional<Inputs> changed;
  const auto own_copy = [&]() -> Inputs& { return changed ? *changed : changed.emplace(*this); };
  for (const Value& path : document["include"].list()) {
    own_copy().add_path(resolve_path(as_name(path), path.origin), path.origin, on_read);
  }
  for (const auto& [file, named_at] : manifests_named_in(document))
    own_copy().add_path(file, named_at, on_read);
  for (const NamedFile& file : replacing) own_copy().replace_objects(file, on_read);
  for (const auto list : {std::span(extensions_), overrides}) {
    for (const Override& each : list) {
      if (each.concerns_objects()) each.apply_to_objects(own_copy().objects_);
    }
  }
  return changed;
}

Scenario Inputs::scenario(std::span<const Override> common, const VariantChange& change,
                          const ReadObserver& on_read) const {
  std::vector<Override> overrides(common.begin(), common.end());
  for (const Setting& setting : change.set) overrides.push_back(Override::of(setting));
  Value document = settings(overrides);
  const std::optional<Inputs> changed =
      with_named_objects(document, overrides, change.include, on_read);
  const Inputs& whole = changed ? *changed : *this;
  if (scenario_) check_scenario_version(document);
  Scenario scenario = read_whole_scenario(std::move(document), whole.objects_, on_read, purpose_);
  whole.report_unread(scenario);
  return scenario;
}

LoadedDocuments Inputs::side(std::span<const Override> overrides) const {
  Value document = settings(overrides);
  std::optional<Inputs> changed = with_named_objects(document, overrides, {}, {});
  if (scenario_) check_scenario_version(document);
  if (changed) return {std::move(document), std::move(changed->objects_)};
  return {std::move(document), objects_};
}

Scenario Inputs::scenario_of(const LoadedDocuments& side) const {
  Scenario scenario = read_whole_scenario(side.settings, side.objects, {}, purpose_);
  report_unread(scenario);
  return scenario;
}

std::uint64_t Inputs::fingerprint(std::span<const Override> overrides) const {
  Fingerprint print;
  if (scenario_) print.add(*scenario_);
  for (const Value& object : objects_) print.add(unpacked(object));
  for (const auto list : {std::span(extensions_), overrides}) {
    for (const Override& each : list) print.add(each);
  }
  return print.value();
}

}  // namespace muster
