#include "scheduler/volcano/topology/hypernode_reader.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "document/scalars.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/redaction/field_scopes.hpp"
#include "import/redaction/redaction.hpp"

namespace muster::volcano {
namespace {

constexpr int kHighestTier = 1000;
// The standard library compiles a pattern by recursion.
constexpr std::size_t kLongestNodePattern = 1000;
// The controller skips a topology type with a longer name.
constexpr std::size_t kLongestTypeName = 20;

constexpr auto kIsNode =
    std::to_array<std::pair<std::string_view, bool>>({{"Node", true}, {"HyperNode", false}});

void read_hypernode_member(const Value& member, HyperNode& item) {
  member.allow_only({"type", "selector"});
  const bool is_node = as_choice(member.require("type"), kIsNode);
  const Value& match =
      member.require("selector").one_of({"exactMatch", "regexMatch", "labelMatch"});
  if (match.key == "exactMatch") {
    (is_node ? item.node_names : item.children).push_back(as_name(match.require("name")));
  } else if (is_node && match.key == "regexMatch") {
    item.node_patterns.push_back(as_text(match["pattern"]));
  } else if (is_node) {
    // Volcano takes an empty selector to match no node.
    if (LabelSelector selector = as_label_selector(match); !selector.requirements.empty())
      item.node_selectors.push_back(std::move(selector));
  }
}

// Text that every match of the pattern holds. It spares most names the search.
std::string_view literal_start_of(std::string_view pattern) {
  if (pattern.find('|') != std::string_view::npos) return "";
  if (pattern.starts_with('^')) pattern.remove_prefix(1);
  const std::size_t end = pattern.find_first_of("\\^$.?*+()[]{}");
  if (end == std::string_view::npos) return pattern;
  // The last letter may be optional.
  return pattern.substr(0, std::max<std::size_t>(end, 1) - 1);
}

const RedactionScope& scope_in_controller_file(const std::string& key) {
  static const RedactionScope part = {scope_in_controller_file, show_nothing};
  if (is_among(key, "source enabled networkTopologyTypes")) return scopes::kRead;
  return key == kDiscoveryKey || key == "config" ? part : scopes::kUnread;
}

std::string show_controller_file(const std::string& text, const std::string& placeholder) {
  static const RedactionScope document = {scope_in_controller_file, show_nothing};
  return redacted_yaml(text, document, placeholder);
}

}  // namespace

HyperNode as_hypernode(const Value& object) {
  const Value& spec = object.require("spec");
  HyperNode item{
      .name = required_name(object),
      .origin = object.origin,
      .tier = as_integer(spec.require("tier"), 0, kHighestTier),
      .tier_name = as_text(spec["tierName"]),
      .is_discovered =
          object["metadata"]["labels"]["volcano.sh/network-topology-source"].text == "label"};
  for (const Value& member : spec["members"].list()) read_hypernode_member(member, item);
  return item;
}

void read_hypernode(const Value& object, ObjectReading& reading) {
  object["spec"].warn_of_typos({"tier", "tierName", "members"}, reading.notes());
  reading.scenario->settings.plugins.edit<HyperNodeList>().items.push_back(as_hypernode(object));
}

const Value* discovered_types_in(const Value& file) {
  if (!file.is_map()) return nullptr;
  for (const Value& source : file[kDiscoveryKey].list()) {
    const Value* enabled = source.find("enabled");
    if (source["source"].text == "label" && enabled != nullptr && as_flag(*enabled))
      return source["config"].find("networkTopologyTypes");
  }
  return nullptr;
}

void read_discovery(const Value& file, ObjectReading& reading) {
  auto& tier_labels = reading.scenario->settings.plugins.edit<HyperNodeList>().tier_labels;
  tier_labels.clear();
  const Value* types = discovered_types_in(file);
  if (types == nullptr) return;
  for (const Value& type : types->map()) {
    std::vector<std::string> labels =
        as_list_of(type, [](const Value& each) { return as_name(each.require("nodeLabel")); });
    if (type.key.size() > kLongestTypeName ||
        std::set(labels.begin(), labels.end()).size() < labels.size()) {
      reading.notes().warn(type.origin,
                           "Volcano skips the topology type " + type.key +
                               ", as its name is over 20 letters or it repeats a label");
      continue;
    }
    if (labels.empty()) continue;
    if (labels.back() != kHostnameLabel) {
      reading.notes().warn(type.origin, "Volcano makes no HyperNodes of the last label, " +
                                            labels.back() +
                                            "; add kubernetes.io/hostname after it");
    }
    if (labels.size() > 1) tier_labels.emplace_back(labels.rbegin() + 1, labels.rend());
  }
}

const RedactionScope& scope_of_controller_file() {
  static const RedactionScope scope = {scope_in_controller_file, show_controller_file};
  return scope;
}

std::optional<std::vector<std::string>> names_matching(const std::string& pattern,
                                                       const std::vector<std::string>& names) {
  // Go's \A, \z, \Q and \p would compile here, and mean something else. A repeated group can take
  // exponential time.
  static const std::regex beyond_reach(R"(\\[AzQEpP]|\)[*+{])");
  if (pattern.size() > kLongestNodePattern || std::regex_search(pattern, beyond_reach))
    return std::nullopt;
  try {
    const std::regex expression(pattern);
    const std::string_view literal = literal_start_of(pattern);
    std::vector<std::string> found;
    std::ranges::copy_if(names, std::back_inserter(found), [&](const std::string& name) {
      return name.find(literal) != std::string::npos && std::regex_search(name, expression);
    });
    return found;
  } catch (const std::regex_error&) {
    return std::nullopt;
  }
}

}  // namespace muster::volcano
