#include "report/explain/placement_report.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/text.hpp"
#include "report/text/json.hpp"
#include "report/text/notes_text.hpp"
#include "report/text/text_table.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostRowsListed = 25;

template <typename Map, typename Row>
std::string listing(const Map& entries, std::vector<std::string> header, Row row_of) {
  if (entries.empty()) return "";
  TextTable table;
  table.add(std::move(header));
  for (const auto& [name, entry] : entries | std::views::take(kMostRowsListed))
    table.add(row_of(name, entry));
  if (entries.size() <= kMostRowsListed) return table.text();
  return table.text() +
         fmt::format("... and {} more; -o json has them all\n", entries.size() - kMostRowsListed);
}

}  // namespace

std::string placement_json(const Placement& placement, const Scenario& scenario) {
  std::map<std::string, Json> groups;
  for (const auto& [name, group] : placement.groups) {
    groups[name] = {{"phase", name_of(group.phase)},
                    {"minMember", group.min_member},
                    {"bound", group.bound},
                    {"pending", group.pending},
                    {"evicted", group.evicted}};
  }
  Json result = result_of_kind("Placement");
  result["podGroups"] = groups;
  result["placements"] = placement.placements;
  result["evictions"] = placement.evictions;
  result["pending"] = placement.pending;
  add_notes(result, scenario.notes.warnings(), scenario);
  return dump(result) + "\n";
}

std::string placement_text(const Placement& placement, const Scenario& scenario) {
  using Row = std::vector<std::string>;
  const auto pair = [](const std::string& name, const std::string& text) {
    return Row{name, text};
  };
  const auto group_row = [](const std::string& name, const Placement::Group& group) {
    return Row{name,
               std::string(name_of(group.phase)),
               std::to_string(group.min_member),
               std::to_string(group.bound),
               std::to_string(group.pending),
               std::to_string(group.evicted)};
  };
  Row sections = {fmt::format("{} placed, {} evicted, {} left pending\n",
                              counted(std::ssize(placement.placements), "pod"),
                              placement.evictions.size(), placement.pending.size()),
                  listing(placement.groups,
                          {"PODGROUP", "PHASE", "MIN", "BOUND", "PENDING", "EVICTED"}, group_row),
                  listing(placement.placements, {"PLACED", "NODE"}, pair),
                  listing(placement.evictions, {"EVICTED", "FOR"}, pair),
                  listing(placement.pending, {"PENDING", "WHY"}, pair),
                  notes_text(scenario)};
  std::erase(sections, "");
  return joined(sections, "\n");
}

}  // namespace muster
