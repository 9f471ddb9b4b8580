#include "document/scalars.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "scheduler/kube_gang/plugin.hpp"

namespace muster::kube_gang {
namespace {

void read_pod_group(const Value& object, ObjectReading& reading) {
  const Value& spec = object.require("spec");
  const Value& policy = spec.require("schedulingPolicy");
  ExistingGroup group{.name = required_name(object),
                      .scheduler = std::string(plugin().traits.name)};
  if (policy.one_of({"basic", "gang"}).key == "gang")
    group.spec.min_member = as_integer(policy["gang"].require("minCount"), 1);
  const ObjectName name = name_of_object(object);
  const JobScope own_jobs = jobs_of_group(name.name_space, group.name);
  for (const char* key : {"parentCompositePodGroupName", "resourceClaims", "schedulingConstraints"})
    reading.add_unmodelled(spec[key], "the PodGroup", own_jobs);
  if (spec["preemptionPolicy"].text == "Never")
    reading.add_unmodelled(spec["preemptionPolicy"], "the PodGroup", own_jobs);
  // Up to 1.36 the mode was a word.
  const Value& mode = spec["disruptionMode"];
  if (mode.is_map() ? mode.find("single") == nullptr : mode.text != "Pod")
    reading.add_unmodelled(mode, "the PodGroup", own_jobs);
  const std::string version = as_text(object["apiVersion"]);
  if (version.empty() || version.ends_with("/v1alpha2")) {
    warn_not_modelled(spec["priorityClassName"], reading.notes());
  } else {
    group.api_version = version;
    BetaGroups::Priority priority{.class_name = as_text(spec["priorityClassName"]),
                                  .origin = object.origin};
    read_if_given(spec, "priority", priority.value, any_integer);
    reading.scenario->settings.plugins.edit<BetaGroups>().priorities[name.qualified()] = priority;
  }
  add_to_dump(object, std::move(group), reading);
}

class Reader final : public SchedulerReader {
 public:
  Reader()
      : SchedulerReader(
            {.kinds = {{"scheduling.k8s.io", "PodGroup", read_pod_group}},
             .read_fields = "disruptionMode parentCompositePodGroupName schedulingConstraints"}) {}

  void link(Scenario& scenario) const override {
    const auto names_a_group = [](const Role& role) { return !role.pod.scheduling_group.empty(); };
    for (const Workload* workload : scenario.all_workloads()) {
      for (const JobTemplate& job : workload->templates) {
        if (std::ranges::any_of(job.roles, names_a_group))
          scenario.settings.plugins.edit<FeatureGates>().are_on = true;
      }
    }
  }
};

}  // namespace

const SchedulerReader& reader() {
  static const Reader instance;
  return instance;
}

}  // namespace muster::kube_gang
