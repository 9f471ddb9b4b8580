#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "models/kube/pod.hpp"
#include "models/scenario/scenario.hpp"

namespace muster::kueue {

// Kueue's objects and its Configuration. The defaults are those of v0.19.
struct KueueConfig {
  struct Flavor {
    std::string name;
    Labels node_labels;
    std::vector<Taint> node_taints;
    std::vector<Toleration> tolerations;
    // Its topologyName, and that Topology's node labels from the widest down.
    std::string topology;
    std::vector<std::string> levels;
    // The inputs do not say which topology it has, if any.
    bool topology_is_unknown = false;
    // If none of its nodes has all the levels: a label that they lack.
    std::string missing_level;

    [[nodiscard]] bool ends_with_hosts() const {
      return !levels.empty() && levels.back() == kHostnameLabel;
    }
    [[nodiscard]] bool lacks_its_topology() const {
      return !topology.empty() && levels.empty() && !topology_is_unknown;
    }
    // Whether the pod's tolerations and the flavor's cover the taints that keep pods off.
    [[nodiscard]] bool is_tolerated(const std::vector<Taint>& taints,
                                    const NodeConstraints& pod) const;
    // Of the pod's selector and affinity, only the keys among `node_labels` count.
    [[nodiscard]] bool suits(const NodeConstraints& pod) const;
    // What admission adds to a pod.
    void inject_into(NodeConstraints& pod) const;
  };

  struct Quota {
    Quantity nominal;
    std::optional<Quantity> borrowing_limit;
    std::optional<Quantity> lending_limit;
  };

  struct FlavorQuotas {
    std::string flavor;
    std::map<std::string, Quota, std::less<>> resources;
  };

  // A pod set takes all of these resources from one flavor.
  struct ResourceGroup {
    std::vector<std::string> resources;
    std::vector<FlavorQuotas> flavors;
  };

  // The fields that a Cohort and a ClusterQueue have in common.
  struct CohortMember {
    std::string name;
    Origin origin;
    // The parent cohort. Empty if there is none.
    std::string cohort;
    std::vector<ResourceGroup> groups;
    double weight = 1;
  };

  // Whose workloads may be preempted.
  enum class PreemptionPolicy : std::uint8_t { kNobody, kLowerPriority, kLowerOrNewerEqual, kAny };

  struct ClusterQueue {
    CohortMember member;
    LabelSelector namespaces;
    bool strict = false;
    bool held = false;
    // Its admissionMode is UsageBasedAdmissionFairSharing.
    bool is_usage_based = false;

    PreemptionPolicy within_queue = PreemptionPolicy::kNobody;
    PreemptionPolicy within_cohort = PreemptionPolicy::kNobody;
    // borrowWithinCohort: whether the queue may preempt in order to borrow, and up to which
    // priority.
    bool preempts_to_borrow = false;
    std::optional<std::int32_t> borrow_threshold;

    // These three are flavorFungibility's whenCanBorrow, whenCanPreempt and preference.
    bool tries_next_before_borrowing = false;
    bool tries_next_before_preempting = true;
    bool prefers_preempting = false;

    [[nodiscard]] bool preempts() const {
      return within_queue != PreemptionPolicy::kNobody ||
             within_cohort != PreemptionPolicy::kNobody;
    }
  };

  struct LocalQueue {
    std::string cluster_queue;
    bool held = false;
    Origin origin;
    double weight = 1;
    // From its status: by resource, in cores, bytes or devices.
    std::map<std::string, double> consumed;
  };

  // The admissionFairSharing section of the Configuration.
  struct AdmissionFairSharing {
    Millis half_life = 0;
    Millis sampling_interval = 5 * kMinute;
    // A resource that is missing weighs 1.
    std::map<std::string, double> resource_weights;
  };

  // The waitForPodsReady section of the Configuration.
  struct PodsReady {
    Millis timeout = 30 * kMinute;
    Millis recovery_timeout = 30 * kMinute;
    bool blocks_admission = false;
    bool requeues_by_creation = false;
    std::optional<int> most_requeues;
    Millis first_backoff = kMinute;
    Millis longest_backoff = kHour;
  };

  // Fair sharing's preemptionStrategies: LessThanOrEqualToFinalShare and LessThanInitialShare.
  enum class Strategy : std::uint8_t { kFinalShare, kInitialShare };

  [[nodiscard]] const Flavor* flavor(std::string_view name) const;
  [[nodiscard]] const ClusterQueue* queue(std::string_view name) const;
  // With no LocalQueue among the inputs, a name stands for the ClusterQueue itself.
  [[nodiscard]] std::optional<LocalQueue> local_queue(const std::string& name_space,
                                                      const std::string& name) const;
  [[nodiscard]] bool orders_by_usage(const ClusterQueue& queue) const {
    return queue.is_usage_based && admission_fair_sharing;
  }
  [[nodiscard]] bool ignores(const std::string& resource) const;

  std::vector<Flavor> flavors;
  std::map<std::string, std::vector<std::string>> topologies;
  // If this is empty, muster assumes one ClusterQueue that is as large as the cluster.
  std::vector<ClusterQueue> queues;
  // Includes the cohorts that are named but have no Cohort object.
  std::vector<CohortMember> cohorts;
  // By NAMESPACE/NAME.
  std::map<std::string, LocalQueue> local_queues;
  std::map<std::string, std::int32_t> priority_classes;

  // Whether a Configuration is among the inputs.
  bool given = false;
  std::optional<PodsReady> pods_ready = PodsReady();
  // Empty if fair sharing is off.
  std::vector<Strategy> fair_sharing;
  std::optional<AdmissionFairSharing> admission_fair_sharing;
  std::vector<std::string> excluded_prefixes;
  bool ignores_undeclared = false;
  // deviceClassMappings: the resource under which the devices of each DeviceClass count.
  std::map<std::string, std::string> device_resources;
};

[[nodiscard]] inline const KueueConfig& config_in(const SchedulerSettings& settings) {
  return settings.plugins.get<KueueConfig>();
}

}  // namespace muster::kueue
