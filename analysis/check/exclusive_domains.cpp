#include "analysis/check/exclusive_domains.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"

namespace muster {
namespace {

using ExclusiveGroup = std::vector<const RenderedRole*>;
// A number of domains, by their name. Nodes that are alike share a name if each is a domain.
using DomainCounts = std::map<std::string, int>;

// `sets` are positions in a role's `access`.
bool domain_holds(const ExclusiveGroup& group, const std::vector<std::size_t>& sets,
                  bool is_one_node) {
  const auto count_of_set = [&](std::size_t set) {
    return is_one_node ? 1 : group.front()->access[set].nodes->count;
  };
  ResourceList wanted;
  for (const RenderedRole* role : group) {
    std::int64_t pods = 0;
    for (const std::size_t set : sets) pods += role->access[set].pods * count_of_set(set);
    if (pods < role->replicas) return false;
    add_to(wanted, requests_of(role->pod), role->replicas);
  }
  EmptyNodeSet all;
  for (const std::size_t set : sets) {
    if (std::ranges::any_of(group, [&](const auto* role) { return role->access[set].pods > 0; }))
      add_to(all.room, group.front()->access[set].nodes->room, count_of_set(set));
  }
  return all.has_room_for(wanted);
}

DomainCounts domains_that_hold(const ExclusiveGroup& group, const std::string& topology_key) {
  const bool by_node = topology_key == kHostnameLabel;
  const std::vector<PoolAccess>& access = group.front()->access;
  std::map<std::string, std::vector<std::size_t>> domains;
  for (std::size_t set = 0; set < access.size(); ++set) {
    const Labels& labels = access[set].nodes->kind.labels;
    if (by_node) {
      domains[std::to_string(set)] = {set};
    } else if (const auto label = labels.find(topology_key); label != labels.end()) {
      domains[label->second].push_back(set);
    }
  }
  DomainCounts counts;
  for (const auto& [name, sets] : domains) {
    if (domain_holds(group, sets, by_node))
      counts[name] = by_node ? access[sets.front()].nodes->count : 1;
  }
  return counts;
}

}  // namespace

const PodAffinityTerm* exclusive_term_of(const PodTemplate& pod) {
  for (const PodAffinityTerm& term : pod.pod_affinity.required) {
    if (term.pods.requirements.size() != 1 || !term.pods.matches(pod.labels)) continue;
    const Requirement& own = term.pods.requirements.front();
    if (own.op != Requirement::Operator::kIn || own.values.size() != 1) continue;
    const std::vector<Requirement> others = {{own.key, Requirement::Operator::kExists, {}},
                                             {own.key, Requirement::Operator::kNotIn, own.values}};
    if (std::ranges::any_of(pod.pod_affinity.forbidden, [&](const PodAffinityTerm& each) {
          return each.topology_key == term.topology_key && each.pods.requirements == others;
        }))
      return &term;
  }
  return nullptr;
}

std::string shortage_of_domains(const RenderedJob& job) {
  std::map<std::string, std::map<LabelSelector, ExclusiveGroup>> by_topology;
  for (const RenderedRole& role : job.roles) {
    const PodAffinityTerm* term = role.replicas > 0 ? exclusive_term_of(role.pod) : nullptr;
    if (term != nullptr) by_topology[term->topology_key][term->pods].push_back(&role);
  }
  for (const auto& [key, groups] : by_topology) {
    DomainCounts usable;
    for (const auto& [selector, group] : groups) {
      DomainCounts own = domains_that_hold(group, key);
      if (own.empty())
        return fmt::format(
            "the group of its {} pods must share one value of the node label {}, and no nodes "
            "that do can hold it",
            group.back()->name, key);
      usable.merge(own);
    }
    std::int64_t domains = 0;
    for (const auto& [name, count] : usable) domains += count;
    if (domains < std::ssize(groups))
      return fmt::format(
          "each of its {} groups of pods needs a value of the node label {} to itself, and the "
          "nodes that can hold a group have {}",
          groups.size(), key, counted(domains, "value"));
  }
  return "";
}

}  // namespace muster
