#include "scheduler/kueue/plugin.hpp"

#include "scheduler/kueue/admission/kueue_scheduler.hpp"
#include "scheduler/kueue/group_binding.hpp"
#include "scheduler/kueue/queue_quotas.hpp"
#include "scheduler/kueue/topology/request.hpp"
#include "scheduler/kueue/topology/requirements.hpp"

namespace muster::kueue {
namespace {

class Plugin final : public SchedulerPlugin {
 public:
  Plugin()
      : SchedulerPlugin({.name = kName,
                         .title = "Kueue",
                         .pod_scheduler_name = kDefaultSchedulerName,
                         .kind = SchedulerTraits::Kind::kAdmitter,
                         .has_queues = true,
                         .queue_label = kQueueLabel,
                         .takes_dumps = true,
                         .reasons = {{Reason::kQueueQuota,
                                      "not admitted: its ClusterQueue has too little {} quota"},
                                     {Reason::kOthersNotReady,
                                      "not admitted: the pods of an admitted job are not ready"}}},
                        {reader(), initializer(), explainer(), renderer()}) {}

  [[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const override {
    return std::make_unique<KueueScheduler>(cluster, id);
  }

  [[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog,
                                        SchedulerId id) const override {
    return kueue::bind_group(request, catalog, id);
  }

  [[nodiscard]] QueueQuotas queue_quotas(const Catalog& catalog, const Amounts& /*allocatable*/,
                                         const std::set<QueueId>& /*used*/) const override {
    return kueue::queue_quotas(catalog);
  }

  [[nodiscard]] std::vector<QuotaCharges> quota_charges(const Catalog& catalog,
                                                        const GroupSpec& spec,
                                                        std::size_t role) const override {
    return kueue::quota_charges(catalog, spec, role);
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& settings) const override {
    const KueueConfig& config = config_in(settings);
    if (config.given)
      return config.queues.empty() ? "Kueue has one ClusterQueue, as large as the cluster can be."
                                   : "";
    return config.queues.empty() ? "Kueue has one ClusterQueue, as large as the cluster can be, "
                                   "and requeues a job whose pods are not ready in 30m."
                                 : "Kueue has its default Configuration: it requeues a job whose "
                                   "pods are not ready in 30m.";
  }

  // A job that Kueue evicts is queued again, and spends no retry.
  [[nodiscard]] bool can_evict(const Catalog& /*catalog*/,
                               std::span<const ClassId> /*own_classes*/) const override {
    return false;
  }

  [[nodiscard]] bool admits(const Workload& workload, const Scenario& scenario) const override {
    if (workload.existing) {
      if (workload.existing->admission) return workload.existing->admission->scheduler == kName;
      const auto is_live = [](const ExistingPod& pod) {
        return pod.state < ExistingPod::State::kTerminating;
      };
      if (std::ranges::none_of(workload.existing->pods, is_live)) return false;
    }
    const bool is_installed =
        !config_in(scenario.settings).queues.empty() || scenario.scheduler.name == kName;
    return is_installed && !workload.label(kQueueLabel).empty();
  }

  [[nodiscard]] std::string group_named_by(const PodTemplate& pod) const override {
    const std::string name = pod.annotation_or_label(kWorkloadKey);
    return name.empty() ? pod.annotation_or_label(kPodGroupKey) : name;
  }

  // These are the dumped pods that Kueue still gates.
  [[nodiscard]] std::map<ClassId, int> unmarked_pods(const Cluster& cluster,
                                                     SchedulerId id) const override {
    return pending_in_groups(cluster, id, [](const Group& group, const GroupSpec&) {
      return group.phase == GroupPhase::kPending;
    });
  }

  [[nodiscard]] std::vector<std::vector<DomainRequirement>> required_domains(
      const Cluster& cluster, GroupSpecId spec, const ClassCounts& /*pods*/) const override {
    return kueue::required_domains(cluster, spec);
  }

  std::string_view relax_topology(JobTemplate& job, PodGroup* /*object*/) const override {
    return prefer_domains(job);
  }

  [[nodiscard]] std::vector<std::string> job_warnings(const JobView& job) const override {
    const auto requires_a_level = [](const Role& role) {
      return role.pod.annotations.contains(kRequiredKey);
    };
    if (!job.is_its_job && !job.workload->existing && job.workload->label(kQueueLabel).empty() &&
        std::ranges::any_of(job.job_template->roles, requires_a_level))
      return {"requires a topology of Kueue, which ignores it, as it names no queue of Kueue's"};
    if (!config_in(job.scenario->settings).queues.empty()) return {};
    if (job.is_its_job) {
      if ((job.catalog->resources().dense(requests_of(*job.job_template)) <=
           job.catalog->capacity())
              .all())
        return {};
      return {"is larger than the cluster, and Kueue admits all of a job's pods or none"};
    }
    if (job.scenario->scheduler_override || job.workload->existing ||
        job.workload->label(kQueueLabel).empty())
      return {};
    return {"names a queue of Kueue's, but no ClusterQueue is among the inputs"};
  }
};

}  // namespace

const SchedulerPlugin& plugin() {
  static const Plugin instance;
  return instance;
}

}  // namespace muster::kueue
