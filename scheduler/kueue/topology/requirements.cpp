#include "scheduler/kueue/topology/requirements.hpp"

#include <algorithm>

#include "base/maps.hpp"
#include "scheduler/kueue/details.hpp"
#include "scheduler/kueue/topology/flavor_domains.hpp"

namespace muster::kueue {
namespace {

using Requirements = std::vector<DomainRequirement>;

constexpr std::size_t kMostFlavorMixtures = 256;

// The class that the pod set's pods have in that flavor, and in the first of their others.
ClassId class_in_flavor(const GroupSpec& spec, std::uint32_t pod_set, int flavor) {
  std::size_t choice = 0;
  for (const PodSet::Request& request : pod_sets_of(spec)[pod_set].requests | std::views::reverse) {
    const auto own = std::ranges::find(request.flavors, flavor);
    choice = choice * request.flavors.size() +
             (own != request.flavors.end() ? own - request.flavors.begin() : 0);
  }
  return spec.admission ? spec.admission->roles[pod_set].classes[choice] : ClassId();
}

// For a pod set that is no leader. Empty if the flavor does not have its levels.
Requirements requirements_in(int index, const Cluster& cluster, const GroupSpec& spec,
                             std::uint32_t pod_set) {
  const KueueConfig::Flavor& flavor = config_in(cluster.catalog().settings()).flavors[index];
  const TopologyPodSet& set = *pod_sets_of(spec)[pod_set].topology;
  const auto tiers = tiers_of(set.request, flavor.levels);
  if (!tiers) return {};
  const DomainTree tree =
      DomainTree::by_labels(cluster.nodes(), flavor.levels,
                            [&](const NodeKind& kind) { return is_counted_in(flavor, kind); });
  const ClassId cls = class_in_flavor(spec, pod_set, index);
  Requirements all;
  if (set.request.mode == TopologyMode::kRequired) {
    all.push_back(
        {tree, tiers->tier, set.request.level, {{cls, set.count}}, 1, std::string(kRequiredKey)});
    if (set.partner) all.back().pods.push_back({class_in_flavor(spec, *set.partner, index), 1});
  }
  for (std::size_t layer = 0; layer < tiers->layers.size(); ++layer) {
    const auto [tier, size] = tiers->layers[layer];
    all.push_back({tree,
                   tier,
                   set.request.slices[layer].level,
                   {{cls, size}},
                   set.count / size,
                   std::string(tiers->layers.size() == 1 ? kSliceLevelKey : kSliceLayersKey)});
  }
  return all;
}

}  // namespace

std::vector<Requirements> required_domains(const Cluster& cluster, GroupSpecId id) {
  const GroupSpec& spec = cluster.catalog()[id];
  const std::vector<PodSet>& sets = pod_sets_of(spec);
  std::vector<Requirements> mixtures;
  for (std::uint32_t index = 0; index < sets.size(); ++index) {
    const TopologyPodSet* set = sets[index].topology.get();
    if (set == nullptr || set->is_leader || set->count == 0 || !set->request.requires_a_domain())
      continue;
    if (mixtures.empty()) mixtures.emplace_back();
    std::vector<Requirements> longer;
    const bool follows = sets[index].requests.empty();
    for (const auto& request : sets[follows ? set->partner.value_or(index) : index].requests) {
      for (const int flavor : request.flavors) {
        const Requirements own = requirements_in(flavor, cluster, spec, index);
        for (const Requirements& earlier : mixtures) {
          if (!own.empty()) append_to(longer.emplace_back(earlier), own);
        }
      }
    }
    // Leaving a pod set out asks less, and so never finds a job wanting that is not.
    if (!longer.empty() && longer.size() <= kMostFlavorMixtures) mixtures = std::move(longer);
  }
  std::erase_if(mixtures, [](const Requirements& each) { return each.empty(); });
  return mixtures;
}

std::string_view prefer_domains(JobTemplate& job) {
  bool had_level = false;
  bool had_slices = false;
  for (Role& role : job.roles) {
    Labels& annotations = role.pod.annotations;
    if (auto level = annotations.extract(std::string(kRequiredKey))) {
      annotations[std::string(kPreferredKey)] = level.mapped();
      had_level = true;
    }
    for (const std::string_view key : {kSliceLevelKey, kSliceSizeKey, kSliceLayersKey})
      had_slices |= annotations.erase(std::string(key)) > 0;
  }
  if (had_slices) {
    return had_level ? "change podset-required-topology to podset-preferred-topology, and drop the "
                       "annotations for slices"
                     : "drop the annotations that require a topology for slices";
  }
  return had_level ? "change the annotation podset-required-topology to podset-preferred-topology"
                   : "";
}

}  // namespace muster::kueue
