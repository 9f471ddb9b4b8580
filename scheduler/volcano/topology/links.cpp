#include "scheduler/volcano/topology/links.hpp"

#include <algorithm>
#include <map>

#include "base/maps.hpp"
#include "base/text.hpp"
#include "import/objects/job_scopes.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/volcano/topology/hypernode_reader.hpp"

namespace muster::volcano {
namespace {

template <typename Predicate>
bool has_topology_that(const Workload& workload, const Predicate& matches) {
  return std::ranges::any_of(workload.templates, [&](const JobTemplate& job_template) {
    return std::ranges::any_of(layout_of(workload, job_template).topologies(), matches);
  });
}

bool states_a_limit(const NetworkTopology& topology) {
  return topology.is_hard && (topology.highest_tier || !topology.highest_tier_name.empty());
}

bool has_hard_limit(const Workload& workload, const Scenario& /*scenario*/) {
  return has_topology_that(workload, states_a_limit);
}

// Some operators copy such keys into the PodGroup that they make, and others do not.
bool has_stray_topology_keys(const Workload& workload, const Scenario& /*scenario*/) {
  const std::string mode = lower_case(workload.label(kTopologyModeKey));
  const bool is_hard = mode == "hard" || (mode.empty() && !workload.label(kHighestTierKey).empty());
  return is_hard && !(workload.existing && workload.existing->group) &&
         layout_of(workload, workload.templates.front()).empty();
}

void withhold_for(Scenario& scenario, const Origin& origin, const std::string& what) {
  scenario.notes.warn(origin, what + " is not modelled");
  scenario.unmodelled.push_back({{origin, what}, asks_for_topology});
}

void match_patterns(HyperNodeList& list, Scenario& scenario) {
  std::vector<std::string> names;
  for (const NodePool& pool : scenario.pools) {
    if (!pool.kind.name.empty()) names.push_back(pool.kind.name);
  }
  for (HyperNode& item : list.items) {
    for (const std::string& pattern : item.node_patterns) {
      if (const auto found = names_matching(pattern, names)) {
        append_to(item.node_names, *found);
      } else {
        withhold_for(scenario, item.origin, "the pattern of the HyperNode " + item.name);
      }
    }
    if (names.empty() && !(item.node_names.empty() && item.node_patterns.empty())) {
      withhold_for(scenario, item.origin, "a HyperNode that picks a pool's nodes by name");
    }
  }
}

// Why the HyperNode objects form no tree, as the subject of a sentence, or else "".
std::string fault_in_parents(const HyperNodeList& list) {
  std::map<std::string_view, int> tiers;
  for (const HyperNode& item : list.items) tiers[item.name] = item.tier;
  std::map<std::string_view, const HyperNode*> parents;
  for (const HyperNode& item : list.items) {
    for (const std::string& child : item.children) {
      if (parents.try_emplace(child, &item).first->second != &item)
        return "a HyperNode with two parents (" + child + ")";
      if (tiers.contains(child) && tiers[child] >= item.tier)
        return "a HyperNode whose tier is not below its parent's (" + child + ")";
    }
  }
  return "";
}

// The same for the way in which they hold the nodes.
std::string fault_in_members(const HyperNodeList& list, const Scenario& scenario) {
  const Membership membership(list);
  const auto key_of = [](const DomainTree::Step& step) { return std::pair(step.tier, step.name); };
  std::map<std::pair<int, std::string>, std::string> parents;
  for (const NodePool& pool : scenario.pools) {
    const std::vector<Membership::Chain> chains = membership.chains_of(pool.kind);
    for (const Membership::Chain& chain : chains) {
      if (std::ranges::mismatch(chain, chains.front(), {}, key_of, key_of).in1 != chain.end()) {
        return "a node that is in two HyperNodes (" + chain.back().name + " and " +
               chains.front().back().name + ")";
      }
      std::string parent;
      for (const DomainTree::Step& step : chain) {
        if (parents.try_emplace(key_of(step), parent).first->second != parent)
          return "a HyperNode with two parents (" + step.name + ")";
        parent = step.name;
      }
    }
  }
  return "";
}

}  // namespace

std::optional<NetworkTopology> topology_in_annotations(const PodTemplate& pod) {
  const auto mode = pod.annotations.find(kTopologyModeKey);
  const auto tier = pod.annotations.find(kHighestTierKey);
  const auto none = pod.annotations.end();
  if (mode == none && tier == none) return std::nullopt;
  NetworkTopology topology{.is_hard = mode == none || lower_case(mode->second) != "soft"};
  if (const auto number = tier == none ? std::nullopt : parse_integer(tier->second)) {
    topology.highest_tier =
        static_cast<int>(std::clamp<std::int64_t>(*number, 0, std::numeric_limits<int>::max()));
  }
  return topology;
}

GroupLayout layout_of(const Workload& workload, const JobTemplate& job_template) {
  if (workload.existing && workload.existing->group) return workload.existing->group->spec.layout;
  if (job_template.group.kind != GroupRule::Kind::kAutomatic || job_template.roles.empty())
    return job_template.group.layout;
  return {topology_in_annotations(job_template.roles.front().pod)};
}

bool asks_for_topology(const Workload& workload, const Scenario& scenario) {
  return has_topology_that(workload, [](const NetworkTopology&) { return true; }) &&
         jobs_placed_by(kName)(workload, scenario);
}

void link_hypernodes(Scenario& scenario) {
  const auto withhold_if = [&](JobScope jobs, std::string what) {
    scenario.unmodelled.push_back(
        {{.what = std::move(what)}, both(std::move(jobs), jobs_placed_by(kName))});
  };
  withhold_if(has_stray_topology_keys,
              std::string(kTopologyModeKey) + " on a job that has a PodGroup of its own");
  if (!config_in(scenario.settings).given) {
    withhold_if(has_hard_limit, "a hard networkTopology without Volcano's configuration");
  } else if (hypernodes_in(scenario.settings).empty() &&
             config_in(scenario.settings).votes(Plugin::kNetworkTopology)) {
    withhold_if(has_hard_limit, "a hard networkTopology without the cluster's HyperNodes");
  }
  if (hypernodes_in(scenario.settings).empty()) return;
  HyperNodeList& list = scenario.settings.plugins.edit<HyperNodeList>();
  // The controller would make these again, and for new nodes too.
  if (!list.tier_labels.empty())
    std::erase_if(list.items, [](const HyperNode& item) { return item.is_discovered; });
  match_patterns(list, scenario);
  std::string fault = fault_in_parents(list);
  if (fault.empty()) fault = fault_in_members(list, scenario);
  if (!fault.empty()) withhold_for(scenario, {}, fault);
}

std::vector<std::string> topology_warnings(const JobView& job) {
  const GroupLayout layout = layout_of(*job.workload, *job.job_template);
  const std::vector<NetworkTopology> topologies = layout.topologies();
  if (topologies.empty()) return {};
  const SchedulerSettings& settings = job.scenario->settings;
  if (!job.is_its_job) return {"has a networkTopology, which only Volcano reads"};
  if (!config_in(settings).votes(Plugin::kNetworkTopology)) {
    return {
        "has a networkTopology, which does nothing until volcano-scheduler.conf has the "
        "plugin network-topology-aware"};
  }
  if (hypernodes_in(settings).empty()) {
    return {
        "has a networkTopology, but the inputs have no HyperNodes; add them, or the "
        "controller's networkTopologyDiscovery"};
  }
  const std::map<std::string, int> tiers = hypernodes_in(settings).named_tiers();
  for (const NetworkTopology& each : topologies) {
    if (each.is_hard && !each.highest_tier && !tiers.contains(each.highest_tier_name)) {
      return {"has a hard networkTopology with " +
              (each.highest_tier_name.empty()
                   ? "no highest tier"
                   : "the tier " + in_quotes(each.highest_tier_name) + ", which no HyperNode has") +
              ", so Volcano lets it span the cluster"};
    }
  }
  return {};
}

}  // namespace muster::volcano
