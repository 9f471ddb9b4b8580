#include "scheduler/kube_gang/plugin.hpp"

#include "analysis/default_answers.hpp"
#include "scheduler/kube_gang/kube_gang_scheduler.hpp"

namespace muster::kube_gang {
namespace {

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
    GroupBinding binding = bind_named_group(request, group, catalog, id);
    if (has_amounts && request.job_template->group.kind == GroupRule::Kind::kDeclared) {
      binding.note(request, "", "it has minResources, but Kubernetes' PodGroup has no such field",
                   "nothing holds room for pods that do not exist yet");
    }
    return binding;
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& /*settings*/) const override {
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
