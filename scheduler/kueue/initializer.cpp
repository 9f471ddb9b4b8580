#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/init/scheduler_initializer.hpp"
#include "import/init/settings.hpp"
#include "import/objects/object.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

class Initializer final : public SchedulerInitializer {
 public:
  [[nodiscard]] std::optional<YamlNode> copy_object(const Value& object) const override {
    const ObjectName name = name_of_object(object);
    if (name.group == "config.kueue.x-k8s.io")
      return init::copy_fields(object, {"waitForPodsReady", "fairSharing", "resources",
                                        "manageJobsWithoutQueueName", "featureGates"});
    if (name.kind == "WorkloadPriorityClass") return init::copy_fields(object, {"value"});
    if (name.group != kApiGroup || !is_among(name.kind, "*Queue Cohort ResourceFlavor Topology"))
      return std::nullopt;
    return init::copy_fields(object, {"spec"});
  }

  [[nodiscard]] std::vector<YamlNode> missing_objects(const InitFindings& findings) const override {
    const KueueConfig& known = config_in(findings.known->settings);
    if (known.queues.empty()) return {};
    std::vector<YamlNode> classes;
    std::set<std::string> named = {""};
    for (const Workload& workload : findings.workloads) {
      const std::string name = workload.label(kPriorityLabel);
      if (known.priority_classes.contains(name) || !named.insert(name).second) continue;
      YamlNode& object = classes.emplace_back(
          YamlNode::object("kueue.x-k8s.io/v1beta1", "WorkloadPriorityClass", name));
      object.add("value", "0");
      object.guess =
          "Jobs name this class, and the dump lacks it. Add workloadpriorityclasses to it.";
    }
    return classes;
  }

  void advise(const InitFindings& findings, bool /*is_guess*/, YamlNode& scheduler) const override {
    const auto queued = std::ranges::count_if(
        findings.workloads, [](const Workload& each) { return !each.label(kQueueLabel).empty(); });
    if (queued == 0) return;
    if (config_in(findings.known->settings).queues.empty()) {
      add_sentence(scheduler.guess,
                   "Jobs name Kueue's queues, and go without. Add clusterqueues, localqueues and "
                   "resourceflavors to the dump.");
    } else {
      add_sentence(scheduler.remark, "Kueue admits " + counted(queued, "workload") + ".");
    }
  }
};

}  // namespace

const SchedulerInitializer& initializer() {
  static const Initializer instance;
  return instance;
}

}  // namespace muster::kueue
