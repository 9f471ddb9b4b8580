#include "cli/command.hpp"

#include "formats/inputs.hpp"

namespace muster {

Scenario CommonFlags::read_scenario() const {
  std::vector<Override> parsed;
  parsed.reserve(overrides.size());
  for (const std::string& text : overrides) parsed.push_back(Override::parse(text));
  return Inputs::read(inputs).scenario(parsed);
}

}  // namespace muster
