#pragma once

#include <string>

#include "cli/command.hpp"

namespace muster {

// Each is empty where it was not given.
struct ExplainFlags {
  std::string pod;
  std::string job;
  std::string at;
};

// `muster explain`: where would this go, or why does it wait?
[[nodiscard]] ExitStatus explain_command(const CommonFlags& common, const ExplainFlags& flags,
                                         const Console& console);

}  // namespace muster
