#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <functional>
#include "models/job/workload.hpp"

namespace muster {

// Changes to a pod, as a gang's role or an overlay writes them.
struct PodEdit {
  // Set on the main container.
  ResourceList requests;
  // Appended.
  std::vector<Toleration> tolerations;
  // Merged.
  Labels node_selector;
  Labels labels;
  Labels annotations;
  // Replaced.
  std::optional<NodeAffinity> affinity;
  std::optional<PodAffinity> pod_affinity;
  std::optional<std::vector<SpreadConstraint>> spread;
  std::optional<std::string> scheduler_name;
  std::optional<std::string> priority_class_name;

  void apply_to(PodTemplate& pod) const;
};

// An edit to the workloads of any source.
struct Overlay {
  // Names are glob patterns. Every part must match.
  struct Match {
    std::string workload = "*";
    std::string name_space = "*";
    std::string queue = "*";
    // With a role, only that role's pods change.
    std::optional<std::string> role;
    // On the pod.
    Labels labels;
  };

  Origin origin;
  Match match;
  PodEdit pods;
  JobPolicy policy;
};

using QueueNamer = std::function<std::string(const Workload&)>;

// Applies `overlay`, and warns if it reached no pod.
void apply_overlay(const Overlay& overlay, std::span<Workload> workloads,
                   const QueueNamer& queue_of, Notes& notes);

}  // namespace muster
