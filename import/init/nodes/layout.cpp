#include "import/init/nodes/layout.hpp"

#include <algorithm>
#include <map>

#include "import/dumps/excerpt.hpp"

namespace muster::init {
namespace {

// A label with fewer values has wider domains.
std::vector<std::string> widest_first(const std::vector<Labels>& nodes) {
  std::map<std::string, std::set<std::string>> values;
  for (const Labels& labels : nodes) {
    for (const auto& [key, value] : labels) values[key].insert(value);
  }
  const auto names = values | std::views::keys;
  std::vector<std::string> keys(names.begin(), names.end());
  std::ranges::stable_sort(keys, {}, [&](const std::string& key) { return values[key].size(); });
  return keys;
}

}  // namespace

void add_level_labels(const YamlNode& object, std::set<std::string>& keys) {
  if (object.key == "nodeLabel" && object.scalar != kHostnameLabel) keys.insert(object.scalar);
  for (const YamlNode& item : object.items) add_level_labels(item, keys);
}

bool is_usual_level_label(const std::string& key) {
  return is_among(key,
                  "rack */rack */rack-id */block */topology-block */topology-rack "
                  "cloud.google.com/gce-topology-block cloud.google.com/gce-topology-subblock "
                  "topology.k8s.aws/network-node-layer-* topology.k8s.aws/ultraserver-id "
                  "nvidia.com/gpu.clique network.topology.nvidia.com/*");
}

std::vector<TopologyLevel> layout_of(std::vector<Labels> nodes) {
  const std::vector<std::string> keys = widest_first(nodes);
  // Larger domains come first, so that the sizes often need no list.
  std::map<std::vector<std::string>, int> sizes;
  for (Labels& labels : nodes) {
    std::vector<std::string> path;
    path.reserve(keys.size());
    for (const std::string& key : keys) {
      path.push_back(labels[key]);
      ++sizes[path];
    }
  }
  std::vector<TopologyLevel> layout;
  std::vector<std::vector<std::string>> parents = {{}};
  for (const std::string& key : keys) {
    TopologyLevel& level = layout.emplace_back(TopologyLevel{key});
    std::vector<std::vector<std::string>> domains;
    for (const std::vector<std::string>& parent : parents) {
      const auto first = std::ssize(domains);
      for (auto at = sizes.upper_bound(parent);
           at != sizes.end() && at->first.size() > parent.size(); ++at) {
        if (at->first.size() == parent.size() + 1) domains.push_back(at->first);
      }
      std::ranges::stable_sort(domains.begin() + first, domains.end(), std::greater(),
                               [&](const auto& path) { return sizes.at(path); });
    }
    for (const std::vector<std::string>& path : domains) {
      level.nodes.push_back(sizes.at(path));
      level.values.push_back(path.back());
    }
    // A last size holds for all further domains, and the last domain takes what is left.
    std::vector<int>& counts = level.nodes;
    if (counts.size() > 1 && counts.back() < counts.end()[-2]) counts.pop_back();
    while (counts.size() > 1 && counts.back() == counts.end()[-2]) counts.pop_back();
    parents = std::move(domains);
  }
  return layout;
}

void forget_needless_values(std::span<std::vector<TopologyLevel>* const> layouts,
                            const std::set<std::string>& selected) {
  std::set<std::string> named = selected;
  std::set<std::pair<std::string, std::string>> seen;
  for (const std::vector<TopologyLevel>* layout : layouts) {
    for (const TopologyLevel& level : *layout) {
      for (const std::string& value : level.values) {
        if (!seen.emplace(level.label, value).second) named.insert(level.label);
      }
    }
  }
  for (std::vector<TopologyLevel>* layout : layouts) {
    for (TopologyLevel& level : *layout) {
      if (!named.contains(level.label)) level.values.clear();
    }
  }
}

YamlNode yaml_of(const std::vector<TopologyLevel>& layout) {
  YamlNode list = YamlNode::list();
  for (const TopologyLevel& level : layout) {
    YamlNode sizes = YamlNode::list();
    for (const int size : level.nodes) sizes.add("", YamlNode::number(size));
    YamlNode values = YamlNode::list();
    for (const std::string& value : level.values) values.add("", YamlNode::text(value));
    YamlNode& entry = list.add("", YamlNode::map("label", YamlNode::text(level.label)));
    entry.add("nodes", level.nodes.size() == 1 ? sizes.items.front() : sizes);
    entry.add_unless_empty("values", std::move(values));
  }
  return list;
}

}  // namespace muster::init
