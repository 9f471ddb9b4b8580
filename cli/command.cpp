#include "cli/command.hpp"

#include "formats/experiments/values.hpp"
#include "formats/inputs.hpp"

namespace muster {

std::vector<Setting> CommonFlags::settings() const {
  std::vector<Setting> parsed;
  parsed.reserve(overrides.size());
  for (const std::string& text : overrides) parsed.push_back(parse_setting(text, "--set"));
  return parsed;
}

std::vector<Override> CommonFlags::parsed_overrides() const {
  std::vector<Override> parsed;
  parsed.reserve(overrides.size());
  for (const std::string& text : overrides) parsed.push_back(Override::parse(text));
  return parsed;
}

Scenario CommonFlags::read_scenario() const {
  const std::vector<Override> parsed = parsed_overrides();
  return Inputs::read(inputs).scenario(parsed);
}

}  // namespace muster
