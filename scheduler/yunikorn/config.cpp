#include "scheduler/yunikorn/config.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace muster::yunikorn {
namespace {

using PlacementRule = YuniKornConfig::PlacementRule;

// Empty if the rule does not apply.
std::string path_by(const PlacementRule& rule, const YuniKornConfig& config,
                    const std::string& wanted, const std::string& name_space) {
  const std::string name = lower_case(rule.kind == PlacementRule::Kind::kProvided    ? wanted
                                      : rule.kind == PlacementRule::Kind::kNamespace ? name_space
                                                                                     : rule.value);
  if (name.empty()) return "";
  std::string path = name;
  if (!name.starts_with("root.")) {
    path = rule.parent.empty() ? "root" : path_by(rule.parent.front(), config, wanted, name_space);
    if (path.empty()) return "";
    std::vector<std::string> parts;
    for (const std::string_view part : split(name, '.')) parts.emplace_back(part);
    path += "." + joined(parts, rule.kind == PlacementRule::Kind::kFixed ? "." : "_dot_");
  }
  return rule.creates || config.find(path) ? path : "";
}

// Returns nothing if the queue would lie below a leaf.
std::optional<std::size_t> find_or_create(YuniKornConfig& config, const std::string& path,
                                          bool is_leaf) {
  if (const auto known = config.find(path)) {
    return config.queues[*known].is_leaf == is_leaf ? known : std::nullopt;
  }
  const auto parent = find_or_create(config, path.substr(0, path.rfind('.')), false);
  if (!parent) return std::nullopt;
  const YuniKornConfig::Queue above = config.queues[*parent];
  YuniKornConfig::Queue& queue =
      config.queues.emplace_back(YuniKornConfig::Queue{path, *parent, is_leaf});
  queue.is_open = above.is_open;
  queue.child_limits = above.child_limits;
  queue.child_properties = above.child_properties;
  if (is_leaf) {
    queue.limits = above.child_limits;
    queue.properties = above.child_properties;
  }
  return config.queues.size() - 1;
}

}  // namespace

std::optional<std::size_t> YuniKornConfig::find(std::string_view path) const {
  const auto found = std::ranges::find(queues, path, &Queue::path);
  if (found == queues.end()) return std::nullopt;
  return found - queues.begin();
}

bool YuniKornConfig::is_placed_by_first(std::size_t count, const std::string& wanted,
                                        const std::string& name_space) const {
  return std::ranges::any_of(
      std::span(rules).first(std::min(count, rules.size())),
      [&](const PlacementRule& rule) { return !path_by(rule, *this, wanted, name_space).empty(); });
}

std::optional<std::size_t> YuniKornConfig::place(const std::string& wanted,
                                                 const std::string& name_space) {
  for (const PlacementRule& rule : rules) {
    const std::string path = path_by(rule, *this, wanted, name_space);
    if (path.empty()) continue;
    if (const auto leaf = find_or_create(*this, path, true)) return leaf;
  }
  const auto fallback = find("root.default");
  return fallback && queues[*fallback].is_leaf ? fallback : std::nullopt;
}

}  // namespace muster::yunikorn
