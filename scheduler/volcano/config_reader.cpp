#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/config_reader.hpp"
#include "scheduler/volcano/plugin.hpp"
#include "scheduler/volcano/topology/links.hpp"

namespace muster::volcano {
namespace {

constexpr auto kActions = std::to_array<std::pair<std::string_view, Action>>({
    {"enqueue", Action::kEnqueue},
    {"allocate", Action::kAllocate},
    {"backfill", Action::kBackfill},
    {"preempt", Action::kPreempt},
    {"reclaim", Action::kReclaim},
});

constexpr auto kPlugins = std::to_array<std::pair<std::string_view, Plugin>>({
    {"priority", Plugin::kPriority},
    {"gang", Plugin::kGang},
    {"conformance", Plugin::kConformance},
    {"overcommit", Plugin::kOvercommit},
    {"drf", Plugin::kDrf},
    {"predicates", Plugin::kPredicates},
    {"proportion", Plugin::kProportion},
    {"capacity", Plugin::kCapacity},
    {"nodeorder", Plugin::kNodeOrder},
    {"binpack", Plugin::kBinpack},
    {"sla", Plugin::kSla},
    {"network-topology-aware", Plugin::kNetworkTopology},
});

// Volcano spells some with "enable" and some with "enabled", and ignores the other spelling.
constexpr auto kVotes = std::to_array<std::pair<std::string_view, Vote>>({
    {"enableJobOrder", Vote::kJobOrder},
    {"enableJobReady", Vote::kJobReady},
    {"enableJobPipelined", Vote::kJobPipelined},
    {"enableJobEnqueued", Vote::kJobEnqueued},
    {"enableJobStarving", Vote::kJobStarving},
    {"enableTaskOrder", Vote::kTaskOrder},
    {"enablePreemptable", Vote::kPreemptable},
    {"enableReclaimable", Vote::kReclaimable},
    {"enablePreemptive", Vote::kPreemptive},
    {"enableQueueOrder", Vote::kQueueOrder},
    {"enabledOverused", Vote::kOverused},
    {"enabledAllocatable", Vote::kAllocatable},
    {"enablePredicate", Vote::kPredicate},
    {"enableNodeOrder", Vote::kNodeOrder},
    {"enabledHyperNodeOrder", Vote::kHyperNodeOrder},
    {"enabledHyperNodeGradient", Vote::kHyperNodeGradient},
    {"enabledSubJobReady", Vote::kSubJobReady},
    {"enabledSubJobPipelined", Vote::kSubJobPipelined},
    {"enabledSubJobOrder", Vote::kSubJobOrder},
});

template <typename Table>
auto look_up(const Table& table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Table::value_type::first);
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

using WholeArguments = std::map<std::string, int*>;

// Adds the weights of CPU, memory and the resources that the argument PREFIXresources lists.
WholeArguments with_resource_weights(WholeArguments whole, const std::string& prefix,
                                     const Value& arguments, std::map<std::string, int>& weights) {
  const std::string listed = as_text(arguments[prefix + "resources"]);
  for (const std::string_view resource : split(listed, ',')) {
    if (!trimmed(resource).empty()) weights[std::string(trimmed(resource))] = 1;
  }
  for (auto& [resource, weight] : weights) {
    const bool basic = resource == kCpuName || resource == kMemoryName;
    whole[fmt::format("{}{}{}", prefix, basic ? "" : "resources.", resource)] = &weight;
  }
  return whole;
}

WholeArguments whole_arguments_of(Plugin plugin, const Value& arguments, VolcanoConfig& config) {
  if (plugin == Plugin::kNodeOrder) {
    return {{"leastrequested.weight", &config.least_requested_weight},
            {"mostrequested.weight", &config.most_requested_weight},
            {"balancedresource.weight", &config.balance_weight},
            {"nodeaffinity.weight", &config.weights.node_affinity},
            {"podaffinity.weight", &config.weights.pod_affinity},
            {"tainttoleration.weight", &config.weights.taints},
            {"podtopologyspread.weight", &config.weights.spread}};
  }
  if (plugin == Plugin::kCapacity)
    return {{"ancestorReclaimLevel", &config.ancestor_reclaim_level}};
  if (plugin == Plugin::kNetworkTopology) {
    return with_resource_weights({{"weight", &config.topology.weight}}, "hypernode.binpack.",
                                 arguments, config.topology.binpack_resources);
  }
  if (plugin != Plugin::kBinpack) return {};
  return with_resource_weights({{"binpack.weight", &config.binpack_weight}}, "binpack.", arguments,
                               config.binpack_resources);
}

// Null for a plugin that only orders jobs, nodes or victims, or whose jobs are known by settings of
// their own.
JobScope scope_of_plugin(const std::string& name) {
  if (is_among(name,
               "cdp nodegroup pdb rescheduling "
               "resource-strategy-fit task-topology"))
    return nullptr;
  JobScope all = jobs_placed_by(kName);
  if (name == "deviceshare") return both(all, jobs_requesting("volcano.sh/*"));
  if (name == "numa-aware") {
    return both(all, jobs_with_pod([](const PodTemplate& pod) {
                  return !pod.annotation_or_label("volcano.sh/numa-topology-policy").empty();
                }));
  }
  if (name != "resourcequota") return all;
  return both(all, [](const Workload& workload, const Scenario& scenario) {
    return std::ranges::count(scenario.admission.quotas, workload.name_space,
                              &QuotaLimit::name_space) > 0;
  });
}

// Whether anything but room could keep the workload's pods off a node.
bool meets_predicates(const Workload& workload, const Scenario& scenario) {
  const auto is_tainted = [](const NodePool& pool) { return !pool.kind.taints.empty(); };
  const auto is_selective = [](const PodTemplate& pod) {
    return !pod.constraints.node_selector.empty() || !pod.constraints.affinity.required.empty() ||
           pod.has_inter_pod_constraints();
  };
  return std::ranges::any_of(scenario.pools, is_tainted) ||
         jobs_with_pod(is_selective)(workload, scenario);
}

bool changes_a_filter(const Value& argument) {
  if (argument.key == "predicate.ProportionalEnable") return lower_case(argument.text) == "true";
  return lower_case(argument.text) == "false" &&
         is_among(argument.key,
                  "predicate.NodeAffinityEnable predicate.NodePortsEnable "
                  "predicate.PodAffinityEnable predicate.PodTopologySpreadEnable "
                  "predicate.TaintTolerationEnable");
}

void read_arguments(Plugin plugin, const Value& entry, VolcanoConfig& config,
                    const ObjectReading& reading) {
  const Value& arguments = entry["arguments"];
  const auto whole = whole_arguments_of(plugin, arguments, config);
  for (const Value& argument : arguments.map()) {
    if (const auto target = whole.find(argument.key); target != whole.end()) {
      *target->second = as_integer(argument, 0, 10'000);
    } else if (plugin == Plugin::kOvercommit && argument.key == "overcommit-factor") {
      if (as_number(argument) >= 1) config.overcommit_factor = as_number(argument);
    } else if (plugin == Plugin::kSla && argument.key == "sla-waiting-time") {
      config.sla_waiting_time = as_positive_duration(argument);
    } else if (plugin == Plugin::kNetworkTopology &&
               argument.key == "hypernode.binpack.normal-pod.enable") {
      config.topology.packs_normal_pods = as_flag(argument);
    } else if (plugin == Plugin::kNetworkTopology &&
               argument.key == "hypernode.binpack.normal-pod.fading") {
      if (as_number(argument) >= 0) config.topology.fading = as_number(argument);
    } else if (changes_a_filter(argument)) {
      reading.add_unmodelled(argument, "Volcano", jobs_placed_by(kName));
    } else if (!argument.key.ends_with("binpack.resources")) {
      reading.notes().warn(argument.origin, fmt::format("{} of the plugin {} is not modelled",
                                                        argument.key, entry["name"].text));
    }
  }
}

void read_member(const Value& entry, VolcanoConfig& config, const ObjectReading& reading) {
  Notes& notes = reading.notes();
  const std::string name = as_name(entry.require("name"));
  const auto plugin = look_up(kPlugins, name);
  if (!plugin) {
    notes.warn(entry.origin, "Volcano's plugin " + name + " is not modelled");
    if (JobScope jobs = scope_of_plugin(name))
      reading.add_unmodelled(entry.origin, "Volcano's plugin " + name, std::move(jobs));
    return;
  }
  VolcanoConfig::PluginOption option{*plugin};
  for (const Value& setting : entry.map()) {
    if (const auto vote = look_up(kVotes, setting.key)) {
      option.disabled[static_cast<std::size_t>(*vote)] = !as_flag(setting);
    } else if (*plugin == Plugin::kCapacity && setting.key == "enableHierarchy") {
      config.has_hierarchy = as_flag(setting);
    } else if (setting.key != "name" && setting.key != "arguments") {
      notes.warn(setting.origin,
                 fmt::format("{} of the plugin {} is not modelled", setting.key, name));
    }
  }
  config.tiers.back().push_back(option);
  read_arguments(*plugin, entry, config, reading);
}

void read_actions(const Value& actions, VolcanoConfig& config, const ObjectReading& reading) {
  Notes& notes = reading.notes();
  config.actions.clear();
  const std::string listed = as_text(actions);
  for (const std::string_view name : split(listed, ',')) {
    if (const auto action = look_up(kActions, trimmed(name))) {
      config.actions.push_back(*action);
    } else {
      notes.warn(actions.origin, fmt::format("Volcano's action {} is not modelled", trimmed(name)));
      // These make room in one HyperNode, which preempt and reclaim cannot.
      if (trimmed(name) == "gangpreempt" || trimmed(name) == "gangreclaim") {
        reading.add_unmodelled(actions.origin, fmt::format("Volcano's action {}", trimmed(name)),
                               asks_for_topology);
      }
    }
  }
  using enum VolcanoConfig::Action;
  const auto position = [&](auto action) { return std::ranges::find(config.actions, action); };
  if (std::min(position(kReclaim), position(kPreempt)) < position(kAllocate)) {
    notes.warn(actions.origin,
               "reclaim or preempt comes before allocate, and can keep a job that has room from "
               "ever being bound; put allocate first");
  }
}

void read_unmodelled_of_queue(const Value& spec, const std::string& name,
                              const ObjectReading& reading) {
  const JobScope its_jobs =
      both([name](const Workload& workload,
                  const Scenario&) { return workload.queue_setting() == name; },
           jobs_placed_by(kName));
  const Value& affinity = spec["affinity"];
  if (std::ranges::any_of(affinity.map(),
                          [](const Value& side) { return !side[kRequiredTerms].items.empty(); })) {
    reading.add_unmodelled(affinity, "the Queue", its_jobs);
  } else {
    warn_not_modelled(affinity, reading.notes());
  }
}

}  // namespace

void read_configuration(const Value& config_map, ObjectReading& reading) {
  const Value& file = config_map["data"][kConfigKey];
  file.allow_only({"actions", "tiers", "configurations", "metrics"});
  warn_not_modelled(file["configurations"], reading.notes());
  VolcanoConfig config{.tiers = {}};
  read_actions(file.require("actions"), config, reading);
  for (const Value& tier : file["tiers"].list()) {
    tier.allow_only({"plugins"});
    config.tiers.emplace_back();
    for (const Value& entry : tier["plugins"].list()) read_member(entry, config, reading);
  }
  if (config.votes(Plugin::kProportion) && config.votes(Plugin::kCapacity)) {
    throw InputError(file.origin, "the plugins proportion and capacity are both enabled",
                     "keep one of them");
  }
  if (!config.votes(Plugin::kPredicates, Vote::kPredicate)) {
    reading.add_unmodelled(file.origin, "doing without the plugin predicates",
                           both(jobs_placed_by(kName), meets_predicates));
  }
  for (const auto& tier : config.voters(Vote::kJobPipelined)) {
    if (std::ranges::count(tier, Plugin::kGang) == 0) continue;
    if (std::ranges::count(tier, Plugin::kSla) > 0)
      reading.notes().warn(file.origin,
                           "sla holds no nodes unless its tier comes before that of gang");
  }
  config.given = true;
  reading.scenario->settings.plugins.edit<VolcanoConfig>() = std::move(config);
}

void read_queue(const Value& object, ObjectReading& reading) {
  const Value& spec = object["spec"];
  spec.warn_of_typos(
      {"weight", "priority", "capability", "guarantee", "deserved", "reclaimable", "parent"},
      reading.notes());
  const std::string state = as_text(object["status"]["state"]);
  Queue queue{.name = required_name(object),
              .capability = as_resources(spec["capability"]),
              .guarantee = as_resources(spec["guarantee"]["resource"]),
              .deserved = as_resources(spec["deserved"]),
              .open = state.empty() || state == "Open",
              .parent = as_text(spec["parent"]),
              .origin = object.origin};
  read_if_given(spec, "weight", queue.weight, integer_in(1));
  read_if_given(spec, "priority", queue.priority, any_integer);
  read_if_given(object["metadata"], "creationTimestamp", queue.created, as_timestamp);
  read_if_given(spec, "reclaimable", queue.reclaimable, as_flag);
  read_unmodelled_of_queue(spec, queue.name, reading);
  edit_queue(reading.scenario->settings, required_name(object)) = std::move(queue);
  reading.scenario->settings.plugins.edit<QueueList>().given = true;
}

}  // namespace muster::volcano
