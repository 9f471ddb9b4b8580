#pragma once

#include "cli/command.hpp"

namespace muster {

// `muster place`: what would the schedulers make of this snapshot?
[[nodiscard]] ExitStatus place_command(const CommonFlags& common, const Console& console);

}  // namespace muster
