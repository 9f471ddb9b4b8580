#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>
#include <vector>
#include "scheduler/core/state/catalog.hpp"
#include "scheduler/core/state/pod_state.hpp"
#include "scheduler/kueue/config.hpp"

// What Kueue keeps in GroupSpec::details and Group::details.
namespace muster::kueue {

// One role of a job, as Kueue counts it. Its AdmissionSpec::Role has a class for each mixture of
// flavors, in which the first request's flavor changes fastest.
struct PodSet {
  // What each pod takes from one resource group, and the flavors that suit it, in order.
  struct Request {
    std::vector<ResourceNeed> needs;
    std::vector<int> flavors;
    // Whether the last of them is also the last of the resource group.
    bool ends_group = true;
  };

  int count = 0;
  std::vector<Request> requests;
};

// The `status.admission` of a dumped Workload: by pod set and resource, the name of the flavor.
using AssignedFlavors = std::map<std::string, std::map<std::string, std::string>>;

// The label by which a pod names its pod set.
inline constexpr std::string_view kPodSetLabel = "kueue.x-k8s.io/podset";

// What a Workload remembers of its evictions.
struct RequeueState {
  // How often its pods were not ready in time, and when that last sent it to the back of its queue.
  int timeouts = 0;
  std::optional<Millis> requeued_at;
  // The end of its back-off.
  Millis resumes_at = 0;
};

// By role. Requires: the spec is Kueue's.
[[nodiscard]] inline const std::vector<PodSet>& pod_sets_of(const GroupSpec& spec) {
  return *std::any_cast<std::vector<PodSet>>(&spec.details);
}

[[nodiscard]] inline RequeueState requeue_state_of(const Group& group) {
  const auto* state = std::any_cast<RequeueState>(&group.details);
  return state != nullptr ? *state : RequeueState();
}

}  // namespace muster::kueue
