#include "scheduler/kube_gang/plugin.hpp"

#include <fmt/format.h>

#include "analysis/default_answers.hpp"
#include "base/text.hpp"
#include "models/scenario/scenario.hpp"
#include "scheduler/kube_gang/kube_gang_scheduler.hpp"

namespace muster::kube_gang {
namespace {

// Since 1.37, the scheduler tries no pod of a group unless all have the group's priority and one
// preemption policy. Returns what is wrong, or "".
std::string mismatch_in(const JobRequest& request, const SchedulerSettings& settings) {
  const auto& priorities = settings.plugins.get<BetaGroups>().priorities;
  std::map<std::string, bool> may_preempt;
  for (const Role* role : request.members()) {
    const std::string& name = role->pod.scheduling_group;
    const auto found = priorities.find(request.workload->name_space + "/" + name);
    if (found == priorities.end() || role->replicas == 0) continue;
    const auto& [class_name, stated, origin] = found->second;
    const std::int32_t of_group =
        stated ? *stated : request.admission->priority_class(class_name, origin).value;
    PodTemplate pod = role->pod;
    if (!pod.priority) request.admission->admit(pod, request.workload->origin);
    if (pod.priority != of_group) {
      return fmt::format("its pods have the priority {} and their PodGroup {} has {}",
                         pod.priority.value_or(0), in_quotes(name), of_group);
    }
    const bool preempts = pod.may_preempt.value_or(true);
    if (may_preempt.try_emplace(name, preempts).first->second != preempts)
      return fmt::format("the pods of the PodGroup {} differ in preemptionPolicy", in_quotes(name));
  }
  return "";
}

class Plugin final : public SchedulerPlugin {
 public:
  Plugin()
      : SchedulerPlugin({.name = "kube-gang",
                         .title = "kube-scheduler",
                         .pod_scheduler_name = kDefaultSchedulerName,
                         .pod_group_api = "scheduling.k8s.io/v1alpha2",
                         .is_kube_scheduler = true,
                         .takes_dumps = true},
                        {reader(), nothing_to_add<SchedulerInitializer>(),
                         nothing_to_add<SchedulerExplainer>(), renderer()}) {}

  [[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const override {
    return std::make_unique<KubeGangScheduler>(cluster, id);
  }

  [[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog,
                                        SchedulerId id) const override {
    std::optional<PodGroup> group = request.own_group();
    const bool has_amounts = group && group->min_resources;
    if (group) group->min_resources.reset();
    if (const std::string fault = mismatch_in(request, catalog.settings()); !fault.empty()) {
      GroupBinding refused;
      GroupSpec spec{.scheduler = id, .queue = kNo<QueueId>};
      refused.refuse(spec, {Reason::kGroupMismatch}, request, fault + ", so they never start",
                     "give the PodGroup and all its pods the same priorityClassName");
      refused.group = catalog.add(std::move(spec));
      return refused;
    }
    GroupBinding binding = bind_named_group(request, group, catalog, id);
    if (has_amounts && request.job_template->group.kind == GroupRule::Kind::kDeclared) {
      binding.note(request, "", "it has minResources, but Kubernetes' PodGroup has no such field",
                   "nothing holds room for pods that do not exist yet");
    }
    return binding;
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& settings) const override {
    if (!settings.plugins.get<BetaGroups>().priorities.empty())
      return "kube-scheduler has the gate GenericWorkload of 1.37. A gang's victims are chosen pod "
             "by pod, as in 1.36, and 1.37 may choose others.";
    return "kube-scheduler has the gates GenericWorkload and GangScheduling of 1.36, and not "
           "WorkloadAwarePreemption.";
  }

  [[nodiscard]] bool can_evict(const Catalog& catalog,
                               std::span<const ClassId> own_classes) const override {
    return outranks_any_pod(catalog, own_classes);
  }

  [[nodiscard]] PluginMatch match(const PodTemplate& pod, std::string_view /*profile*/,
                                  const SchedulerSettings& settings) const override {
    if (!pod.scheduling_group.empty()) return PluginMatch::kNamedGroup;
    return settings.plugins.get<FeatureGates>().are_on ? PluginMatch::kFeatureGate
                                                       : PluginMatch::kNone;
  }

  [[nodiscard]] std::string group_named_by(const PodTemplate& pod) const override {
    return pod.scheduling_group;
  }

  // The pods of a gang that lacks some of its minimum never enter the queue.
  [[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster,
                                                     SchedulerId id) const override {
    return pending_in_groups(cluster, id, [](const Group& group, const GroupSpec& spec) {
      return spec.inadmissible || kube::has_too_few_pods(group, spec);
    });
  }
};

}  // namespace

const SchedulerPlugin& plugin() {
  static const Plugin instance;
  return instance;
}

}  // namespace muster::kube_gang
