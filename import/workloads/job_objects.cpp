#include "import/workloads/job_objects.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "document/files.hpp"
#include "document/scalars.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/kinds.hpp"
#include "import/workloads/manifest_readers.hpp"
#include "models/kube/names.hpp"

namespace muster {
namespace {

struct JobReader {
  std::string_view group;
  std::string_view kind;
  Build (*read)(const Value&, const SparkBehaviour&, Notes&);
};

template <Build (*Read)(const Value&, Notes&)>
Build without_spark(const Value& object, const SparkBehaviour& /*behaviour*/, Notes& notes) {
  return Read(object, notes);
}

constexpr auto kJobReaders = std::to_array<JobReader>({
    {"batch", "Job", without_spark<read_batch_job>},
    {"batch.volcano.sh", "Job", without_spark<read_volcano_job>},
    {"kubeflow.org", "MPIJob", without_spark<read_kubeflow_job>},
    {"kubeflow.org", "PyTorchJob", without_spark<read_kubeflow_job>},
    {"kubeflow.org", "TFJob", without_spark<read_kubeflow_job>},
    {"kubernetes.dask.org", "DaskCluster", without_spark<read_dask>},
    {"kubernetes.dask.org", "DaskJob", without_spark<read_dask>},
    {"ray.io", "RayCluster", without_spark<read_ray>},
    {"ray.io", "RayJob", without_spark<read_ray>},
    {"sparkoperator.k8s.io", "SparkApplication", read_spark_application},
});

const JobReader* job_reader_for(const ObjectName& name) {
  const auto* const found = std::ranges::find_if(kJobReaders, [&](const JobReader& each) {
    return each.kind == name.kind && (name.group.empty() || each.group == name.group);
  });
  return found == kJobReaders.end() ? nullptr : found;
}

std::string job_name_of(const Value& object) {
  const Value* prefix = object["metadata"].find("generateName");
  if (prefix == nullptr || object["metadata"].find("name") != nullptr) return required_name(object);
  const std::string name = as_name(*prefix);
  return name.substr(0, std::max<std::size_t>(1, name.find_last_not_of('-') + 1));
}

void read_kueue_labels(const Value& object, Workload& workload, Notes& notes) {
  for (const char* key : {"labels", "annotations"}) {
    for (const Value& entry : object["metadata"][key].map()) {
      if (entry.key.starts_with(kKueuePrefix)) workload.own_labels[entry.key] = as_text(entry);
    }
  }
  if (!workload.own_labels.contains(kKueueQueueLabel)) return;
  // It is Kueue that lets such a job go on.
  for (const Value* spec : {&object["spec"], &object["spec"]["runPolicy"]})
    notes.withdraw((*spec)["suspend"].origin, kSuspendWarning);
}

// `entry` is the workload's `manifest` in its long form, or a null.
Workload read_job_object(const Value& object, const Value& entry, Workload base, Notes& notes) {
  const ObjectName name = name_of_object(object);
  if (base.name_space == "default") base.name_space = name.name_space;
  Build build = with_behaviour(job_reader_for(name)->read(object, spark_behaviour_in(entry), notes),
                               entry, notes);
  build.name_space.clear();
  read_kueue_labels(object, base, notes);
  return with_build(std::move(base), std::move(build), notes);
}

bool is_inline_manifest(const Value& manifest) {
  return manifest.is_map() && manifest.find("kind") != nullptr;
}

const Value& path_in(const Value& manifest) {
  if (manifest.is_map()) manifest.allow_only(with_behaviour_keys({"file"}));
  return manifest.is_map() ? manifest.require("file") : manifest;
}

// Each operator has its own place for the phase, and its own words.
bool has_ended(const Value& status) {
  std::vector<std::string> phases = {status["applicationState"]["state"].text,
                                     status["jobStatus"].text,
                                     status["state"].is_map() ? status["state"]["phase"].text : ""};
  for (const Value& condition : status["conditions"].list()) {
    if (lower_case(condition["status"].text) == "true") phases.push_back(condition["type"].text);
  }
  const std::set<std::string> endings = {"aborted",   "complete",   "completed",
                                         "failed",    "stopped",    "submission_failed",
                                         "succeeded", "successful", "terminated"};
  return std::ranges::any_of(
      phases, [&](const auto& phase) { return endings.contains(lower_case(phase)); });
}

// An operator's pods and groups can belong to an object in between, whose name begins with the
// job's.
class DumpedJobs {
 public:
  explicit DumpedJobs(const Dump& dump) {
    for (const Dump::Pod& pod : dump.pods)
      owners_.insert(pod.spec.name_space + "/" + pod.owner_name);
    for (const Dump::Group& group : dump.groups)
      owners_.insert(group.name_space + "/" + group.owner_name);
  }

  [[nodiscard]] bool cover(const Value& object) const {
    const std::string name = name_of_object(object).qualified();
    if (owners_.contains(name) || has_ended(object["status"])) return true;
    if (object["metadata"].find("uid") == nullptr) return false;
    const auto owners = object["metadata"]["ownerReferences"].list();
    const auto next = owners_.lower_bound(name + "-");
    return (next != owners_.end() && next->starts_with(name + "-")) ||
           std::ranges::any_of(owners, [](const Value& owner) {
             return is_job_object({.kind = owner["kind"].text});
           });
  }

 private:
  std::set<std::string> owners_;
};

}  // namespace

std::vector<std::string> job_object_kinds() {
  std::vector<std::string> kinds;
  kinds.reserve(kJobReaders.size());
  for (const JobReader& each : kJobReaders) kinds.emplace_back(each.kind);
  return kinds;
}

bool is_job_object(const ObjectName& name) { return job_reader_for(name) != nullptr; }

void add_job_objects(std::span<const Value* const> objects, const Dump& dump, Scenario& scenario) {
  const DumpedJobs dumped(dump);
  std::set<std::string> names;
  for (const Workload& each : scenario.workloads) names.insert(each.name);
  for (const Value* object : objects) {
    const ObjectName id = name_of_object(*object);
    if (dumped.cover(*object)) {
      ++scenario.skipped[id.kind];
      continue;
    }
    Workload base{.name = job_name_of(*object), .origin = object->origin, .unlisted = true};
    if (names.contains(base.name)) base.name = id.name_space + "/" + base.name;
    if (!names.insert(base.name).second) base.name = id.kind + "/" + base.name;
    try {
      hand_down_to_pods(
          scenario.workloads.emplace_back(read_job_object(*object, {}, base, scenario.notes)));
    } catch (const InputError& error) {
      // One job that a cluster holds must not stand in the way of questions about the rest.
      if ((*object)["metadata"].find("uid") == nullptr) throw;
      scenario.notes.warn({}, in_quotes(base.name) + " is left out: " + error.what());
    }
  }
}

Workloads read_manifest(const Value& manifest, const Workload& base, WorkloadContext& context) {
  if (is_inline_manifest(manifest)) {
    if (!is_job_object(name_of_object(manifest)))
      manifest["kind"].refuse("which is no kind of job", "give a job object, or a path to one");
    return {read_job_object(manifest, {}, base, context.notes())};
  }
  const Value& path = path_in(manifest);
  const FileMatches matches = files_matching(path);
  std::vector<const Value*> objects;
  for (const std::string& file : matches.files) append_to(objects, context.take_job_objects(file));
  if (objects.empty()) {
    path.refuse("which holds no job",
                "name a SparkApplication, Kubeflow job, Volcano Job, RayJob, DaskJob or batch Job");
  }
  Workloads workloads;
  const bool alone = objects.size() == 1 && !matches.by_pattern;
  for (const Value* object : objects)
    workloads.push_back(read_job_object(*object, manifest.is_map() ? manifest : Value(),
                                        alone ? base : part_of(base, job_name_of(*object)),
                                        context.notes()));
  return workloads;
}

std::vector<std::pair<std::string, Origin>> manifests_named_in(const Value& document) {
  std::vector<std::pair<std::string, Origin>> files;
  const auto add = [&](const Value& workload) {
    if (workload.find("manifest") == nullptr || is_inline_manifest(workload["manifest"])) return;
    const Value& path = path_in(workload["manifest"]);
    for (const std::string& file : files_matching(path).files)
      files.emplace_back(file, path.origin);
  };
  for (const Value& workload : document["workloads"].list()) {
    add(workload);
    for (const Value& task : workload["workflow"]["tasks"].list()) add(task);
  }
  return files;
}

}  // namespace muster
