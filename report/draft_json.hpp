#pragma once

#include "models/draft.hpp"
#include "report/json.hpp"

namespace muster {

// Without its comments.
[[nodiscard]] Json draft_json(const Draft& draft);

}  // namespace muster
