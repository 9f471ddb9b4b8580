#include "analysis/check/rules.hpp"

#include <array>

#include "analysis/check/policy_rules.hpp"
#include "analysis/check/scheduler_renderer.hpp"
#include "base/maps.hpp"
#include "import/objects/known_fields.hpp"
#include "import/workloads/framework.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames = {"note", "warning", "error"};
  return kNames.at(static_cast<std::size_t>(severity));
}

std::span<const CheckRule> check_rules() {
  static const std::vector<CheckRule> all = [] {
    using enum Severity;
    std::vector<CheckRule> rules = {
        {"contradictory-affinity", kError, "No node could have the labels that a pod requires.",
         find_contradictions},
        {"never-fits", kError, "No node would take a pod, even if it were empty.",
         find_never_fitting},
        {kNotCheckedRule, kError, "A job, or a constraint of one, could not be judged.",
         find_unchecked},
        {"unreachable-minimum", kError, "A job can never have the pods that it needs to start.",
         find_unreachable_minimum},
        {"pool-policy", kError, "A role's pools break one of the Scenario's policies.",
         find_policy_breaches},
        {kMisspeltKeyRule, kWarning,
         "Kubernetes would drop or refuse a key that bears on scheduling.", nullptr},
        {"min-resources-too-high", kWarning,
         "A PodGroup asks for more than its pods use, or than it can be given.", find_high_minimum},
        {"min-resources-too-low", kWarning, "A PodGroup asks for less than its pods need.",
         find_low_minimum},
        {"min-resources-block-scale-up", kWarning,
         "A PodGroup waits for nodes that an autoscaler adds only once it is admitted.",
         find_blocked_scale_up},
        {"host-port-limits-pods", kWarning, "A host port keeps a role below its full size.",
         find_host_port_limits},
        {"timeout-too-short", kWarning, "A job's usual run time is above its timeout.",
         find_short_timeout},
        {"driver-on-spot", kWarning, "A pod that the whole job depends on can land on a spot node.",
         find_drivers_on_spot},
        {"driver-deadlock", kWarning, "Drivers can take all the room that their executors need.",
         find_driver_deadlock},
        {"split-schedulers", kWarning, "A job's pods go to different schedulers.",
         find_split_schedulers},
        {"missing-queue", kWarning, "A job names a queue that is not among the inputs.",
         find_unresumed},
    };
    for (const SchedulerPlugin* plugin : scheduler_plugins())
      append_to(rules, plugin->answers.renderer.rules());
    rules.insert(
        rules.end(),
        {
            {"unused-toleration", kWarning, "A toleration matches no taint.",
             find_unused_tolerations},
            {"tolerates-everything", kWarning, "A toleration with no key opens a tainted pool.",
             find_blanket_tolerations},
            {"cpu-pod-on-gpu-node", kWarning,
             "A pod that asks for no GPU is free to take a GPU node.", find_cpu_pods_on_gpu_nodes},
        });
    for (const Framework* framework : frameworks()) {
      for (const auto& [name, summary] : framework->inputs.check_rules)
        rules.push_back({name, kWarning, summary, nullptr});
    }
    rules.push_back(
        {"pods-outlive-job", kWarning, "Pods keep their room after their job has ended.", nullptr});
    rules.push_back(
        {"pool-gained", kNote, "A role can use a pool that it could not in the base.", nullptr});
    rules.push_back(
        {"pool-lost", kNote, "A role cannot use a pool that it could in the base.", nullptr});
    return rules;
  }();
  return all;
}

}  // namespace muster
