#pragma once

#include <optional>

#include "analysis/explain/context.hpp"

namespace muster {

// The subject's best rack or block in `cluster`, and what that lacks. Nothing if it requires none,
// or if one has room for each of its roles.
[[nodiscard]] std::optional<RootCause> lack_of_domain(const ExplainContext& subject,
                                                      const Cluster& cluster);

}  // namespace muster
