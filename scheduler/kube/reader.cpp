#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "scheduler/kube/backoff.hpp"
#include "scheduler/kube/plugin.hpp"
#include "scheduler/kube/reader.hpp"

namespace muster::kube {
namespace {

constexpr auto kStrategies = std::to_array<std::pair<std::string_view, FitStrategy::Type>>({
    {"LeastAllocated", FitStrategy::Type::kLeastAllocated},
    {"MostAllocated", FitStrategy::Type::kMostAllocated},
    {"RequestedToCapacityRatio", FitStrategy::Type::kRequestedToCapacityRatio},
});

std::map<std::string, int*> score_weights_of(KubeProfile& profile) {
  return {{"TaintToleration", &profile.weights.taints},
          {"NodeAffinity", &profile.weights.node_affinity},
          {"PodTopologySpread", &profile.weights.spread},
          {"InterPodAffinity", &profile.weights.pod_affinity},
          {"NodeResourcesFit", &profile.fit_weight},
          {"NodeResourcesBalancedAllocation", &profile.balance_weight}};
}

// A weight of 0 counts as 1.
int weight_in(const Value& entry) {
  return entry.find("weight") == nullptr ? 1 : std::max(1, as_integer(entry["weight"], 0, 100'000));
}

// Returns whether the change is one that is modelled.
bool switch_plugin(const std::string& point, const Value& plugin, bool on, KubeProfile& profile) {
  const std::string name = as_name(plugin.require("name"));
  const bool everywhere = point == "multiPoint";
  if ((name == "DefaultPreemption" || name == "*") && (everywhere || point == "postFilter")) {
    profile.preempts = on;
    if (name != "*" || !everywhere) return true;
  }
  if (!everywhere && point != "score" && point != "preScore") return false;
  bool known = name == "ImageLocality";
  for (const auto& [each, weight] : score_weights_of(profile)) {
    if (name != each && name != "*") continue;
    if (point != "preScore") *weight = on ? weight_in(plugin) : 0;
    known = true;
  }
  // Taking a plugin out everywhere takes its filter too.
  return known && (on || !everywhere || name == "ImageLocality" || name.ends_with("Allocation"));
}

// Whether that change to a profile could decide if a pod gets a node.
bool decides_placement(const std::string& point, const std::string& plugin, bool on) {
  constexpr std::string_view kDefaultFilters =
      "AzureDiskLimits DefaultBinder DynamicResources EBSLimits GCEPDLimits InterPodAffinity "
      "NodeAffinity NodeDeclaredFeatures NodeName NodePorts NodeResourcesFit NodeUnschedulable "
      "NodeVolumeLimits PodTopologySpread SchedulingGates TaintToleration Volume*";
  // These only order pods or nodes, at whichever point they are named.
  constexpr std::string_view kOrderingPlugins =
      "ImageLocality LoadVariationRiskBalancing LowRiskOverCommitment NodeResourcesAllocatable "
      "NodeResourcesBalancedAllocation PrioritySort QOSSort SelectorSpread TargetLoadPacking";
  if (is_among(point, "queueSort preScore score postBind") || is_among(plugin, kOrderingPlugins))
    return false;
  return on != (is_among(plugin, kDefaultFilters) || plugin == "*");
}

bool is_listed(const Value& plugins, const std::string& name) {
  return std::ranges::any_of(plugins.list(),
                             [&](const Value& each) { return each["name"].text == name; });
}

void read_plugins(const Value& plugins, KubeProfile& profile, const ObjectReading& reading) {
  // The other extension points refine multiPoint.
  std::vector<const Value*> points;
  for (const Value& point : plugins.map())
    points.insert(point.key == "multiPoint" ? points.begin() : points.end(), &point);
  for (const Value* point : points) {
    point->allow_only({"enabled", "disabled"});
    for (const bool on : {false, true}) {
      for (const Value& plugin : (*point)[on ? "enabled" : "disabled"].list()) {
        if (switch_plugin(point->key, plugin, on, profile)) continue;
        const std::string& name = plugin["name"].text;
        const std::string change =
            fmt::format("{} {} at {}", on ? "enabling" : "disabling", name, point->key);
        const bool is_undone = !on && is_listed((*point)["enabled"], name);
        if (!is_undone && decides_placement(point->key, name, on)) {
          reading.add_unmodelled(plugin.origin, change, jobs_of_profile(profile.name));
        } else {
          reading.notes().warn(plugin.origin, change + " is not modelled");
        }
      }
    }
  }
}

FitStrategy as_strategy(const Value& value) {
  value.allow_only({"type", "resources", "requestedToCapacityRatio"});
  FitStrategy strategy{.type = as_choice(value.require("type"), kStrategies)};
  if (!value["resources"].list().empty()) strategy.resources.clear();
  for (const Value& each : value["resources"].list()) {
    strategy.resources.emplace_back(as_name(each.require("name")), weight_in(each));
  }
  if (strategy.type != FitStrategy::Type::kRequestedToCapacityRatio) return strategy;
  const Value& shape = value.require("requestedToCapacityRatio").require("shape");
  for (const Value& point : shape.list()) {
    const int least = strategy.shape.empty() ? 0 : strategy.shape.back().utilisation + 1;
    strategy.shape.push_back({as_integer(point.require("utilization"), least, 100),
                              as_integer(point.require("score"), 0, 10)});
  }
  if (strategy.shape.empty()) shape.refuse("with no points", "add at least one");
  return strategy;
}

bool is_hard_argument(const Value& argument) {
  if (argument.key == "addedAffinity") return argument.find(kRequiredTerms) != nullptr;
  return argument.key == "defaultConstraints" &&
         std::ranges::any_of(argument.list(), [](const Value& each) {
           return each["whenUnsatisfiable"].text == "DoNotSchedule";
         });
}

void read_plugin_arguments(const Value& entry, KubeProfile& profile, const ObjectReading& reading) {
  const std::string plugin = as_name(entry.require("name"));
  for (const Value& argument : entry["args"].map()) {
    if (plugin == "NodeResourcesFit" && argument.key == "scoringStrategy") {
      profile.strategy = as_strategy(argument);
    } else if (plugin == "InterPodAffinity" && argument.key == "hardPodAffinityWeight") {
      profile.weights.required_affinity = as_integer(argument, 0, 100);
    } else if (is_hard_argument(argument)) {
      reading.add_unmodelled(argument.origin, fmt::format("{} of {}", argument.key, plugin),
                             jobs_of_profile(profile.name));
    } else if (argument.key.starts_with("ignoredResource")) {
      for (const std::string& name : as_names(argument)) {
        const std::string pattern = argument.key.ends_with("Groups") ? name + "/*" : name;
        reading.add_unmodelled(argument.origin, fmt::format("{} of {}", argument.key, plugin),
                               both(jobs_of_profile(profile.name), jobs_requesting(pattern)));
      }
    } else if (argument.key != "apiVersion" && argument.key != "kind") {
      reading.notes().warn(argument.origin,
                           fmt::format("{} of {} is not modelled", argument.key, plugin));
    }
  }
}

// An extender with managedResources is asked only about the pods that request one of them.
void read_extenders(const Value& extenders, const std::string& profile,
                    const ObjectReading& reading) {
  for (const Value& extender : extenders.list()) {
    if (as_text(extender["filterVerb"]).empty()) continue;
    const std::string what = "the filter of one of kube-scheduler's extenders";
    const auto managed = extender["managedResources"].list();
    if (managed.empty()) reading.add_unmodelled(extender.origin, what, jobs_of_profile(profile));
    for (const Value& resource : managed) {
      reading.add_unmodelled(
          extender.origin, what,
          both(jobs_of_profile(profile), jobs_requesting(as_text(resource["name"]))));
    }
  }
}

void read_backoff(const Value& object, BackoffSettings& backoff) {
  constexpr int kMostSeconds = 1'000'000;
  if (const Value* initial = object.find("podInitialBackoffSeconds"))
    backoff.initial = as_integer(*initial, 1, kMostSeconds) * kSecond;
  if (const Value* longest = object.find("podMaxBackoffSeconds"))
    backoff.longest = as_integer(*longest, 1, kMostSeconds) * kSecond;
  if (backoff.longest < backoff.initial) {
    object["podInitialBackoffSeconds"].refuse("which is above podMaxBackoffSeconds",
                                              "raise that too; its default is 10");
  }
}

}  // namespace

void read_configuration(const Value& whole, ObjectReading& reading) {
  Value object = whole;
  for (const SchedulerReader& each : scheduler_readers())
    each.take_from_kube_configuration(object, reading);
  warn_not_modelled(object["extenders"], reading.notes());
  read_backoff(object, reading.scenario->settings.plugins.edit<BackoffSettings>());
  reading.scenario->settings.profiles_given = true;
  std::vector<KubeProfile>& profiles = reading.scenario->settings.profiles;
  if (object["profiles"].list().empty())
    read_extenders(object["extenders"], std::string(kDefaultSchedulerName), reading);
  for (const Value& entry : object["profiles"].list()) {
    entry.allow_only({"schedulerName", "plugins", "pluginConfig", "percentageOfNodesToScore"});
    KubeProfile profile;
    read_if_given(entry, "schedulerName", profile.name, as_name);
    read_plugins(entry["plugins"], profile, reading);
    for (const Value& each : entry["pluginConfig"].list())
      read_plugin_arguments(each, profile, reading);
    read_extenders(object["extenders"], profile.name, reading);
    const auto existing = std::ranges::find(profiles, profile.name, &KubeProfile::name);
    (existing == profiles.end() ? profiles.emplace_back() : *existing) = std::move(profile);
  }
}

const SchedulerReader& reader() {
  static const SchedulerReader instance(
      {.kinds = {{"kubescheduler.config.k8s.io", "KubeSchedulerConfiguration", read_configuration}},
       .read_fields = "percentageOfNodesToScore podInitialBackoffSeconds podMaxBackoffSeconds",
       .list_fields = "disabled enabled extenders managedResources pluginConfig plugins profiles",
       .read_arguments = "addedAffinity apiVersion defaultConstraints defaultingType "
                         "hardPodAffinityWeight ignoredResourceGroups ignoredResources kind "
                         "resources scoringStrategy"});
  return instance;
}

}  // namespace muster::kube
