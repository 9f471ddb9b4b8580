#include "formats/init/cluster_dump.hpp"

#include <algorithm>
#include <filesystem>

#include "formats/files.hpp"
#include "formats/objects/object.hpp"
#include "formats/scenario/scenario_reader.hpp"
#include "formats/workloads/job_objects.hpp"
#include "formats/yaml.hpp"
#include "models/text.hpp"

namespace muster::init {
namespace {

std::vector<std::string> files_below(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator at(path, error), end; at != end; at.increment(error)) {
    const std::string name = lower_case(at->path().filename().string());
    const auto is_named = [&](const char* pattern) { return glob_matches(pattern, name); };
    if (name.starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::ranges::any_of(std::array{"*.yaml", "*.yml", "*.json", "*.json.gz"},
                                   is_named) &&
               at->is_regular_file(error)) {
      files.push_back(at->path().string());
    }
  }
  std::ranges::sort(files);
  return files;
}

void add_latest_time(const Value& value, Millis& latest) {
  if (value.key == "creationTimestamp" || value.key.ends_with("Time"))
    latest = std::max(latest, parse_timestamp(value.text).value_or(0));
  // What lies ahead, such as a CronJob's next run, has other names or places.
  if (value.key == "spec" || is_free_form(value)) return;
  for (const Value& item : value.items) add_latest_time(item, latest);
}

class DumpReader {
 public:
  explicit DumpReader(Notes& notes) : notes_(&notes) {}

  void read(const std::string& path) {
    for (Value& document : read_documents(path, {}, drop_unread_fields))
      add(std::move(document), "");
  }

  ClusterDump finish() { return std::move(dump_); }

 private:
  void add(Value document, const std::string& implied_kind) {
    if (document.kind == Value::Kind::kNull) return;
    if (document.is_list()) {
      for (Value& item : document.items) add(std::move(item), implied_kind);
      return;
    }
    const bool has_kind = document.is_map() && document["kind"].is_scalar();
    if (!document.is_map() || (!has_kind && implied_kind.empty()) || is_scenario(document)) {
      notes_->warn(document.origin.at_line(0), "what is no Kubernetes object is passed over");
      return;
    }
    if (!has_kind)
      document.items.push_back({Value::Kind::kScalar, document.origin, "kind", implied_kind});
    document.key.clear();
    const std::string kind = document["kind"].text;
    const auto items = std::ranges::find(document.items, "items", &Value::key);
    if (kind.ends_with("List") && items != document.items.end()) {
      add(std::move(*items), kind.substr(0, kind.size() - 4));
    } else if (kind != "Secret") {
      add_object(std::move(document));
    }
  }

  void add_object(Value object) {
    unfold_configuration(object);
    add_latest_time(object, dump_.now);
    const ObjectName name = name_of_object(object);
    if (name.kind == "ConfigMap") add_scheduler_configuration(object["data"]);
    // Manifests that share a name may well be different jobs.
    const bool stands_alone = is_job_object(name) && !is_from_cluster(object);
    const auto [at, is_new] = positions_.try_emplace(name, dump_.objects.size());
    if (is_new || stands_alone) {
      dump_.objects.push_back(std::move(object));
    } else {
      dump_.objects[at->second] = std::move(object);
    }
  }

  // A second kube-scheduler keeps its configuration in a ConfigMap.
  void add_scheduler_configuration(const Value& data) {
    for (const Value& file : data.map()) {
      if (file.text.find("kind: KubeSchedulerConfiguration") == std::string::npos) continue;
      try {
        for (Value& document : parse_embedded_yaml(file)) add(std::move(document), "");
      } catch (const InputError& error) {
        notes_->warn({}, error.what());
      }
    }
  }

  Notes* notes_;
  ClusterDump dump_;
  std::map<ObjectName, std::size_t> positions_;
};

}  // namespace

std::vector<const Value*> ClusterDump::of_kind(std::string_view kind) const {
  std::vector<const Value*> found;
  for (const Value& object : objects) {
    if (object["kind"].text == kind) found.push_back(&object);
  }
  return found;
}

ClusterDump read_cluster_dump(const std::vector<std::string>& paths, Notes& notes) {
  DumpReader reader(notes);
  for (const std::string& path : paths) {
    for (const std::string& file : files_below(path)) reader.read(file);
  }
  return reader.finish();
}

bool is_from_cluster(const Value& object) {
  const Value& metadata = object["metadata"];
  return metadata.find("uid") != nullptr || metadata.find("creationTimestamp") != nullptr;
}

}  // namespace muster::init
