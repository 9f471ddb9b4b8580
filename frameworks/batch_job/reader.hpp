#pragma once

#include "import/objects/known_fields.hpp"
#include "import/workloads/framework.hpp"

namespace muster {

inline constexpr int kDefaultBackoffLimit = 6;

// What a Job with this podFailurePolicy does when it loses a pod. kFailAttempt means that the loss
// counts against its backoffLimit.
[[nodiscard]] LossAction reaction_to_disruption(const Value& policy);

[[nodiscard]] KnownFields batch_spec_fields();

[[nodiscard]] JobObject read_batch_job(const Value& object, const JobContext& context);

}  // namespace muster
