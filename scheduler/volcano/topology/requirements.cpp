#include "scheduler/volcano/topology/requirements.hpp"

#include <algorithm>

#include "scheduler/volcano/topology/hypernodes.hpp"
#include "scheduler/volcano/topology/links.hpp"
#include "scheduler/volcano/topology/subgroups.hpp"

namespace muster::volcano {
namespace {

using PodsByClass = std::vector<DomainRequirement::Pods>;

int count_of(const PodsByClass& pods) {
  int count = 0;
  for (const auto& each : pods) count += each.count;
  return count;
}

// Pods that differ only in their labels count as of one class.
void add_pods(PodsByClass& pods, ClassId id, int count, const Catalog& catalog) {
  const PodClass& cls = catalog[id];
  const auto alike = std::ranges::find_if(pods, [&](const auto& each) {
    const PodClass& other = catalog[each.cls];
    return other.constraints == cls.constraints && (other.request == cls.request).all() &&
           details_of(other).task == details_of(cls).task;
  });
  (alike != pods.end() ? *alike : pods.emplace_back(DomainRequirement::Pods{id})).count += count;
}

// The pods of each class that the group's minimum cannot do without.
PodsByClass needed_of(PodsByClass pods, const GroupSpec& spec, const Catalog& catalog) {
  const int spare = std::max(0, count_of(pods) - std::max(spec.min_member, 1));
  std::map<std::string, int> by_task;
  for (const auto& each : pods) by_task[details_of(catalog[each.cls]).task] += each.count;
  for (auto& [cls, count] : pods) {
    const std::string& task = details_of(catalog[cls]).task;
    const auto minimum = details_of(spec).task_minimums.find(task);
    const bool has_minimum = minimum != details_of(spec).task_minimums.end();
    count -= std::clamp(has_minimum ? by_task[task] - minimum->second : spare, 0, spare);
  }
  std::erase_if(pods, [](const auto& each) { return each.count <= 0; });
  return pods;
}

class RequirementWriter {
 public:
  explicit RequirementWriter(const Cluster& cluster)
      : catalog_(&cluster.catalog()), hypernodes_(cluster) {
    hypernodes_.open();
  }

  // Volcano tries a HyperNode only if it has the sum of all the pending pods free, even of those
  // beyond the minimum.
  [[nodiscard]] bool has_sum_free(const PodsByClass& pods, int tier) const {
    Amounts sum = Amounts::Zero(catalog_->resources().size());
    for (const auto& [cls, count] : pods) sum += (*catalog_)[cls].request * count;
    return std::ranges::any_of(hypernodes_.tree().ids(), [&](DomainId id) {
      return hypernodes_.tier_of(id) <= tier && hypernodes_.had_free(id, sum);
    });
  }

  void add(int tier, PodsByClass pods, int sets, std::string setting) {
    std::erase_if(pods, [&](const auto& each) { return (*catalog_)[each.cls].best_effort(); });
    if (tier >= hypernodes_.top_tier() || pods.empty() || sets <= 0) return;
    std::string level = "HyperNode of tier " + std::to_string(tier);
    for (const auto& [name, named] : hypernodes_in(catalog_->settings()).named_tiers()) {
      if (named == tier) level = name;
    }
    const DomainTree& tree = hypernodes_.tree();
    requirements_.push_back({tree, std::min(tier, tree[DomainTree::kRoot].tier - 1),
                             std::move(level), std::move(pods), sets, std::move(setting)});
  }

  [[nodiscard]] std::vector<DomainRequirement> finish() { return std::move(requirements_); }

 private:
  const Catalog* catalog_;
  HyperNodes hypernodes_;
  std::vector<DomainRequirement> requirements_;
};

}  // namespace

std::vector<DomainRequirement> domain_requirements(const Cluster& cluster, GroupSpecId id,
                                                   const ClassCounts& pods) {
  const Catalog& catalog = cluster.catalog();
  const GroupSpec& spec = catalog[id];
  const GroupDetails& details = details_of(spec);
  if (!details.has_layout() ||
      !config_in(catalog.settings()).votes(Plugin::kNetworkTopology, Vote::kHyperNodeGradient))
    return {};
  PodsByClass all;
  std::map<int, PodsByClass> by_policy;
  for (const ClassCount& each : pods) {
    if (catalog[each.cls].scheduler != spec.scheduler || each.pending + each.held == 0) continue;
    add_pods(all, each.cls, each.pending + each.held, catalog);
    add_pods(by_policy[policy_of(details, catalog[each.cls])], each.cls, each.pending + each.held,
             catalog);
  }
  RequirementWriter writer(cluster);
  if (details.limit && details.limit->is_hard) {
    const int tier = details.limit->tier;
    const bool needs_all = details.subgroups.empty() && !writer.has_sum_free(all, tier);
    writer.add(tier, needs_all ? all : needed_of(all, spec, catalog), 1, "networkTopology");
  }
  for (const auto& [position, its] : by_policy) {
    if (position < 0) continue;
    const auto& [policy, limit] = details.subgroups[static_cast<std::size_t>(position)];
    if (!limit || !limit->is_hard || policy.size == 0) continue;
    const int subgroups = std::max(1, count_of(its) / policy.size);
    const int for_minimum = spec.min_member - (count_of(all) - count_of(its));
    PodsByClass each = its;
    for (auto& of_class : each) of_class.count /= subgroups;
    std::erase_if(each, [](const auto& of_class) { return of_class.count == 0; });
    writer.add(limit->tier, std::move(each),
               std::max(policy.min_subgroups, (for_minimum + policy.size - 1) / policy.size),
               "the networkTopology of its subgroups");
  }
  return writer.finish();
}

std::string_view soften_limits(JobTemplate& job, PodGroup* object) {
  bool was_hard = false;
  const auto soften = [&](std::optional<NetworkTopology>& topology) {
    if (topology) was_hard |= std::exchange(topology->is_hard, false);
  };
  for (GroupLayout* layout : {&job.group.layout, object != nullptr ? &object->layout : nullptr}) {
    if (layout == nullptr) continue;
    soften(layout->topology);
    for (SubGroupPolicy& policy : layout->subgroups) soften(policy.topology);
  }
  for (Role& role : job.roles) {
    std::optional<NetworkTopology> topology = topology_in_annotations(role.pod);
    if (topology) role.pod.annotations[std::string(kTopologyModeKey)] = "soft";
    soften(topology);
  }
  return was_hard ? "set the mode of its network topology to soft" : "";
}

}  // namespace muster::volcano
