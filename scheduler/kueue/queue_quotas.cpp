#include "scheduler/kueue/queue_quotas.hpp"

#include <algorithm>
#include <limits>

#include "scheduler/kueue/admission/quota_tree.hpp"

namespace muster::kueue {
namespace {

QueueQuota own_quota_of(const KueueConfig::CohortMember& member, const Catalog& catalog) {
  const KueueConfig& config = config_in(catalog.settings());
  const ResourceTable& resources = catalog.resources();
  const Eigen::Index size =
      std::max<Eigen::Index>(1, std::ssize(config.flavors)) * resources.size();
  QueueQuota own{.quota = QuotaFigures::Constant(size, QueueQuota::kUnstated),
                 .lending_limit = QuotaFigures::Constant(size, std::numeric_limits<double>::max())};
  for (const KueueConfig::ResourceGroup& group : member.groups) {
    for (const auto& [flavor_name, quotas] : group.flavors) {
      const KueueConfig::Flavor* flavor = config.flavor(flavor_name);
      for (const auto& [name, given] : quotas) {
        const ResourceId resource = resources.find(name);
        if (flavor == nullptr || resource == kNoResource) continue;
        const auto in_units = [&](Quantity amount) {
          return static_cast<double>(
              resources.dense({{resources.name(resource), amount}})[resource]);
        };
        const Eigen::Index figure = (flavor - config.flavors.data()) * resources.size() + resource;
        own.quota[figure] = in_units(given.nominal);
        if (given.lending_limit) own.lending_limit[figure] = in_units(*given.lending_limit);
      }
    }
  }
  return own;
}

}  // namespace

QueueQuotas queue_quotas(const Catalog& catalog) {
  const KueueConfig& config = config_in(catalog.settings());
  if (config.queues.empty()) return {};
  std::vector<QueueQuota> members;
  for (const KueueConfig::ClusterQueue& queue : config.queues)
    members.emplace_back(own_quota_of(queue.member, catalog)).name = queue.member.name;
  for (const KueueConfig::CohortMember& cohort : config.cohorts)
    members.push_back(own_quota_of(cohort, catalog));

  // A Cohort's nominalQuota comes on top of its members'.
  const QuotaTree tree(catalog);
  const std::vector<QueueQuota> own = members;
  for (std::size_t member = 0; member < members.size(); ++member) {
    if (tree.parent(member) != QuotaTree::kNobody) members[member].parent = tree.parent(member);
    const QuotaFigures& more = own[member].quota;
    for (auto above = tree.parent(member); above != QuotaTree::kNobody;
         above = tree.parent(above)) {
      QuotaFigures& sum = members[above].quota;
      sum = (more >= 0).select(sum.max(0) + more, sum);
    }
  }
  return {std::move(members)};
}

std::vector<QuotaCharges> quota_charges(const Catalog& catalog, const GroupSpec& spec,
                                        std::size_t role) {
  std::vector<QuotaCharges> choices(1);
  const std::vector<PodSet>& sets = pod_sets_of(spec);
  if (role >= sets.size() || sets[role].count == 0) return choices;
  for (const PodSet::Request& request : sets[role].requests) {
    std::vector<QuotaCharges> extended;
    for (const Eigen::Index flavor : request.flavors) {
      for (const QuotaCharges& earlier : choices) {
        QuotaCharges& charges = extended.emplace_back(earlier);
        for (const auto& [resource, amount] : request.needs)
          charges.push_back({flavor * catalog.resources().size() + resource, amount});
      }
    }
    choices = std::move(extended);
  }
  return choices;
}

}  // namespace muster::kueue
