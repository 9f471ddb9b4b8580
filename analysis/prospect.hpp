#pragma once

#include "analysis/inquiry.hpp"

namespace muster {

// Whether the subject would be placed as things stand, found by rehearsing with the real schedulers
// and all other pending pods. Gives kNeverFits for anything that takes more than preemption.
[[nodiscard]] Prospect present_prospect(const Inquiry& inquiry);
// The last reason that a scheduler gives the subject in that rehearsal.
[[nodiscard]] Refusal present_refusal(const Inquiry& inquiry);

// As present_prospect, but goes on to look for a small set of jobs whose end would do.
[[nodiscard]] Prospect prospect_of(const Inquiry& inquiry);

}  // namespace muster
