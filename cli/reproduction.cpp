#include "cli/reproduction.hpp"

#include "report/escaping.hpp"

namespace muster {

std::string reproduction(const std::string& command, const CommonFlags& common,
                         const std::vector<std::string>& own) {
  std::string line = "muster " + command;
  for (const std::string& input : common.inputs) line += " " + for_shell(input);
  for (const std::string& setting : common.overrides) line += " --set " + for_shell(setting);
  for (const std::string& word : own) line += " " + for_shell(word);
  return line + " --seed " + std::to_string(common.seed);
}

}  // namespace muster
