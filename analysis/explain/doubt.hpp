#pragma once

#include <optional>

#include "analysis/explain/context.hpp"
#include "models/scenario/doubts.hpp"

namespace muster {

// What muster does not model, or cannot see in the inputs, that could overturn the verdict.
[[nodiscard]] std::optional<Doubt> doubt_of_verdict(const ExplainContext& context,
                                                    const Verdict& verdict);

// The kind of claim of the subject's pods that muster cannot judge, if they have one.
[[nodiscard]] Cause cause_of_claims(const ExplainContext& context);

}  // namespace muster
