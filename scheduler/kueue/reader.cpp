#include "scheduler/kueue/topology/reader.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/details.hpp"
#include "scheduler/kueue/device_quota.hpp"
#include "scheduler/kueue/local_queues/fair_sharing_reader.hpp"
#include "scheduler/kueue/object_readers.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

constexpr std::string_view kFileKey = "controller_manager_config.yaml";

void link_cohorts(KueueConfig& config) {
  const auto cohort_named = [&](const std::string& name) {
    return std::ranges::find(config.cohorts, name, &KueueConfig::CohortMember::name);
  };
  std::set<std::string> named;
  for (const auto& queue : config.queues) named.insert(queue.member.cohort);
  for (const auto& cohort : config.cohorts) named.insert(cohort.cohort);
  for (const std::string& name : named) {
    if (!name.empty() && cohort_named(name) == config.cohorts.end())
      config.cohorts.push_back({name});
  }
  for (const KueueConfig::CohortMember& cohort : config.cohorts) {
    std::size_t steps = 0;
    for (const auto* above = &cohort; !above->cohort.empty();
         above = &*cohort_named(above->cohort)) {
      if (++steps > config.cohorts.size())
        throw InputError(cohort.origin,
                         "the parents of the Cohort " + in_quotes(cohort.name) + " form a cycle",
                         "leave one of them without a parent");
    }
  }
}

// Inputs with no flavors at all say nothing of the cluster's.
void assume_flavors(KueueConfig& config, Notes& notes) {
  if (!config.flavors.empty()) return;
  for (const auto& queue : config.queues) {
    for (const auto& group : queue.member.groups) {
      for (const auto& each : group.flavors) {
        if (config.flavor(each.flavor) != nullptr) continue;
        config.flavors.push_back({.name = each.flavor, .topology_is_unknown = true});
        notes.warn(queue.member.origin,
                   "the ResourceFlavor " + in_quotes(each.flavor) +
                       " is not among the inputs, and is taken to suit every node");
      }
    }
  }
}

void warn_of_idle_weights(const KueueConfig& config, Notes& notes) {
  if (!config.fair_sharing.empty()) return;
  const auto check = [&](const KueueConfig::CohortMember& member) {
    if (member.weight == 1) return;
    notes.warn(member.origin, "the weight of " + in_quotes(member.name) +
                                  " does nothing unless Kueue's Configuration has fairSharing");
  };
  for (const auto& queue : config.queues) check(queue.member);
  std::ranges::for_each(config.cohorts, check);
}

// What a job can ask of Kueue by a label or an annotation, and that decides its admission.
void add_unmodelled_requests(Scenario& scenario) {
  const std::string key = std::string(kKeyPrefix) + "job-min-parallelism";
  const auto has_it = [key](const Workload& workload, const Scenario&) {
    return !workload.label(key).empty();
  };
  scenario.unmodelled.push_back({{.what = key}, both(has_it, jobs_awaiting(kName))});
}

SchedulerInputs kueue_inputs() {
  using enum Borrowing;
  return {
      .kinds = {{"config.kueue.x-k8s.io", "Configuration", read_configuration, kIfNoneOfItsKind},
                {kApiGroup, "ClusterQueue", read_cluster_queue, kIfNoneOfItsKind},
                {kApiGroup, "Cohort", read_cohort, kIfNoneOfItsKind},
                {kApiGroup, "LocalQueue", read_local_queue, kIfNoneOfItsKind},
                {kApiGroup, "ResourceFlavor", read_resource_flavor, kIfNoneOfItsKind},
                {kApiGroup, "Workload", read_workload},
                {kApiGroup, "WorkloadPriorityClass", read_workload_priority_class, kIfMissing},
                {kApiGroup, "AdmissionCheck"},
                {kApiGroup, "Topology", read_topology, kIfNoneOfItsKind}},
      .file = {.key = kFileKey,
               .marker = kApiGroup,
               .kind = "Configuration",
               .is_cluster_wide = true},
      .setting_keys = {kPodSetLabel, kPriorityLabel, kQueueLabel,
                       "kueue.x-k8s.io/job-min-parallelism", kRequiredKey, kPreferredKey,
                       kUnconstrainedKey, kSliceLevelKey, kSliceSizeKey, kSliceLayersKey,
                       kPodSetGroupKey},
      .job_keys = {kPodGroupKey, "kueue.x-k8s.io/pod-group-total-count", kRoleHashKey,
                   kWorkloadKey},
      .key_prefix = kKeyPrefix,
      .history_queue_keys = {kQueueLabel},
      .group_key = kPodGroupKey,
      .scheduling_gates = "kueue.x-k8s.io/admission kueue.x-k8s.io/topology",
      .read_fields =
          "admission admissionChecks admissionChecksStrategy admissionFairSharing admissionScope "
          "clusterQueue cohort cohortName concurrentAdmissionPolicy fairSharing flavorFungibility "
          "managedJobsNamespaceSelector minCount nodeLabel nodeLabels nodeTaints parentName "
          "queueingStrategy "
          "queueName resourceGroups stopPolicy topologyName topologyRequest waitForPodsReady",
      .list_fields = "levels podSets"};
}

class Reader final : public SchedulerReader {
 public:
  Reader() : SchedulerReader(kueue_inputs()) {}

  void read_config_map(const Value& config_map, ObjectReading& reading) const override {
    if (const Value& file = config_map["data"][kFileKey]; file.is_map())
      read_configuration(file, reading);
  }

  [[nodiscard]] std::string job_id_of(const PodTemplate& pod) const override {
    return pod.annotation_or_label(kPodGroupKey);
  }

  void link(Scenario& scenario) const override {
    KueueConfig& config = scenario.settings.plugins.edit<KueueConfig>();
    link_cohorts(config);
    add_unmodelled_requests(scenario);
    link_topologies(config, scenario);
    note_unknown_device_mappings(scenario);
    assume_flavors(config, scenario.notes);
    warn_of_idle_weights(config, scenario.notes);
    warn_of_idle_fair_sharing(config, scenario.notes);
  }

  [[nodiscard]] bool has_queue(const std::string& name, const Workload& workload,
                               const SchedulerSettings& settings) const override {
    return config_in(settings).local_queues.contains(workload.name_space + "/" + name);
  }
};

}  // namespace

const SchedulerReader& reader() {
  static const Reader instance;
  return instance;
}

}  // namespace muster::kueue
