#pragma once

#include "sim/blueprint.hpp"

namespace muster {

// Each warns of settings that will do nothing, and records the defaults that bear on the answer.
void note_for_schedulers(const Blueprint& blueprint, Notes& notes);
void note_for_run(const Blueprint& blueprint, Notes& notes);

}  // namespace muster
