#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/kube/pod.hpp"
#include "models/scenario/scenario.hpp"

namespace muster::yunikorn {

// One partition of YuniKorn's queues.yaml.
struct YuniKornConfig {
  // A resource that is missing has no guarantee, or no maximum.
  struct Limits {
    ResourceList guaranteed;
    ResourceList max;
    // 0: any number.
    int max_applications = 0;
  };

  struct Properties {
    // application.sort.policy is fair. Otherwise applications go in order of arrival.
    bool sorts_fairly = false;
    bool sorts_by_priority = true;
    std::int32_t priority_offset = 0;
    // priority.policy is fence: the queue's priority is its offset, whatever waits in it.
    bool fences_priority = false;
    // preemption.policy is fence: the queue takes no victims outside itself.
    bool fences_preemption = false;
    // preemption.policy is disabled: the queue's pods are never victims.
    bool disables_preemption = false;
    Millis preemption_delay = 30 * kSecond;

    // The properties that a child queue inherits unless it sets them.
    [[nodiscard]] Properties inherited() const {
      return {.sorts_fairly = sorts_fairly,
              .sorts_by_priority = sorts_by_priority,
              .disables_preemption = disables_preemption,
              .preemption_delay = preemption_delay};
    }
  };

  struct Queue {
    // In lower case: "root.tenants.a".
    std::string path;
    // The parent's index, which is below this queue's. The root is its own parent.
    std::size_t parent = 0;
    bool is_leaf = true;
    Limits limits;
    Properties properties;
    // For the leaves that placement rules create below it.
    Limits child_limits;
    Properties child_properties;
    // Whether its submitacl, or that of a queue above it, lets everyone in.
    bool is_open = false;
  };

  struct PlacementRule {
    enum class Kind : std::uint8_t { kProvided, kNamespace, kFixed };

    Kind kind = Kind::kProvided;
    std::string value;
    bool creates = false;
    // The parent rule, if there is one.
    std::vector<PlacementRule> parent;
  };

  [[nodiscard]] std::optional<std::size_t> find(std::string_view path) const;
  // The leaf for an application that asks for `wanted`, which may be empty. Creates it if a rule
  // says so. Nothing if the application is rejected.
  [[nodiscard]] std::optional<std::size_t> place(const std::string& wanted,
                                                 const std::string& name_space);

  // Whether one of the first `count` rules gives the application a queue.
  [[nodiscard]] bool is_placed_by_first(std::size_t count, const std::string& wanted,
                                        const std::string& name_space) const;

  // Whether queues.yaml is among the inputs. If not, every application goes to root.default.
  bool given = false;
  std::vector<Queue> queues = {{.path = "root", .is_leaf = false}, {.path = "root.default"}};
  std::vector<PlacementRule> rules = {PlacementRule()};
  // service.schedulingInterval: the time between the steps of the shim.
  Millis step = kSecond;
  bool preempts = true;
  bool packs_nodes = false;
  std::map<std::string, double> node_weights = {{"cpu", 1}, {"memory", 1}};
};

[[nodiscard]] inline const YuniKornConfig& config_in(const SchedulerSettings& settings) {
  return settings.plugins.get<YuniKornConfig>();
}

}  // namespace muster::yunikorn
