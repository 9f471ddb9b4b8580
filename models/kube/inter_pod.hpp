#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "models/kube/selector.hpp"

// A pod's inter-pod constraints: host ports, pod affinity and topology spread.
namespace muster {

struct HostPort {
  static constexpr int kHighest = 65535;

  int port = 0;
  std::string protocol = "TCP";
  std::string address = "0.0.0.0";

  [[nodiscard]] bool clashes_with(const HostPort& other) const {
    return port == other.port && protocol == other.protocol &&
           (address == other.address || address == "0.0.0.0" || other.address == "0.0.0.0");
  }
  auto operator<=>(const HostPort&) const = default;
};

struct PodAffinityTerm {
  LabelSelector pods;
  // With neither of these, the term concerns its own pod's namespace.
  std::vector<std::string> namespaces;
  LabelSelector namespace_selector;
  std::string topology_key;
  // For a preferred term. It is negative for anti-affinity.
  int weight = 0;

  auto operator<=>(const PodAffinityTerm&) const = default;
};

struct PodAffinity {
  std::vector<PodAffinityTerm> required;
  std::vector<PodAffinityTerm> forbidden;
  std::vector<PodAffinityTerm> preferred;

  [[nodiscard]] bool empty() const {
    return required.empty() && forbidden.empty() && preferred.empty();
  }
  auto operator<=>(const PodAffinity&) const = default;
};

struct SpreadConstraint {
  LabelSelector pods;
  std::string topology_key;
  int max_skew = 1;
  int min_domains = 1;
  // DoNotSchedule, and not ScheduleAnyway.
  bool hard = true;
  bool honours_affinity = true;
  bool honours_taints = false;

  auto operator<=>(const SpreadConstraint&) const = default;
};

}  // namespace muster
