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
  for (const char* key : {"schedulingConstraints", "resourceClaims"}) {
    reading.add_unmodelled(spec[key], "the PodGroup",
                           jobs_of_group(name_of_object(object).name_space, group.name));
  }
  warn_not_modelled(spec["priorityClassName"], reading.notes());
  if (spec["disruptionMode"].text != "Pod")
    warn_not_modelled(spec["disruptionMode"], reading.notes());
  add_to_dump(object, std::move(group), reading);
}

class Reader final : public SchedulerReader {
 public:
  Reader()
      : SchedulerReader({.kinds = {{"scheduling.k8s.io", "PodGroup", read_pod_group}},
                         .read_fields = "disruptionMode schedulingConstraints"}) {}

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
