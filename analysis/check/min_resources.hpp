#pragma once

#include <optional>
#include <string>

#include "analysis/check/remedies.hpp"
#include "analysis/check/scheduler_renderer.hpp"

// What the rules on gangs need to know of a PodGroup's minResources.
namespace muster {

// "memory 9Gi against 10Gi", for each resource in which `amounts` is on that side of `reference`.
[[nodiscard]] std::string differences(const ResourceList& amounts, const ResourceList& reference,
                                      bool above);

// Whether a scheduler would admit the job by the minResources of its PodGroup.
[[nodiscard]] bool has_min_resources(const RenderedJob& job);
[[nodiscard]] std::optional<QueueLimit> queue_limit_of(const RenderedJob& job,
                                                       const Rendering& rendering);

// These require a job with a group. Each gives a clause, or "" if all is well.
[[nodiscard]] std::string shortfall_of_group(const RenderedJob& job);
// Why the PodGroup is never admitted.
[[nodiscard]] std::string refusal_of_group(const RenderedJob& job, const Rendering& rendering);

// A minResources of just what the job's pods need, if the user can state one.
[[nodiscard]] Remedies stating_what_is_needed(const RenderedJob& job);

}  // namespace muster
