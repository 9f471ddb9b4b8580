#pragma once

#include "analysis/inquiry.hpp"

namespace muster {

// What the autoscaler would add for the subject, or why it adds nothing that helps.
[[nodiscard]] Gate autoscaler_gate(const Inquiry& inquiry, const Prospect& prospect);

}  // namespace muster
