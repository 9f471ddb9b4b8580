// The objects that make a gang of some pods, for schedulers other than Volcano.

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "models/kube/names.hpp"

namespace muster {
namespace {

bool has_condition(const Value& object, std::string_view type) {
  return std::ranges::any_of(object["status"]["conditions"].list(), [&](const Value& each) {
    return each["type"].text == type && lower_case(each["status"].text) == "true";
  });
}

}  // namespace

void read_coscheduling_group(const Value& object, Reading& reading) {
  const Value& spec = object["spec"];
  spec.warn_of_typos({"minMember", "minResources", "scheduleTimeoutSeconds"}, reading.notes());
  ExistingGroup group{.name = required_name(object), .scheduler = std::string(kCoscheduling)};
  read_if_given(spec, "minMember", group.spec.min_member, integer_in(0));
  read_if_given(spec, "minResources", group.spec.min_resources, as_resources);
  read_if_given(spec, "scheduleTimeoutSeconds", group.spec.timeout, as_seconds);
  add_to_dump(object, std::move(group), reading);
}

void read_kubernetes_group(const Value& object, Reading& reading) {
  const Value& spec = object.require("spec");
  const Value& policy = spec.require("schedulingPolicy");
  ExistingGroup group{.name = required_name(object), .scheduler = std::string(kKubeGang)};
  if (policy.one_of({"basic", "gang"}).key == "gang")
    group.spec.min_member = as_integer(policy["gang"].require("minCount"), 1);
  for (const char* key : {"schedulingConstraints", "resourceClaims", "priorityClassName"})
    warn_not_modelled(spec[key], reading.notes());
  if (spec["disruptionMode"].text != "Pod")
    warn_not_modelled(spec["disruptionMode"], reading.notes());
  add_to_dump(object, std::move(group), reading);
}

void read_kueue_workload(const Value& object, Reading& reading) {
  const Value& spec = object.require("spec");
  if (has_condition(object, "Finished") ||
      (spec.find("active") != nullptr && !as_flag(spec["active"])))
    return;
  ExistingGroup group{.name = required_name(object),
                      .scheduler = std::string(kKueue),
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
    warn_not_modelled(each["minCount"], reading.notes());
    set.pod.name_space = name_of_object(object).name_space;
    group.spec.min_member += set.count;
  }
  add_to_dump(object, std::move(group), reading);
  reading.dump.groups.back().pod_sets = std::move(sets);
}

}  // namespace muster
