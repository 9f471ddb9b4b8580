#pragma once

#include "models/scenario/scenario.hpp"

namespace muster {

// Gives one role to the pods of a dumped job that differ only in labels which nothing looks at,
// such as an executor's number. `explain` builds the cluster many times, at a cost for each role.
void merge_like_pods(Scenario& scenario);

}  // namespace muster
