#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace muster {

// Runs the command that `arguments` name; they do not include the program's own name.
[[nodiscard]] ExitStatus execute(std::vector<std::string> arguments, const Console& console);

}  // namespace muster
