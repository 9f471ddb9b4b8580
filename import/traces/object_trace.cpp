// Finished job objects and Pods, as kubectl prints them.

#include <array>

#include "document/yaml_node_value.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/dumps/objects.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/scenario/scenario_reader.hpp"
#include "import/traces/pod_history.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {
namespace {

PodRecord record_of_object(const Value& object) {
  const ObjectName name = name_of_object(object);
  PodRecord record{.origin = object.origin,
                   .name_space = name.name_space,
                   .name = name.name,
                   .owner_kind = owner_of(object)["kind"].text,
                   .owner_name = owner_of(object)["name"].text,
                   .times = times_of_object(object)};
  for (const char* tags : {"annotations", "labels"}) {
    for (const Value& tag : object["metadata"][tags].map())
      record.tags[metric_name(tag.key)] = tag.text;
  }
  return record;
}

class ObjectJobs {
 public:
  explicit ObjectJobs(TraceReading& reading) : reading_(&reading) {}

  void add(const Value& object) {
    PodRecord record = record_of_object(object);
    // A job object that another owns, such as its launcher, is part of that job.
    if (is_job_object({.kind = record.owner_kind})) return;
    const JobTimes& times = record.times;
    if (!times.created || !times.runtime()) {
      ++reading_->record_warnings[times.created ? kNoRuntime : kNoSubmitTime];
      return;
    }
    const ParsedJob& job = parse_once(object);
    if (!job.fault.empty()) {
      ++reading_->record_warnings["skipped, as it cannot be read (" + job.fault + ")"];
      return;
    }
    Submission submission{*times.created, times.runtime(), job.job_template};
    if (times.shows_wait) {
      submission.recorded_wait = std::max<Millis>(0, *times.started - *times.created);
    } else {
      ++reading_->record_warnings["the status shows no wait, so any counts as run time"];
    }
    record.owner_kind = object["kind"].text;
    reading_->trace.add(submission, {group_of(record, *reading_), job.queue, record.name_space},
                        object.origin);
  }

 private:
  struct ParsedJob {
    int job_template = 0;
    std::string queue;
    // Why the object cannot be read, if it cannot.
    std::string fault;
  };

  // Each shape is read once.
  const ParsedJob& parse_once(const Value& object) {
    const YamlNode excerpt = excerpt_of_object(object);
    const auto [at, is_new] = shapes_.try_emplace(shape_of(excerpt));
    if (!is_new) return at->second;
    try {
      Scenario read =
          read_scenario(value_of({}, object.origin), std::array{value_of(excerpt, object.origin)});
      if (read.workloads.empty() && read.background.empty()) {
        at->second.fault = "it has no pods of its own";
        return at->second;
      }
      Workload& workload = (read.workloads.empty() ? read.background : read.workloads).at(0);
      JobTemplate& job_template = workload.templates.front();
      job_template.group.priority_class_name = workload.group_priority_class();
      // A status has no run time for each pod of a job with completions, so the pods that run in
      // parallel are taken to run for the whole job.
      job_template.completions.reset();
      // Pods that stay until someone deletes them would fill the cluster in a replay, where nobody
      // does.
      for (Role& role : job_template.roles)
        role.retention_after_job =
            role.retention_after_job == kNever ? 0 : role.retention_after_job;
      std::string queue = workload.queue_setting() == kDefaultQueue ? "" : workload.queue_setting();
      // An admitter's labels are on the job object, but they differ between the jobs of one
      // replayed workload, so the pods carry them instead.
      for (const YamlNode& label : excerpt["metadata"]["labels"].items) {
        if (!has_admitter_prefix(label.key)) continue;
        for (Role& role : job_template.roles) role.pod.labels[label.key] = label.scalar;
        if (is_admitter_queue_label(label.key)) queue = label.scalar;
      }
      at->second = {reading_->trace.add_template(std::move(job_template)), queue};
    } catch (const InputError& error) {
      at->second.fault = error.what();
    }
    return at->second;
  }

  TraceReading* reading_;
  std::map<std::string, ParsedJob> shapes_;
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
  ObjectJobs jobs(reading);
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
  add_pod_history(pods, reading);
}

}  // namespace muster
