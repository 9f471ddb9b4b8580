// Finished job objects and Pods, as kubectl prints them.

#include <array>

#include "document/yaml_node_value.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/dumps/objects.hpp"
#include "import/history/pod_history.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/scenario/scenario_reader.hpp"
#include "import/workloads/framework.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/operators.hpp"

namespace muster {
namespace {

std::string application_id_in(const Value& status) {
  for (const Framework* framework : frameworks()) {
    const std::string_view key = framework->status.application_id_field;
    if (!key.empty() && status[key].is_scalar()) return status[key].text;
  }
  return "";
}

class ObjectJobs {
 public:
  ObjectJobs(TraceReading& reading, std::span<const Value> objects)
      : reading_(&reading), operators_(objects) {}

  void add(const Value& object) {
    PodRecord record = record_of_object(object);
    if (operators_.is_part_of_a_job(object)) return;
    const JobTimes& times = record.times;
    if (!times.created || !times.runtime()) {
      reading_->pass_over(times.created ? kNoRuntime : kNoSubmitTime);
      return;
    }
    const ParsedJob& job = parse_once(object);
    if (!job.fault.empty()) {
      ++reading_->record_warnings["skipped, as it cannot be read (" + job.fault + ")"];
      return;
    }
    for (const std::string& warning : job.warnings) ++reading_->record_warnings[warning];
    reading_->records.push_back({.head = std::move(record),
                                 .kind = object["kind"].text,
                                 .application_id = application_id_in(object["status"]),
                                 .description = job.description});
  }

 private:
  struct ParsedJob {
    std::shared_ptr<const JobDescription> description;
    // What its reader says of it, with no place.
    std::vector<std::string> warnings;
    // Why the object cannot be read, if it cannot.
    std::string fault;
  };

  // Each shape is read once.
  const ParsedJob& parse_once(const Value& object) {
    const YamlNode excerpt = excerpt_of_object(object);
    const Value* referenced = operators_.referenced_by(object, name_of_object(object).name_space);
    const auto [at, is_new] = shapes_.try_emplace({shape_of(excerpt), referenced});
    if (!is_new) return at->second;
    try {
      std::vector<Value> objects = {value_of(excerpt, object.origin)};
      if (referenced != nullptr) objects.push_back(*referenced);
      Scenario read = read_scenario(value_of({}, object.origin), objects);
      if (read.workloads.empty() && read.background.empty()) {
        at->second.fault = "it has no pods of its own";
        return at->second;
      }
      for (const std::string& warning : read.notes.warnings()) {
        const std::string place = object.origin.text() + ": ";
        at->second.warnings.push_back(
            warning.substr(warning.starts_with(place) ? place.size() : 0));
      }
      at->second.description =
          JobDescription::of((read.workloads.empty() ? read.background : read.workloads).at(0));
    } catch (const InputError& error) {
      at->second.fault = error.what();
    }
    return at->second;
  }

  TraceReading* reading_;
  Operators operators_;
  std::map<std::pair<std::string, const Value*>, ParsedJob> shapes_;
};

}  // namespace

void read_object_trace(TraceReading& reading) {
  // Exports that overlap hold an object twice. The copy that shows its end is preferred.
  std::map<std::pair<ObjectName, std::string>, Value> objects;
  reading.files.each([&](const TraceFile& file) {
    for (Value& object : objects_in(file.text, file.origin, reading.notes)) {
      const std::pair key(name_of_object(object), object["metadata"]["creationTimestamp"].text);
      Value& known = objects[key];
      if (!known.is_map() || times_of_object(object).ended) known = std::move(object);
    }
  });
  std::vector<Value> linked;
  for (const auto& [key, object] : objects) {
    const std::string& kind = key.first.kind;
    if (find_referenced_kind(kind) != nullptr || is_referring_kind(kind)) linked.push_back(object);
  }
  ObjectJobs jobs(reading, linked);
  JobObjectNames known_jobs;
  for (const auto& [key, object] : objects) {
    if (!is_job_object(key.first)) continue;
    jobs.add(object);
    known_jobs.add(key.first);
  }
  std::vector<PodRecord> pods;
  for (const auto& [key, object] : objects) {
    if (key.first.kind != "Pod" || known_jobs.cover(object)) continue;
    Notes ignored;
    const PodTemplate spec = read_pod(object, ignored);
    PodRecord& record = pods.emplace_back(record_of_object(object));
    record.requests = requests_of(spec);
    record.priority_class = spec.priority.value_or(0) != 0 ? class_of_priority(*spec.priority) : "";
  }
  add_pod_history(pods, HistoryRecord::Source::kPodObjects, reading);
}

}  // namespace muster
