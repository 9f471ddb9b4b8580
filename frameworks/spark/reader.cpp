#include "frameworks/spark/reader.hpp"

#include <array>

#include "document/files.hpp"
#include "document/scalars.hpp"
#include "frameworks/spark/history/replay_reader.hpp"
#include "frameworks/spark/submit.hpp"
#include "import/objects/known_fields.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/kinds.hpp"
#include "import/workloads/network_topology.hpp"

namespace muster {
namespace {

constexpr auto kTypes = std::to_array<std::pair<std::string_view, SparkType>>(
    {{"java", SparkType::kJava}, {"python", SparkType::kPython}, {"r", SparkType::kR}});

Value only_document(std::string path, const Origin& origin, const std::string& kind,
                    const ReadObserver& on_read) {
  for (const std::string_view scheme : {"file://", "local://"}) {
    if (path.starts_with(scheme)) path.erase(0, scheme.size());
  }
  std::vector<Value> documents = read_documents(resolve_path(path, origin), origin, on_read);
  std::erase_if(documents, [](const Value& each) { return each.kind == Value::Kind::kNull; });
  if (documents.size() != 1)
    throw InputError(origin, path + " is not one " + kind + " template",
                     "put one " + kind + " in it");
  return std::move(documents.front());
}

SparkFiles::Group read_group_template(const Value& document, Notes& notes) {
  const Value& spec = document["spec"];
  find_misspelt_keys(
      document,
      object_fields({.scheduling = "minMember minResources minTaskMember networkTopology "
                                   "priorityClassName queue subGroupPolicy"}),
      notes);
  SparkFiles::Group group{
      {.stated = read_resources(spec["minResources"], notes),
       .priority_class_name = as_text(spec["priorityClassName"]),
       .origin = document.find("spec") != nullptr ? spec.origin : document.origin}};
  group.rule.layout = group_layout_in(spec);
  read_if_given(spec, "minMember", group.rule.min_member, integer_in(0));
  read_if_given(spec, "queue", group.queue, as_name);
  return group;
}

SparkConf read_properties(const std::string& path, const Origin& named_at,
                          const ReadObserver& on_read, Notes& notes) {
  const std::string text = read_file(path, named_at, on_read);
  if (text.empty()) notes.warn(Origin::of(path), "this file is empty, so Spark has its defaults");
  return parse_properties(text, Origin::of(path));
}

// From the lowest rank up: spark-defaults.conf, a properties file, the command line, and conf.
SparkJob read_layers(const Value& spark, const Value& submit, std::optional<std::string> properties,
                     const ReadObserver& on_read, Notes& notes) {
  SparkJob job{.conf = SparkConf(spark.origin)};
  const SubmitLine line = parse_submit_line(as_text(submit), submit.origin, notes);
  if (line.properties_file && !properties)
    properties = resolve_path(*line.properties_file, submit.origin);
  if (const Value* defaults = spark.find("defaultsFile")) {
    if (!properties || line.loads_defaults) {
      job.conf.override_with(read_properties(resolve_path(as_name(*defaults), defaults->origin),
                                             defaults->origin, on_read, notes));
    } else {
      notes.warn(defaults->origin,
                 "Spark skips defaultsFile beside a properties file, unless it is given "
                 "--load-spark-defaults");
    }
  }
  if (properties)
    job.conf.override_with(read_properties(*properties, spark.origin, on_read, notes));
  job.conf.override_with(line.conf);
  job.conf.override_with(as_spark_conf(spark["conf"]));
  job.type = line.type;
  if (const Value* log = spark.find("eventLog")) {
    add_event_log(*log, job, on_read, notes);
  } else if (spark.find("type") == nullptr && !submit.is_scalar()) {
    notes.assume_of_pods(
        "Spark jobs without a type are java; python and r get more memory overhead.");
  }
  if (submit.is_scalar() && !job.conf.has("spark.submit.deployMode"))
    notes.assume_of_pods("A spark-submit line without --deploy-mode runs in cluster mode.");
  return job;
}

void read_minimum(const Value& minimum, SparkJob& job, Notes& notes) {
  if (minimum.is_map()) {
    job.min_resources = read_resources(minimum, notes);
  } else if (minimum.text == "auto") {
    job.sum_min_resources = true;
  } else {
    minimum.refuse("which is neither auto nor amounts", "write auto or {cpu: 4, memory: 8Gi}");
  }
}

// A text by itself is a command line, or the name of a properties file.
Value in_long_form(const Value& spark) {
  if (!spark.is_scalar()) return spark;
  Value entry = spark;
  entry.key = is_submit_line(spark.text) ? "submit" : "propertiesFile";
  return {.kind = Value::Kind::kMap, .origin = spark.origin, .key = spark.key, .items = {entry}};
}

}  // namespace

bool is_submit_line(const std::string& text) {
  return text.find("-submit") != std::string::npos || text.starts_with('-');
}

SparkConf as_spark_conf(const Value& map) {
  SparkConf conf(map.origin);
  for (const Value* entry : entries_of(map)) {
    if (entry->kind != Value::Kind::kNull) conf.set(entry->key, as_text(*entry), entry->origin);
  }
  return conf;
}

SparkFiles spark_files(const ReadObserver& on_read, Notes& notes) {
  return {
      [&on_read, &notes](const std::string& path, const SettingSource& setting) {
        return read_traced_pod(only_document(path, setting.origin, "Pod", on_read), setting.setting,
                               notes);
      },
      [&on_read, &notes](const std::string& path, const Origin& origin) {
        return read_group_template(only_document(path, origin, "PodGroup", on_read), notes);
      },
      // A job is built again for the attempts that fall back, and a log can be large.
      [&on_read, &notes, stages = std::shared_ptr<const StageGraph>()](const Value& path) mutable {
        if (!stages) stages = read_logged_stages(path, on_read, notes);
        return stages;
      }};
}

BuiltJob build_spark_entry(SparkJob job, const Value& entry, const ReadObserver& on_read,
                           Notes& notes) {
  if (const Value* type = entry.find("type")) job.type = as_choice(*type, kTypes);
  job.behaviour = read_behaviour(entry);
  if (const Value* minimum = entry.find("minResources")) read_minimum(*minimum, job, notes);
  return with_behaviour(build_spark(job, spark_files(on_read, notes), notes), entry, notes);
}

Workloads read_spark(const Value& value, const Workload& base, WorkloadContext& context) {
  const Value spark = in_long_form(value);
  spark.allow_only(with_behaviour_keys(
      {"conf", "type", "submit", "propertiesFile", "defaultsFile", "minResources"}));
  Notes& notes = context.notes();
  const ReadObserver& on_read = context.on_read();
  const auto build = [&](const Workload& workload, std::optional<std::string> properties) {
    SparkJob job = read_layers(spark, spark["submit"], std::move(properties), on_read, notes);
    return with_build(workload, build_spark_entry(std::move(job), spark, on_read, notes), notes);
  };
  const Value* pattern = spark.find("propertiesFile");
  if (pattern == nullptr) return {build(base, {})};
  Workloads workloads;
  const FileMatches matches = files_matching(*pattern);
  for (const std::string& file : matches.files)
    workloads.push_back(build(matches.by_pattern ? part_of(base, stem_of(file)) : base, file));
  return workloads;
}

}  // namespace muster
