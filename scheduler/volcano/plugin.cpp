#include "scheduler/volcano/plugin.hpp"

#include "base/text.hpp"
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/group_binding.hpp"
#include "scheduler/volcano/queue_quotas.hpp"
#include "scheduler/volcano/queue_tree.hpp"
#include "scheduler/volcano/session/nominations.hpp"
#include "scheduler/volcano/topology/links.hpp"
#include "scheduler/volcano/topology/requirements.hpp"
#include "scheduler/volcano/volcano_scheduler.hpp"

namespace muster::volcano {
namespace {

class VolcanoPlugin final : public SchedulerPlugin {
 public:
  VolcanoPlugin()
      : SchedulerPlugin({.name = kName,
                         .title = "Volcano",
                         .has_queues = true,
                         .pod_group_api = kPodGroupApi,
                         .period = kPeriod,
                         .hides_members_that_fit = true,
                         .reasons = {{Reason::kActionOrder,
                                      "it has room, but Volcano runs reclaim or preempt before "
                                      "allocate, so its pods are never bound"},
                                     {Reason::kQueueNotLeaf,
                                      "a job is in a queue that has child queues, which Volcano "
                                      "does not allow"}}},
                        {reader(), initializer(), explainer(), renderer()}) {}

  [[nodiscard]] std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const override {
    return std::make_unique<VolcanoScheduler>(cluster, id);
  }

  [[nodiscard]] GroupBinding bind_group(const JobRequest& request, Catalog& catalog,
                                        SchedulerId id) const override {
    return volcano::bind_group(request, catalog, id);
  }

  [[nodiscard]] std::string_view assumption(const SchedulerSettings& settings) const override {
    return config_in(settings).given
               ? ""
               : "Volcano has its Helm chart's configuration, which never evicts.";
  }

  [[nodiscard]] bool can_evict(const Catalog& catalog,
                               std::span<const ClassId> /*own_classes*/) const override {
    return config_in(catalog.settings()).evicts();
  }

  [[nodiscard]] QueueQuotas queue_quotas(const Catalog& catalog, const Amounts& allocatable,
                                         const std::set<QueueId>& used) const override {
    return volcano::queue_quotas(catalog, allocatable, used);
  }

  void adopt_nomination(Cluster& cluster, PodId pod, NodeId node) const override {
    write_nominations(cluster, {{pod, node}});
  }

  [[nodiscard]] std::string group_named_by(const PodTemplate& pod) const override {
    const auto found = pod.annotations.find(kGroupKey);
    return found == pod.annotations.end() ? "" : found->second;
  }

  [[nodiscard]] std::any describe_pod(const PodTemplate& pod) const override {
    const std::string flag = lower_case(pod.annotation_or_label("volcano.sh/preemptable"));
    return PodDetails{pod.annotation_or_label(kTaskKey),
                      flag.empty() || flag == "true" || flag == "t" || flag == "1"};
  }

  [[nodiscard]] std::vector<std::vector<DomainRequirement>> required_domains(
      const Cluster& cluster, GroupSpecId spec, const ClassCounts& pods) const override {
    std::vector<std::vector<DomainRequirement>> ways;
    if (auto all = domain_requirements(cluster, spec, pods); !all.empty())
      ways.push_back(std::move(all));
    return ways;
  }

  std::string_view relax_topology(JobTemplate& job, PodGroup* object) const override {
    return soften_limits(job, object);
  }

  [[nodiscard]] std::vector<std::string> job_warnings(const JobView& job) const override {
    return topology_warnings(job);
  }

  void check_settings(const SchedulerSettings& settings, Notes& notes) const override {
    const VolcanoConfig& config = config_in(settings);
    for (const Queue& queue : queues_in(settings)) {
      if (!config.has_hierarchy && !queue.parent.empty() && queue.parent != kRootQueue) {
        notes.warn({}, "parent of the queue " + queue.name +
                           " does nothing without enableHierarchy on Volcano's capacity plugin");
      }
      if (queue.deserved.empty() || config.votes(Plugin::kCapacity)) continue;
      notes.warn({}, "deserved of the queue " + queue.name +
                         " does nothing without Volcano's capacity plugin");
    }
  }
};

}  // namespace

const SchedulerPlugin& plugin() {
  static const VolcanoPlugin instance;
  return instance;
}

}  // namespace muster::volcano
