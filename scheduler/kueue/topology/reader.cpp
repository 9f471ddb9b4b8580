// Kueue's Topology objects, and the topology fields of its Workloads and its Configuration.

#include "scheduler/kueue/topology/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "document/json.hpp"
#include "document/scalars.hpp"
#include "import/devices/device_doubts.hpp"
#include "import/objects/job_scopes.hpp"
#include "scheduler/kueue/object_readers.hpp"
#include "scheduler/kueue/plugin.hpp"

namespace muster::kueue {
namespace {

constexpr std::size_t kMostLevels = 16;

// The gates that bear on what topology-aware scheduling decides, with their defaults.
constexpr auto kTopologyGates = std::to_array<std::pair<std::string_view, bool>>({
    {"TopologyAwareScheduling", true},
    {"TASProfileMixed", true},
    {"TASMultiLayerTopology", true},
    {"TASHandleOverlappingFlavors", true},
    {"TASRecomputeAssignmentWithinSchedulingCycle", true},
    {"TASFailedNodeReplacement", true},
    {"TASFailedNodeReplacementFailFast", true},
    {"TASReplaceNodeOnPodTermination", true},
    {"TASReplaceNodeOnNodeTaints", true},
    {"TASReplaceNodeDueToNotReadyOverFixedTime", false},
    {"TASBalancedPlacement", false},
    {"TASRespectNodeAffinityPreferred", false},
    {"TASProfileLeastFreeCapacity", false},
    {"TASProfileMostFreeCapacity", false},
    {"ElasticJobsViaWorkloadSlicesWithTAS", false},
    {"SchedulerLibraryIntegration", false},
});

bool names_a_topology(const KueueConfig::ClusterQueue& queue, const KueueConfig& config,
                      bool only_unknown) {
  return std::ranges::any_of(queue.member.groups, [&](const KueueConfig::ResourceGroup& group) {
    return std::ranges::any_of(group.flavors, [&](const KueueConfig::FlavorQuotas& each) {
      const KueueConfig::Flavor* flavor = config.flavor(each.flavor);
      return flavor != nullptr && !flavor->topology.empty() &&
             (flavor->topology_is_unknown || !only_unknown);
    });
  });
}

JobScope jobs_annotated(std::string_view key) {
  return jobs_with_pod([key](const PodTemplate& pod) { return pod.annotations.contains(key); });
}

const Value& item_of(const Value& list, std::size_t index) {
  if (index >= list.list().size()) list.refuse("which is too short", "export the Workload again");
  return list.items[index];
}

std::string level_value_at(const Value& values, std::size_t index) {
  if (const Value* universal = values.find("universal")) return as_text(*universal);
  const Value& own = values.require("individual");
  return as_text(own["prefix"]) + as_text(item_of(own.require("roots"), index)) +
         as_text(own["suffix"]);
}

// Whether a dump shows the job admitted, with pods that wait for domains which it does not name.
bool lacks_its_assignment(const Workload& workload, const Scenario& /*scenario*/) {
  if (!workload.existing || !workload.existing->is_admitted) return false;
  const ExistingJob& job = *workload.existing;
  const auto* dumped =
      job.admission ? std::any_cast<DumpedAdmission>(&job.admission->details) : nullptr;
  const auto has_domains = [](const auto& entry) { return !entry.second.domains.empty(); };
  if (dumped != nullptr && std::ranges::any_of(*dumped, has_domains)) return false;
  return std::ranges::any_of(job.pods, [&](const ExistingPod& each) {
    const PodTemplate& pod = workload.templates.front().roles[each.role].pod;
    return each.state == ExistingPod::State::kPending &&
           topology_request_in(pod.annotations).is_explicit &&
           !pod.constraints.node_selector.contains(kHostnameLabel);
  });
}

bool may_get_domains(const Workload& workload, const Scenario& scenario) {
  const KueueConfig& config = config_in(scenario.settings);
  const auto asks = [](const PodTemplate& pod) {
    return topology_request_in(pod.annotations).is_explicit;
  };
  return jobs_with_pod(asks)(workload, scenario) ||
         std::ranges::any_of(config.queues, [&](const KueueConfig::ClusterQueue& queue) {
           return names_a_topology(queue, config, false) &&
                  jobs_awaiting_queue(queue.member.name)(workload, scenario);
         });
}

// A cloud may give Karpenter's nodes labels that muster does not know of.
std::string level_that_nodes_lack(const KueueConfig::Flavor& flavor, const Scenario& scenario) {
  if (scenario.autoscaling.kind == Autoscaling::Kind::kKarpenter) return "";
  std::string missing;
  for (const NodePool& pool : scenario.pools) {
    if (!has_labels(pool.kind.labels, flavor.node_labels)) continue;
    const auto level = std::ranges::find_if(flavor.levels, [&](const std::string& label) {
      return label != kHostnameLabel && !pool.kind.labels.contains(label);
    });
    if (level == flavor.levels.end()) return "";
    missing = *level;
  }
  return missing;
}

}  // namespace

void read_topology(const Value& object, ObjectReading& reading) {
  const Value& list = object.require("spec").require("levels");
  std::vector<std::string> levels;
  for (const Value& level : list.list()) {
    level.allow_only({"nodeLabel"});
    const Value& label = level.require("nodeLabel");
    if (std::ranges::count(levels, as_name(label)) > 0)
      label.refuse("for the second time", "keep one");
    if (!levels.empty() && levels.back() == kHostnameLabel)
      label.refuse("which comes after the hostname", "list the levels from the widest down");
    levels.push_back(label.text);
  }
  if (levels.empty() || levels.size() > kMostLevels) {
    throw InputError(list.origin, fmt::format("a Topology has from 1 to {} levels", kMostLevels),
                     "list its node labels, from the widest down");
  }
  reading.scenario->settings.plugins.edit<KueueConfig>().topologies[required_name(object)] =
      std::move(levels);
}

void read_topology_request(const Value& request, PodTemplate& pod) {
  if (!request.is_map()) return;
  for (const std::string_view key : kTopologyKeys) pod.annotations.erase(std::string(key));
  for (const auto& [field, key] :
       {std::pair("required", kRequiredKey), std::pair("preferred", kPreferredKey),
        std::pair("unconstrained", kUnconstrainedKey),
        std::pair("podSetSliceRequiredTopology", kSliceLevelKey),
        std::pair("podSetSliceSize", kSliceSizeKey),
        std::pair("podSetGroupName", kPodSetGroupKey)}) {
    if (const Value* value = request.find(field))
      pod.annotations[std::string(key)] = as_text(*value);
  }
  const Value& layers = request["podsetSliceRequiredTopologyConstraints"];
  if (layers.list().empty()) return;
  pod.annotations.erase(std::string(kSliceLevelKey));
  pod.annotations.erase(std::string(kSliceSizeKey));
  pod.annotations[std::string(kSliceLayersKey)] = json_text(layers);
}

DumpedPodSet::Domains read_topology_assignment(const Value& assignment) {
  if (!assignment.is_map()) return {};
  const Value& list = assignment.require("levels");
  const std::vector<std::string> levels = as_names(list);
  if (levels.empty()) list.refuse("which is empty", "export the Workload again");
  DumpedPodSet::Domains domains;
  const auto add = [&](const Value& count, const auto& value_at) {
    if (std::ssize(domains) == limits::kPodsPerJob)
      count.refuse("which is for too many domains", "export the Workload again");
    DomainLabels labels;
    for (const std::string& level : levels) labels.emplace_back(level, value_at(labels.size()));
    domains.emplace_back(std::move(labels), as_integer(count, 0, limits::kPodsPerJob));
  };
  for (const Value& domain : assignment["domains"].list()) {
    add(domain.require("count"),
        [&](std::size_t level) { return as_text(item_of(domain.require("values"), level)); });
  }
  for (const Value& slice : assignment["slices"].list()) {
    const Value& counts = slice.require("podCounts");
    const int size = as_integer(slice.require("domainCount"), 0, limits::kPodsPerJob);
    for (int index = 0; index < size; ++index) {
      add(counts.find("universal") != nullptr ? counts["universal"]
                                              : item_of(counts.require("individual"), index),
          [&](std::size_t level) {
            return level_value_at(item_of(slice.require("valuesPerLevel"), level), index);
          });
    }
  }
  return domains;
}

bool read_topology_gate(const Value& gate, const ObjectReading& reading) {
  const auto* known = std::ranges::find_if(
      kTopologyGates, [&](const auto& each) { return each.first == gate.key; });
  if (known == kTopologyGates.end()) return false;
  if (as_flag(gate) == known->second) return true;
  reading.add_unmodelled(gate.origin,
                         fmt::format("Kueue's feature gate {}={}", gate.key, gate.text),
                         both(jobs_awaiting(kName), may_get_domains));
  return true;
}

void link_topologies(KueueConfig& config, Scenario& scenario) {
  for (KueueConfig::Flavor& flavor : config.flavors) {
    if (flavor.topology.empty()) continue;
    if (const auto found = config.topologies.find(flavor.topology);
        found != config.topologies.end())
      flavor.levels = found->second;
    flavor.missing_level = level_that_nodes_lack(flavor, scenario);
    // Inputs with no Topology at all say nothing of the cluster's.
    flavor.topology_is_unknown = config.topologies.empty();
    if (!flavor.topology_is_unknown) continue;
    scenario.notes.warn({}, fmt::format("the Topology {} is not among the inputs, so the flavor {} "
                                        "admits on quota alone",
                                        in_quotes(flavor.topology), in_quotes(flavor.name)));
  }
  // Kueue chooses nodes without regard to their devices, and its manual warns against the pair.
  add_device_doubt("a claim for devices under Kueue's topology-aware scheduling",
                   both(jobs_awaiting(kName), may_get_domains), scenario);
  for (const KueueConfig::ClusterQueue& queue : config.queues) {
    if (!names_a_topology(queue, config, true)) continue;
    scenario.unmodelled.push_back({{queue.member.origin, "a topologyName without its Topology"},
                                   jobs_awaiting_queue(queue.member.name)});
  }
  scenario.unmodelled.push_back(
      {{.what = "a topologyAssignment that the dump lacks"}, lacks_its_assignment});
  if (!config.queues.empty() && !config.flavors.empty()) return;
  const auto is_meant_for_kueue = [](const Workload& workload, const Scenario& all) {
    return jobs_awaiting(kName)(workload, all) ||
           (!workload.existing && !all.scheduler_override && !workload.label(kQueueLabel).empty());
  };
  for (const std::string_view key : {kRequiredKey, kSliceLevelKey, kSliceLayersKey}) {
    scenario.unmodelled.push_back(
        {{.what = fmt::format("{} without Kueue's ResourceFlavors and Topology", key)},
         both(jobs_annotated(key), is_meant_for_kueue)});
  }
}

}  // namespace muster::kueue
