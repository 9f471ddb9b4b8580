#include <algorithm>

#include "import/dumps/excerpt.hpp"
#include "import/init/observed_job.hpp"
#include "import/objects/object.hpp"
#include "import/workloads/fields.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster::init {
namespace {

ObservedJob observed_job_of(const Value& object) {
  const ObjectName name = name_of_object(object);
  ObservedJob seen;
  seen.name = name.name.empty() ? object["metadata"]["generateName"].text : name.name;
  seen.name_space = name.name_space;
  seen.kind = name.kind;
  seen.origin = object.origin;
  seen.description = YamlNode::map("manifest", excerpt_of_object(object));
  seen.times = times_of_object(object);
  seen.has_own_name = !is_from_cluster(object);
  const int at_once = std::max(1, replicas_in(object["spec"], "parallelism", 1));
  seen.turns = std::max(1, (replicas_in(object["spec"], "completions", 1) + at_once - 1) / at_once);
  seen.shape = shape_of(seen.description);
  const Value& conf = object["spec"]["sparkConf"];
  if (std::ranges::any_of(conf.items,
                          [](auto& each) { return each.key.ends_with("TemplateFile"); }))
    seen.description.at("manifest").guess =
        "Its conf names template files, which a dump does not hold. They are left out.";
  if (object["spec"]["template"]["metadata"]["annotations"].find("scheduling.k8s.io/group-name") !=
      nullptr)
    seen.description.at("manifest").guess =
        "Its pods name a PodGroup of Volcano's, whose minimum and queue are left out.";
  return seen;
}

// The job that a CronJob or ScheduledSparkApplication would create.
Value job_of_schedule(const Value& schedule) {
  const bool is_spark = schedule["kind"].text != "CronJob";
  const Value& spec = schedule["spec"];
  Value job = schedule.only({"apiVersion", "kind", "metadata"});
  std::ranges::find(job.items, "kind", &Value::key)->text = is_spark ? "SparkApplication" : "Job";
  std::ranges::find(job.items, "metadata", &Value::key)->items =
      schedule["metadata"].only({"name", "namespace"}).items;
  for (const Value& tags : spec["jobTemplate"]["metadata"].only({"labels", "annotations"}).items)
    std::ranges::find(job.items, "metadata", &Value::key)->items.push_back(tags);
  job.items.emplace_back(is_spark ? spec["template"] : spec["jobTemplate"]["spec"]).key = "spec";
  return job;
}

}  // namespace

std::vector<ObservedJob> jobs_observed_in_objects(const ClusterDump& dump) {
  std::vector<ObservedJob> observed;
  for (const Value& object : dump.objects) {
    const ObjectName name = name_of_object(object);
    if (name.kind == "CronJob" || name.kind == "ScheduledSparkApplication") {
      if (object["spec"]["suspend"].text == "true" || name.name.empty()) continue;
      ObservedJob& seen = observed.emplace_back(observed_job_of(job_of_schedule(object)));
      seen.schedule = &object;
      seen.shape.clear();
    } else if (is_job_object(name)) {
      const Value& owner = owner_of(object);
      // A RayJob's cluster, or an MPIJob's launcher.
      if (is_job_object({.kind = owner["kind"].text})) continue;
      ObservedJob& seen = observed.emplace_back(observed_job_of(object));
      if (owner["kind"].text != "CronJob" && owner["kind"].text != "ScheduledSparkApplication")
        continue;
      seen.name = owner["name"].text;
      seen.has_own_name = true;
      seen.shape.clear();
    }
  }
  return observed;
}

}  // namespace muster::init
