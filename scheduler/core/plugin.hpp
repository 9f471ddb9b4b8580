#pragma once

#include <algorithm>
#include <any>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>
#include "scheduler/core/group_binding.hpp"
#include "scheduler/core/queue_quotas.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/state/cluster.hpp"
#include "scheduler/core/topology/domain_requirement.hpp"

namespace muster {

// The fixed facts about a scheduler, from which generic code works in place of its name.
struct SchedulerTraits {
  enum class Kind : std::uint8_t {
    // It decides whether a job may start, and hands the job's pods to a placer.
    kAdmitter,
    // It decides which node a pod runs on.
    kPlacer,
  };

  // Its name in a scenario, and in a sentence.
  std::string_view name;
  std::string_view title;
  // Other names by which a pod can ask for it.
  std::vector<std::string_view> aliases;
  // The schedulerName of its pods in a real cluster.
  std::string_view pod_scheduler_name = name;
  Kind kind = Kind::kPlacer;
  // False if it takes pods one by one and knows nothing of jobs.
  bool has_groups = true;
  bool has_queues = false;
  // The label by which a job names its queue. A short label that other programs use too counts only
  // on a job that is meant for this scheduler.
  std::string_view queue_label;
  std::string_view short_queue_label;
  // The apiVersion of its PodGroups. Empty if it reads none.
  std::string_view pod_group_api;
  // A pod that has this label is its pod even under a schedulerName that muster does not know.
  std::string_view identifying_label;
  // The annotation that marks its placeholder pods. Empty if it reserves no room with those.
  std::string_view placeholder_key;
  // The time between its cycles, or 0 if it acts at once.
  Millis period = 0;
  // It is kube-scheduler, perhaps with a gang plugin, and so nominates nodes for its preemptors.
  bool is_kube_scheduler = false;
  // It is given all of a job's pods at once, and serves jobs in order of arrival.
  bool takes_whole_jobs = false;
  // Whether schedulerOverride moves a dump's jobs to it too.
  bool takes_dumps = false;
  // Its queues count a dump's bound pods that name it, although they are in no group.
  bool counts_bound_pods = false;
  // It does not mark as Unschedulable the members of a gang that would fit if the rest did, so an
  // autoscaler does not see them.
  bool hides_members_that_fit = false;
  // The sentences for the reasons that only this scheduler gives. "{}" stands for a resource.
  std::vector<std::pair<Reason, std::string_view>> reasons;

  [[nodiscard]] bool is_admitter() const { return kind == Kind::kAdmitter; }
};

// Each of these interfaces is declared in the layer that asks its questions.
class SchedulerReader;
class SchedulerInitializer;
class SchedulerExplainer;
class SchedulerRenderer;

// A scheduler's answers to the commands. They are references, so leaving one out does not compile.
struct SchedulerAnswers {
  // import/objects/scheduler_reader.hpp: its objects, labels and annotations.
  const SchedulerReader& reader;
  // import/init/scheduler_initializer.hpp: `init`.
  const SchedulerInitializer& initializer;
  // analysis/explain/scheduler_explainer.hpp: `explain`.
  const SchedulerExplainer& explainer;
  // analysis/check/scheduler_renderer.hpp: `check` and `render`.
  const SchedulerRenderer& renderer;
};

// One kind of job, as SchedulerPlugin::job_warnings sees it.
struct JobView {
  const Workload* workload;
  const JobTemplate* job_template;
  const Scenario* scenario;
  const Catalog* catalog;
  // Whether the job goes to the scheduler that is asked.
  bool is_its_job;
};

// Why a gang plugin of kube-scheduler would take a pod. Of two plugins, the later reason wins.
enum class PluginMatch : std::uint8_t { kNone, kFeatureGate, kProfile, kNamedGroup };

// All that the rest of muster knows of one scheduler. registry/schedulers.cpp lists the instances.
class SchedulerPlugin {
 public:
  SchedulerPlugin(SchedulerTraits own_traits, SchedulerAnswers own_answers)
      : traits(std::move(own_traits)), answers(own_answers) {}
  virtual ~SchedulerPlugin() = default;

  [[nodiscard]] virtual std::unique_ptr<Scheduler> make(Cluster& cluster, SchedulerId id) const = 0;
  // Gives one kind of job its group and queue. It is called only if `traits.has_groups`.
  [[nodiscard]] virtual GroupBinding bind_group(const JobRequest& request, Catalog& catalog,
                                                SchedulerId id) const = 0;
  // What an answer assumes while nothing among the inputs configures the scheduler, or else "".
  [[nodiscard]] virtual std::string_view assumption(const SchedulerSettings& settings) const = 0;
  // Whether it could evict a pod and so fail an attempt of a job.
  [[nodiscard]] virtual bool can_evict(const Catalog& catalog,
                                       std::span<const ClassId> own_classes) const = 0;

  // For an admitter: whether it would hold back the workload's jobs, whatever their placer.
  [[nodiscard]] virtual bool admits(const Workload& /*workload*/,
                                    const Scenario& /*scenario*/) const {
    return false;
  }
  // For a gang plugin of kube-scheduler: whether the configuration enables it in that profile.
  [[nodiscard]] virtual bool is_in_profile(std::string_view /*profile*/,
                                           const SchedulerSettings& /*settings*/) const {
    return false;
  }
  // For a gang plugin of kube-scheduler, and a pod that goes to that profile.
  [[nodiscard]] virtual PluginMatch match(const PodTemplate& /*pod*/, std::string_view /*profile*/,
                                          const SchedulerSettings& /*settings*/) const {
    return PluginMatch::kNone;
  }
  // The name by which a pod refers to one of this scheduler's group objects, or else "".
  [[nodiscard]] virtual std::string group_named_by(const PodTemplate& /*pod*/) const { return ""; }
  // Works out PodClass::details for a pod that it places.
  [[nodiscard]] virtual std::any describe_pod(const PodTemplate& /*pod*/) const { return {}; }
  // Takes over the nominatedNodeName of a dump's pending pod that is in one of its groups. `node`
  // is kNo if the dump lacks that node.
  virtual void adopt_nomination(Cluster& /*cluster*/, PodId /*pod*/, NodeId /*node*/) const {}
  // By class, its pending pods that an autoscaler does not see, as they are not marked
  // Unschedulable.
  [[nodiscard]] virtual std::map<ClassId, int> unmarked_pods(const Cluster& /*cluster*/,
                                                             SchedulerId /*id*/) const {
    return {};
  }
  // What a new group of that spec must have of the cluster's topology. There is a list for each
  // way in which the scheduler could start it, such as each flavor, and one whole list must be met.
  [[nodiscard]] virtual std::vector<std::vector<DomainRequirement>> required_domains(
      const Cluster& /*cluster*/, GroupSpecId /*spec*/, const ClassCounts& /*pods*/) const {
    return {};
  }
  // Turns the domains that a job requires of it into preferences, also in the job's PodGroup
  // `object` unless that is null. Returns the change as a remedy, or "" if it requires none.
  virtual std::string_view relax_topology(JobTemplate& /*job*/, PodGroup* /*object*/) const {
    return "";
  }

  // The quotas of its queues in a cluster of that size, if jobs name the queues that are `used`.
  [[nodiscard]] virtual QueueQuotas queue_quotas(const Catalog& /*catalog*/,
                                                 const Amounts& /*allocatable*/,
                                                 const std::set<QueueId>& /*used*/) const {
    return {};
  }
  // For an admitter: what one pod of the role takes of those quotas, for each of its
  // AdmissionSpec::Role::classes. Empty if a pod takes its requests.
  [[nodiscard]] virtual std::vector<QuotaCharges> quota_charges(const Catalog& /*catalog*/,
                                                                const GroupSpec& /*spec*/,
                                                                std::size_t /*role*/) const {
    return {};
  }

  // Warnings about a job, each to follow "workload NAME". Every scheduler is asked about every job,
  // because a job can hold settings for a scheduler that it does not go to.
  [[nodiscard]] virtual std::vector<std::string> job_warnings(const JobView& /*job*/) const {
    return {};
  }
  // Warns of its settings that will do nothing.
  virtual void check_settings(const SchedulerSettings& /*settings*/, Notes& /*notes*/) const {}

  const SchedulerTraits traits;
  const SchedulerAnswers answers;
};

// For kube-scheduler and the schedulers that are built on it, which preempt by priority.
[[nodiscard]] inline bool outranks_any_pod(const Catalog& catalog,
                                           std::span<const ClassId> classes) {
  return std::ranges::any_of(
      classes, [&](ClassId cls) { return catalog[cls].priority > catalog.lowest_priority(); });
}

}  // namespace muster
