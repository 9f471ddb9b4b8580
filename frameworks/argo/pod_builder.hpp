#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frameworks/argo/parameters.hpp"
#include "models/job/workload.hpp"

namespace muster::argo {

// The settings from which the controller makes a pod.
struct PodSources {
  const Value& controller;
  // The workflow's effective spec.
  const Value& workflow;
  // The steps or DAG template that calls `called`, or a null.
  const Value& boundary;
  // With templateDefaults merged in.
  const Value& called;
  // The key of `called` that gives its type, such as `script`.
  std::string type;
  const Variables& variables;
};

// A pod template or a job object, without the settings whose values are unknown.
struct Manifest {
  Value value;
  // Those of the settings that could decide whether a pod gets a node.
  std::vector<Unmodelled> unknown;
};

// Follows createWorkflowPod in Argo's workflow/controller/workflowpod.go, and for `http` and
// `plugin` templates createAgentPod.
[[nodiscard]] Manifest build_pod(const PodSources& sources);

// Removes the labels and annotations in `value` that do not bear on scheduling, unless their text
// is in `written`. Any other came from a parameter, which may be a secret. The selectors in
// `selecting` say which further labels bear on scheduling.
void drop_computed_metadata(Value& value, const std::string& written, const Value& selecting);

// The fields of a container that muster reads, and keys that look like misspellings of them.
[[nodiscard]] Value read_part_of_container(const Value& container);

}  // namespace muster::argo
