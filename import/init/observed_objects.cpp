#include <algorithm>

#include <fmt/format.h>
#include "import/dumps/excerpt.hpp"
#include "import/history/job_names.hpp"
#include "import/init/observed_job.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/job_objects.hpp"
#include "import/workloads/schedules.hpp"

namespace muster::init {
namespace {

ObservedJob observed_job_of(const Value& object) {
  const ObjectName name = name_of_object(object);
  ObservedJob seen;
  seen.name = name.name.empty() ? object["metadata"]["generateName"].text : name.name;
  seen.name_space = name.name_space;
  seen.kind = name.kind;
  seen.is_cluster = find_job_kind({.kind = name.kind})->is_cluster;
  seen.origin = object.origin;
  seen.description = YamlNode::map("manifest", excerpt_of_object(object));
  seen.times = times_of_object(object);
  seen.has_own_name = !is_from_cluster(object);
  seen.is_object = true;
  seen.shape = shape_of(seen.description);
  name_after(object, seen);
  for (const Framework* framework : frameworks()) {
    if (framework->init.observe != nullptr) framework->init.observe(object, seen);
  }
  const SchedulerPlugin& gang_scheduler = default_gang_scheduler();
  if (object["spec"]["template"]["metadata"]["annotations"].find(
          gang_scheduler.answers.reader.inputs.group_key) != nullptr)
    seen.description.at("manifest").guess =
        fmt::format("Its pods name a PodGroup of {}'s, whose minimum and queue are left out.",
                    gang_scheduler.traits.title);
  return seen;
}

}  // namespace

void name_after(const Value& object, ObservedJob& seen) {
  PodRecord record = record_of_object(object);
  if (record.name.empty()) record.name = seen.name;
  seen.recurring_name = recurring_name_of(record);
  if (stated_recurring_name(record).empty()) return;
  seen.name = seen.recurring_name;
  seen.has_own_name = true;
  seen.shape.clear();
}

std::vector<ObservedJob> jobs_observed_in_objects(const ClusterDump& dump) {
  std::vector<ObservedJob> observed;
  const Operators operators(dump.objects);
  for (const Value& object : dump.objects) {
    const ObjectName name = name_of_object(object);
    if (const ScheduleKind* schedule = find_schedule_kind(name)) {
      if (object["spec"]["suspend"].text == "true" || name.name.empty()) continue;
      ObservedJob& seen =
          observed.emplace_back(observed_job_of(job_of_schedule(object, *schedule)));
      seen.schedule = &object;
      seen.recurring_name = name.name;
      seen.shape.clear();
    } else if (is_job_object(name)) {
      if (operators.is_part_of_a_job(object)) continue;
      ObservedJob& seen = observed.emplace_back(observed_job_of(object));
      const Value* referenced = operators.referenced_by(object, name.name_space);
      if (referenced != nullptr && !seen.shape.empty())
        seen.shape += name_of_object(*referenced).name;
    }
  }
  return observed;
}

}  // namespace muster::init
