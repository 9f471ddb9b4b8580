#include "report/text/notes_text.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/text.hpp"
#include "report/text/escaping.hpp"

namespace muster {

std::string notes_text(const Scenario& scenario) {
  return notes_text(scenario, scenario.notes.assumptions());
}

std::string notes_text(const Scenario& scenario, const std::vector<std::string>& assumptions) {
  std::string text = assumptions.empty() ? "" : "Assumed:\n";
  for (const std::string& each : assumptions) text += "  " + for_terminal(each) + "\n";
  std::vector<std::string> skipped;
  skipped.reserve(scenario.skipped.size());
  for (const auto& [kind, count] : scenario.skipped)
    skipped.push_back(fmt::format("{} {}", count, kind));
  if (!skipped.empty()) text += "Skipped: " + for_terminal(joined(skipped, ", ")) + "\n";
  return text;
}

std::string warnings_text(const std::vector<std::string>& warnings) {
  constexpr std::size_t kMostShown = 40;
  std::string text;
  for (const std::string& each : warnings | std::views::take(kMostShown)) {
    text += "warning: " + for_terminal(each) + "\n";
  }
  if (warnings.size() > kMostShown) {
    text +=
        fmt::format("warning: and {} more; -o json has them all\n", warnings.size() - kMostShown);
  }
  return text;
}

}  // namespace muster
