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
constexpr std::size_t kMostDomainsListed = 6;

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

// By group and pod set, such as "n1 (2), n2 (1)".
std::map<std::string, std::string> domain_texts(const Placement& placement) {
  std::map<std::string, std::string> texts;
  for (const auto& [name, group] : placement.groups) {
    for (const auto& [pod_set, domains] : group.domains) {
      std::vector<std::string> parts;
      for (const auto& [domain, pods] : domains | std::views::take(kMostDomainsListed))
        parts.push_back(fmt::format("{} ({})", domain, pods));
      if (domains.size() > parts.size())
        parts.push_back(fmt::format("and {} more", domains.size() - parts.size()));
      texts[fmt::format("{} {}", name, pod_set)] = joined(parts, ", ");
    }
  }
  return texts;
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
    if (!group.domains.empty()) groups[name]["topologyAssignment"] = group.domains;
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
    return Row{name, text.empty() ? "a failed node" : text};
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
                  listing(domain_texts(placement), {"POD SET", "DOMAINS (PODS)"}, pair),
                  listing(placement.placements, {"PLACED", "NODE"}, pair),
                  listing(placement.evictions, {"EVICTED", "FOR"}, pair),
                  listing(placement.pending, {"PENDING", "WHY"}, pair),
                  notes_text(scenario)};
  std::erase(sections, "");
  return joined(sections, "\n");
}

}  // namespace muster
