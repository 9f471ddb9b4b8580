#include "analysis/check/alike_nodes.hpp"

#include <map>
#include <tuple>

namespace muster {

std::vector<EmptyNodeSet> merge_alike_nodes(std::vector<EmptyNodeSet> sets,
                                            const std::set<NodeConstraints>& constraints,
                                            const Scenario& scenario) {
  using Likeness = std::tuple<std::string, bool, Labels, std::vector<Taint>, ResourceList,
                              ResourceList, std::vector<bool>>;
  std::map<Likeness, std::size_t> places;
  std::vector<EmptyNodeSet> merged;
  for (EmptyNodeSet& nodes : sets) {
    const NodeKind& kind = nodes.kind;
    if (kind.name.empty()) {
      merged.push_back(std::move(nodes));
      continue;
    }
    Labels labels = kind.labels;
    labels.erase(std::string(kHostnameLabel));
    std::vector<bool> answers;
    for (const NodeConstraints& each : constraints) {
      answers.push_back(each.selects(kind.name, kind.labels));
      answers.push_back(each.volume_out_of_reach(kind.name, kind.labels) == nullptr);
    }
    const auto [place, is_new] =
        places.try_emplace({nodes.pool, nodes.spot, std::move(labels), kind.taints, nodes.room,
                            scenario.pools[nodes.source].allocatable, std::move(answers)},
                           merged.size());
    if (is_new) {
      merged.push_back(std::move(nodes));
    } else {
      merged[place->second].count += nodes.count;
      merged[place->second].existing += nodes.existing;
    }
  }
  return merged;
}

}  // namespace muster
