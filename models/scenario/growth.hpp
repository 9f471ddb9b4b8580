#pragma once

#include "models/scenario/scenario.hpp"

namespace muster {

// Makes `factor` times as many jobs arrive, each of its former size. Rates are scaled. Jobs with
// known times are repeated or left out, evenly, so that the peaks grow with the mean. Jobs from a
// dump are left alone. Throws InputError at `origin` if too many would have to be listed.
void grow_load(Scenario& scenario, double factor, const Origin& origin);

}  // namespace muster
