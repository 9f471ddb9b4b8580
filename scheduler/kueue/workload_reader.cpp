#include "base/limits.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "scheduler/kueue/details.hpp"
#include "scheduler/kueue/object_readers.hpp"
#include "scheduler/kueue/plugin.hpp"
#include "scheduler/kueue/topology/reader.hpp"

namespace muster::kueue {
namespace {

// Null unless the condition is there and true.
const Value* true_condition(const Value& object, std::string_view type) {
  for (const Value& each : object["status"]["conditions"].list()) {
    if (each["type"].text == type && lower_case(each["status"].text) == "true") return &each;
  }
  return nullptr;
}

void read_admission(const Value& object, const std::vector<Dump::PodSet>& sets,
                    ExistingGroup& group) {
  const Value* reserved = true_condition(object, "QuotaReserved");
  if (reserved != nullptr)
    read_if_given(*reserved, "lastTransitionTime", group.admitted_at, as_timestamp);
  DumpedAdmission admission;
  for (const Value& assignment : object["status"]["admission"]["podSetAssignments"].list()) {
    const std::string name =
        assignment.find("name") != nullptr ? as_name(assignment["name"]) : "main";
    DumpedPodSet& own = admission[name];
    for (const Value& flavor : assignment["flavors"].map())
      own.flavors[flavor.key] = as_name(flavor);
    own.domains = read_topology_assignment(assignment["topologyAssignment"]);
    const auto set = std::ranges::find(sets, name, &Dump::PodSet::name);
    if (set != sets.end() && !own.domains.empty()) own.pod = set->pod;
  }
  group.details = std::move(admission);
}

}  // namespace

void read_workload(const Value& object, ObjectReading& reading) {
  const Value& spec = object.require("spec");
  if (true_condition(object, "Finished") != nullptr ||
      (spec.find("active") != nullptr && !as_flag(spec["active"])))
    return;
  ExistingGroup group{.name = required_name(object),
                      .scheduler = std::string(kName),
                      .spec = {.min_member = 0},
                      .phase = object["status"].find("admission") != nullptr
                                   ? GroupPhase::kInqueue
                                   : GroupPhase::kPending};
  read_if_given(spec, "queueName", group.spec.queue, as_name);
  read_if_given(spec, "priority", group.spec.priority, any_integer);
  std::vector<Dump::PodSet> sets;
  for (const Value& each : spec.require("podSets").list()) {
    Dump::PodSet& set = sets.emplace_back(
        Dump::PodSet{"main", 1, read_pod(each.require("template"), reading.notes())});
    read_if_given(each, "name", set.name, as_name);
    read_if_given(each, "count", set.count,
                  integer_in(0, limits::kPodsPerJob - group.spec.min_member));
    reading.add_unmodelled(
        each["minCount"], "the Workload",
        both(jobs_of_group(name_of_object(object).name_space, group.name), jobs_awaiting(kName)));
    set.pod.name_space = name_of_object(object).name_space;
    set.pod.labels[std::string(kPodSetLabel)] = set.name;
    read_topology_request(each["topologyRequest"], set.pod);
    group.spec.min_member += set.count;
  }
  read_admission(object, sets, group);
  add_to_dump(object, std::move(group), reading);
  reading.dump.groups.back().pod_sets = std::move(sets);
}

}  // namespace muster::kueue
