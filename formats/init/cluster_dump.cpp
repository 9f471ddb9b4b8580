#include "formats/init/cluster_dump.hpp"

#include <algorithm>
#include <filesystem>

#include "formats/files.hpp"
#include "formats/init/excerpt.hpp"
#include "formats/init/objects.hpp"
#include "formats/traces/alibaba.hpp"
#include "formats/traces/recognition.hpp"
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
  if (value.key == "spec" || is_free_form(value)) return;
  for (const Value& item : value.items) add_latest_time(item, latest);
}

class DumpReader {
 public:
  explicit DumpReader(Notes& notes) : notes_(&notes) {}

  void read(const std::string& path) {
    const TraceFile file = TraceFile::read(path);
    const std::string format = trace_format_of(file);
    if (format.empty() && is_alibaba_node_list(file.text)) {
      for (Value& node : read_alibaba_nodes(file.text, file.origin)) add_object(std::move(node));
    } else if (format.empty() || format == "objects") {
      for (Value& object : objects_in(file.text, file.origin, *notes_))
        add_object(std::move(object));
    } else {
      add_trace(path, trace_settings_for(file, format));
    }
  }

  ClusterDump finish() { return std::move(dump_); }

 private:
  void add_trace(const std::string& path, Draft settings) {
    if (path == kStandardInput)
      throw InputError(Origin::of("<stdin>"), "a scenario cannot replay standard input",
                       "save it to a file");
    // Where the scenario will be saved is not known.
    const Draft file = Draft::text(identity_of_file(path));
    // The answers to several queries, or for several days, make one history.
    for (ClusterDump::History& each : dump_.histories) {
      if (shape_of(each.settings) != shape_of(settings) ||
          settings["format"].scalar == "spark-events")
        continue;
      each.files.items.push_back(file);
      return;
    }
    dump_.histories.push_back({Draft::list({file}), std::move(settings)});
  }

  void add_object(Value object) {
    if (object["kind"].text == "ConfigMap") add_scheduler_configuration(object["data"]);
    unfold_configuration(object);
    const ObjectName name = name_of_object(object);
    // Other kinds have times that lie ahead, such as a certificate's renewal.
    if (name.kind == "Node" || name.kind == "Pod" || is_job_object(name))
      add_latest_time(object, dump_.now);
    // Manifests that share a name may well be different jobs.
    const bool stands_alone = is_job_object(name) && !is_from_cluster(object);
    const auto [at, is_new] = positions_.try_emplace(name, dump_.objects.size());
    if (is_new || stands_alone) {
      dump_.objects.push_back(std::move(object));
    } else {
      dump_.objects[at->second] = std::move(object);
    }
  }

  // Kueue and a second kube-scheduler keep their configuration in a ConfigMap.
  void add_scheduler_configuration(const Value& data) {
    for (const Value& file : data.map()) {
      if (file.text.find("kubescheduler.config.k8s.io/") == std::string::npos &&
          file.text.find("config.kueue.x-k8s.io/") == std::string::npos)
        continue;
      try {
        for (Value& document : parse_embedded_yaml(file)) {
          document.key.clear();
          if (document.is_map() && document["kind"].text.ends_with("Configuration"))
            add_object(std::move(document));
        }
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
