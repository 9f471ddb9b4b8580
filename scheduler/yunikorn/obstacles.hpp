#pragma once

#include <string>
#include <vector>

#include "analysis/explain/context.hpp"

namespace muster::yunikorn {

// Where YuniKorn's reservations or the faults of its preemption keep the subject's pods waiting, a
// sentence for each. `group` is the subject's.
[[nodiscard]] std::vector<std::string> obstacles_to(const ExplainContext& context, GroupId group);

}  // namespace muster::yunikorn
