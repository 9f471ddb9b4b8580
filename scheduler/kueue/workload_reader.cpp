#include "base/limits.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "scheduler/kueue/object_readers.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

bool has_condition(const Value& object, std::string_view type) {
  return std::ranges::any_of(object["status"]["conditions"].list(), [&](const Value& each) {
    return each["type"].text == type && lower_case(each["status"].text) == "true";
  });
}

}  // namespace

void read_workload(const Value& object, ObjectReading& reading) {
  const Value& spec = object.require("spec");
  if (has_condition(object, "Finished") ||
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
    warn_not_modelled(each["minCount"], reading.notes());
    set.pod.name_space = name_of_object(object).name_space;
    group.spec.min_member += set.count;
  }
  add_to_dump(object, std::move(group), reading);
  reading.dump.groups.back().pod_sets = std::move(sets);
}

}  // namespace muster::kueue
