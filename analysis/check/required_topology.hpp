#pragma once

#include <string>

#include "analysis/check/remedies.hpp"

// A job that its scheduler holds to one rack, block or the like.
namespace muster {

// Why no domain of the empty cluster can hold the job, or "". The job's own schedulers are asked.
[[nodiscard]] std::string shortage_of_topology(const RenderedJob& job, const Rendering& rendering);

[[nodiscard]] Remedies relaxing_topology(const RenderedJob& job);

}  // namespace muster
