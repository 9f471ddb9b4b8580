#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace muster {

inline constexpr const char* kPurpose = "Simulates gang scheduling on a Kubernetes batch cluster.";
inline constexpr const char* kInputHelp =
    "A YAML or JSON file, a folder of them, or - for standard input";

struct CommandDefinition {
  std::string name;
  std::string question;
  std::unique_ptr<Command> (*make)();
  // The tests run these examples.
  std::vector<std::string> examples;
};

[[nodiscard]] const std::vector<CommandDefinition>& command_kinds();

// The common flags, and then the command's own.
void declare_all(Flags& flags, Command& command, CommonFlags& common);

}  // namespace muster
