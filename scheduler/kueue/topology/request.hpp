#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scheduler/core/state/catalog.hpp"
#include "scheduler/core/topology/gang_placer.hpp"

// What a pod set asks of a flavor's topology.
namespace muster::kueue {

inline constexpr std::string_view kRequiredKey = "kueue.x-k8s.io/podset-required-topology";
inline constexpr std::string_view kPreferredKey = "kueue.x-k8s.io/podset-preferred-topology";
inline constexpr std::string_view kUnconstrainedKey =
    "kueue.x-k8s.io/podset-unconstrained-topology";
inline constexpr std::string_view kSliceLevelKey = "kueue.x-k8s.io/podset-slice-required-topology";
inline constexpr std::string_view kSliceSizeKey = "kueue.x-k8s.io/podset-slice-size";
inline constexpr std::string_view kSliceLayersKey =
    "kueue.x-k8s.io/podset-slice-required-topology-constraints";
inline constexpr std::string_view kPodSetGroupKey = "kueue.x-k8s.io/podset-group-name";
inline constexpr std::array kTopologyKeys = {kRequiredKey,   kPreferredKey, kUnconstrainedKey,
                                             kSliceLevelKey, kSliceSizeKey, kSliceLayersKey,
                                             kPodSetGroupKey};

// A SliceLayer whose level is still a node label.
struct SliceRequest {
  std::string level;
  int size = 1;

  auto operator<=>(const SliceRequest&) const = default;
};

// The default is the request that a queue with only topology flavors implies.
struct TopologyRequest {
  TopologyMode mode = TopologyMode::kUnconstrained;
  // Empty if the mode is kUnconstrained.
  std::string level;
  // From the widest down.
  std::vector<SliceRequest> slices;
  // A leader and its workers share this name, and one domain.
  std::string group;
  // Whether any annotation asks for topology.
  bool is_explicit = false;
  // Whether an annotation says so. Slices alone are unconstrained too.
  bool says_unconstrained = false;
  // Why Kueue would refuse the annotations. Empty if it takes them.
  std::string fault;

  // Whether it can fail although the nodes have room enough between them.
  [[nodiscard]] bool requires_a_domain() const {
    return mode == TopologyMode::kRequired || !slices.empty();
  }
};

// From the annotations of a pod template.
[[nodiscard]] TopologyRequest topology_request_in(const Labels& annotations);

// A request in the tiers of one topology.
struct RequestedTiers {
  int tier = 1;
  std::vector<SliceLayer> layers;
};

// `levels` are a Topology's, from the widest down. Nothing if they lack one of the request's, or
// have them in another order.
[[nodiscard]] std::optional<RequestedTiers> tiers_of(const TopologyRequest& request,
                                                     std::span<const std::string> levels);

// All that decides how much of a pod set each domain has room for.
struct GangShape {
  // Kueue judges a leader's nodes by the constraints of its workers.
  NodeConstraints constraints;
  std::vector<ResourceNeed> needs;
  // Empty if there is no leader.
  std::vector<ResourceNeed> leader_needs;
  std::vector<SliceRequest> slices;

  auto operator<=>(const GangShape&) const = default;
};

// A pod set to which Kueue assigns domains. Pod sets are numbered by their first roles, because a
// dump's pods can make several roles of one.
struct TopologyPodSet {
  TopologyRequest request;
  GangShape shape;
  int count = 0;
  // The other pod set of its group, if it has one.
  std::optional<std::uint32_t> partner;
  bool is_leader = false;
  std::string name_space;
  // False if only a dump gives it domains, and its queue has since ceased to imply a request. Kueue
  // then replaces none of its nodes.
  bool is_requested = true;
};

}  // namespace muster::kueue
