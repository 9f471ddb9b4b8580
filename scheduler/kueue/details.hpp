#pragma once

#include <any>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "scheduler/core/state/catalog.hpp"
#include "scheduler/core/state/pod_state.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/topology/request.hpp"

// What Kueue keeps in GroupSpec::details and Group::details.
namespace muster::kueue {

// One role of a job, as Kueue counts it. Its AdmissionSpec::Role has a class for each mixture of
// flavors, in which the first request's flavor changes fastest.
struct PodSet {
  // What each pod takes from one resource group, and the flavors that suit it, in order.
  struct Request {
    // A role, and one of its requests.
    using Place = std::pair<std::size_t, std::size_t>;

    std::vector<ResourceNeed> needs;
    std::vector<int> flavors;
    // Whether the last of them is also the last of the resource group.
    bool ends_group = true;
    std::size_t resource_group = 0;
    // Roles that share topology domains get one flavor. The first of their requests has the totals
    // of them all, and the others follow it.
    std::vector<ResourceNeed> joint_needs;
    std::optional<Place> follows;
  };

  // The position among the request's flavors that a choice of Admission::choices stands for.
  [[nodiscard]] std::size_t position_in(std::size_t choice, std::size_t request) const {
    for (std::size_t index = 0; index < request; ++index) choice /= requests[index].flavors.size();
    return choice % requests[request].flavors.size();
  }

  int count = 0;
  std::vector<Request> requests;
  // Set for the first role of a pod set that gets topology domains.
  std::shared_ptr<const TopologyPodSet> topology;
};

// Kueue's GroupSpec::details.
struct WorkloadSpec {
  // By role.
  std::vector<PodSet> pod_sets;
  // NAMESPACE/NAME. Empty unless its ClusterQueue orders workloads by their LocalQueues' usage.
  std::string local_queue;
};

// What the `status.admission` of a dumped Workload gives one pod set.
struct DumpedPodSet {
  // Each with its number of pods.
  using Domains = std::vector<std::pair<DomainLabels, int>>;

  // By resource.
  std::map<std::string, std::string> flavors;
  Domains domains;
  // Its template, if it has domains.
  PodTemplate pod;
};

// By the name of the pod set.
using DumpedAdmission = std::map<std::string, DumpedPodSet>;

// The label by which a pod names its pod set. A plain pod does so by the second until it is
// admitted.
inline constexpr std::string_view kPodSetLabel = "kueue.x-k8s.io/podset";
inline constexpr std::string_view kRoleHashKey = "kueue.x-k8s.io/role-hash";

// What a Workload remembers of its evictions.
struct RequeueState {
  // How often its pods were not ready in time, and when that last sent it to the back of its queue.
  int timeouts = 0;
  std::optional<Millis> requeued_at;
  // The end of its back-off.
  Millis resumes_at = 0;
};

// Both require that the spec is Kueue's.
[[nodiscard]] inline const WorkloadSpec& workload_of(const GroupSpec& spec) {
  return *std::any_cast<WorkloadSpec>(&spec.details);
}
[[nodiscard]] inline const std::vector<PodSet>& pod_sets_of(const GroupSpec& spec) {
  return workload_of(spec).pod_sets;
}

[[nodiscard]] inline RequeueState requeue_state_of(const Group& group) {
  const auto* state = std::any_cast<RequeueState>(&group.details);
  return state != nullptr ? *state : RequeueState();
}

}  // namespace muster::kueue
