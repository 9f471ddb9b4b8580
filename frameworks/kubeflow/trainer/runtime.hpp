#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "document/value.hpp"

// How Trainer 2.4 makes a JobSet of a TrainJob and its runtime.
namespace muster {

inline constexpr std::string_view kClusterRuntimeKind = "ClusterTrainingRuntime";
inline constexpr std::string_view kRuntimeKind = "TrainingRuntime";
// On the template of a Job, it says which part of the TrainJob applies to that Job.
inline constexpr std::string_view kAncestorLabel = "trainer.kubeflow.org/trainjob-ancestor-step";

// Its kind and its name. This does not throw, so both may be nonsense.
[[nodiscard]] std::pair<std::string, std::string> runtime_named_by(const Value& train_job);

// Throws InputError for a TrainJob that the webhook would refuse.
[[nodiscard]] Value jobset_of(const Value& train_job, const Value& runtime);

}  // namespace muster
