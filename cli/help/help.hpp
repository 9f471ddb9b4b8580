#pragma once

#include <string>
#include <vector>

#include "cli/commands/commands.hpp"

// Help of every kind, made from what the commands declare, so that it cannot fall out of step.
namespace muster {

inline constexpr const char* kCompletionHelp = "Prints a script that completes commands in a shell";
inline constexpr const char* kManualHelp = "Prints the man page";

struct FlagHelp {
  // "-o" and "--output".
  std::vector<std::string> names;
  // Empty if it takes no value, or one of `choices`.
  std::string placeholder;
  std::string help;
  std::vector<std::string> choices;
};

[[nodiscard]] std::vector<FlagHelp> flags_of(const CommandDefinition& kind);

// The last lines of `muster --help` and of a command's help.
[[nodiscard]] std::string general_footer();
[[nodiscard]] std::string footer_of(const CommandDefinition& kind);

// In roff.
[[nodiscard]] std::string man_page();

[[nodiscard]] std::vector<std::string> shells();
// Requires: `shell` is one of the supported shells.
[[nodiscard]] std::string completion_for(const std::string& shell);

}  // namespace muster
