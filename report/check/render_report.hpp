#pragma once

#include <span>
#include <string>

#include "analysis/check/rendering.hpp"

namespace muster {

// A table by role, with the origin of each fact.
[[nodiscard]] std::string render_text(std::span<const RenderedJob> jobs);

// A List of Pods and PodGroups. They throw InputError for more pods than anyone would read.
[[nodiscard]] std::string render_json(std::span<const RenderedJob> jobs);
[[nodiscard]] std::string render_yaml(std::span<const RenderedJob> jobs);

}  // namespace muster
