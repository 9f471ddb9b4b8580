#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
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

void read_plugins(const Value& plugins, KubeProfile& profile, Notes& notes) {
  // The other extension points refine multiPoint.
  std::vector<const Value*> points;
  for (const Value& point : plugins.map())
    points.insert(point.key == "multiPoint" ? points.begin() : points.end(), &point);
  for (const Value* point : points) {
    point->allow_only({"enabled", "disabled"});
    for (const bool on : {false, true}) {
      for (const Value& plugin : (*point)[on ? "enabled" : "disabled"].list()) {
        if (switch_plugin(point->key, plugin, on, profile)) continue;
        notes.warn(plugin.origin,
                   fmt::format("{} {} at {} is not modelled", on ? "enabling" : "disabling",
                               plugin["name"].text, point->key));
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

void read_plugin_arguments(const Value& entry, KubeProfile& profile, Notes& notes) {
  const std::string plugin = as_name(entry.require("name"));
  for (const Value& argument : entry["args"].map()) {
    if (plugin == "NodeResourcesFit" && argument.key == "scoringStrategy") {
      profile.strategy = as_strategy(argument);
    } else if (plugin == "InterPodAffinity" && argument.key == "hardPodAffinityWeight") {
      profile.weights.required_affinity = as_integer(argument, 0, 100);
    } else if (argument.key != "apiVersion" && argument.key != "kind") {
      notes.warn(argument.origin, fmt::format("{} of {} is not modelled", argument.key, plugin));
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
  for (const Value& entry : object["profiles"].list()) {
    entry.allow_only({"schedulerName", "plugins", "pluginConfig", "percentageOfNodesToScore"});
    KubeProfile profile;
    read_if_given(entry, "schedulerName", profile.name, as_name);
    read_plugins(entry["plugins"], profile, reading.notes());
    for (const Value& each : entry["pluginConfig"].list())
      read_plugin_arguments(each, profile, reading.notes());
    const auto existing = std::ranges::find(profiles, profile.name, &KubeProfile::name);
    (existing == profiles.end() ? profiles.emplace_back() : *existing) = std::move(profile);
  }
}

const SchedulerReader& reader() {
  static const SchedulerReader instance(
      {.kinds = {{"kubescheduler.config.k8s.io", "KubeSchedulerConfiguration", read_configuration}},
       .read_fields = "percentageOfNodesToScore podInitialBackoffSeconds podMaxBackoffSeconds",
       .list_fields = "disabled enabled pluginConfig plugins profiles",
       .read_arguments = "addedAffinity apiVersion defaultConstraints defaultingType "
                         "hardPodAffinityWeight kind resources scoringStrategy"});
  return instance;
}

}  // namespace muster::kube
