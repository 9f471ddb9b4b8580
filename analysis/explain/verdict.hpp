#pragma once

#include "analysis/explain/context.hpp"

namespace muster {

// Whether the subject would be placed as things stand, found by rehearsing with the real schedulers
// and all other pending pods. Gives kNeverFits for anything that takes more than preemption.
[[nodiscard]] Verdict present_verdict(const ExplainContext& context);
// The last reason that a scheduler gives the subject in that rehearsal.
[[nodiscard]] Refusal present_refusal(const ExplainContext& context);

// As present_verdict, but goes on to look for a small set of jobs whose end would do.
[[nodiscard]] Verdict verdict_of(const ExplainContext& context);

}  // namespace muster
