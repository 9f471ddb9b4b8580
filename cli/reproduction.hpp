#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace muster {

// A shell line that gives the same answer again. `own` are the command's own flags and their
// values. Flags that only say where an answer goes, or how fast it comes, are not part of it.
// Values that muster does not read are redacted.
[[nodiscard]] std::string reproduction(const std::string& command, const CommonFlags& common,
                                       const std::vector<std::string>& own);

}  // namespace muster
