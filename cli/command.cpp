#include "cli/command.hpp"

#include "import/experiments/values.hpp"
#include "import/input_files.hpp"
#include "import/inputs.hpp"
#include "report/text/escaping.hpp"

namespace muster {

void Console::report_error(std::string_view message) const {
  *err << (colour ? "\x1b[31m" : "") << for_terminal(message) << (colour ? "\x1b[0m\n" : "\n");
}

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

Scenario CommonFlags::read_scenario(std::set<std::string>& files) const {
  const std::vector<Override> parsed = parsed_overrides();
  InputFiles found;
  const Inputs read = Inputs::read(inputs, found.observer());
  Scenario scenario = read.scenario(parsed, {}, found.observer());
  found.add_named_in(read.settings());
  found.add_named_in(read.settings(parsed));
  files.insert(found.paths().begin(), found.paths().end());
  return scenario;
}

}  // namespace muster
