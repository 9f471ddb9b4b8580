#include "cli/reproduction.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "import/experiments/values.hpp"
#include "report/text/escaping.hpp"

namespace muster {
namespace {

// YAML drops a comment, a tag, an anchor or a directive, and a password can look like each.
bool may_hold_more_than_its_value(const std::string& text) {
  return text.find_first_of("#!&\n") != std::string::npos || text.find("=%") != std::string::npos;
}

std::string shown_setting(const std::string& text, const std::string& flag) {
  const Setting setting = parse_setting(text, flag);
  if (setting.unredacted.empty() && !may_hold_more_than_its_value(text)) return text;
  return setting.path + "=" + setting.value;
}

std::string shown_variable(const std::string& text, const std::string& flag) {
  // Passing a number of steps lets a range omit its step, as it may in --break-even.
  const PlanVariable variable = parse_variable(text, flag, 1);
  if (std::ranges::all_of(variable.unredacted, &std::string::empty) &&
      !may_hold_more_than_its_value(text))
    return text;
  return variable.path + "=[" + joined(variable.values, ", ") + "]";
}

// A flag's argument as it was typed, unless it has something to redact.
std::string shown_argument(const std::string& flag, const std::string& text) {
  if (flag == "--set") return shown_setting(text, flag);
  if (flag == "--variant") {
    const std::size_t name_end = text.find(':') + 1;
    return text.substr(0, name_end) + shown_setting(text.substr(name_end), flag);
  }
  const bool has_values = flag == "--sweep" || flag == "--vary" || flag == "--break-even";
  return has_values ? shown_variable(text, flag) : text;
}

}  // namespace

std::string reproduction(const std::string& command, const CommonFlags& common,
                         const std::vector<std::string>& own) {
  std::string line = "muster " + command;
  for (const std::string& input : common.inputs) line += " " + for_shell(input);
  for (const std::string& setting : common.overrides)
    line += " --set " + for_shell(shown_argument("--set", setting));
  for (std::size_t at = 0; at < own.size(); ++at)
    line += " " + for_shell(at == 0 ? own[at] : shown_argument(own[at - 1], own[at]));
  return line + " --seed " + std::to_string(common.seed);
}

}  // namespace muster
