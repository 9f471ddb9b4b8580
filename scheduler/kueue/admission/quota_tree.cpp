#include "scheduler/kueue/admission/quota_tree.hpp"

#include <algorithm>

namespace muster::kueue {
namespace {

Int128 in_units(ResourceId resource, Quantity amount) {
  return resource == kCpu ? amount.in_thousandths() : amount.rounded_up();
}

Int128 above_zero(Int128 amount) { return std::max<Int128>(0, amount); }

}  // namespace

Int128 amount_in(const Usage& usage, FlavorResource flavor_resource) {
  const auto found = std::ranges::find(usage, flavor_resource, &FlavorAmount::flavor_resource);
  return found == usage.end() ? 0 : found->amount;
}

void add_use(Usage& usage, FlavorAmount use) {
  const auto found = std::ranges::find(usage, use.flavor_resource, &FlavorAmount::flavor_resource);
  if (found == usage.end()) {
    usage.push_back(use);
  } else {
    found->amount += use.amount;
  }
}

QuotaTree::QuotaTree(const Catalog& catalog)
    : config_(&config_in(catalog.settings())),
      resources_(catalog.resources().size()),
      flavors_(std::max(1, static_cast<int>(config_->flavors.size()))),
      queue_count_(std::max<std::size_t>(1, config_->queues.size())) {
  for (const auto& queue : config_->queues) add_member(queue.member, catalog);
  if (config_->queues.empty()) {
    add_member({}, catalog);
    for (ResourceId resource = 0; resource < resources_; ++resource)
      members_.front().quota_states[resource].quota = catalog.capacity()[resource];
  }
  for (const auto& cohort : config_->cohorts) add_member(cohort, catalog);
  for (MemberId member = 0; member < size(); ++member) {
    if (parent(member) != kNobody) members_[parent(member)].children.push_back(member);
  }
  for (MemberId member = 0; member < size(); ++member) {
    if (parent(member) == kNobody) sum_up(member, member);
  }
  for (MemberId member = 0; member < size(); ++member) count_lendable(member);
}

void QuotaTree::add_member(const KueueConfig::CohortMember& member, const Catalog& catalog) {
  ResourceNode& node = members_.emplace_back();
  node.weight = member.weight;
  node.quota_states.resize(static_cast<std::size_t>(flavors_) * resources_);
  const auto cohort =
      std::ranges::find(config_->cohorts, member.cohort, &KueueConfig::CohortMember::name);
  if (cohort != config_->cohorts.end())
    node.parent = queue_count_ + (cohort - config_->cohorts.begin());
  for (const KueueConfig::ResourceGroup& group : member.groups) {
    for (const auto& [flavor_name, quotas] : group.flavors) {
      const KueueConfig::Flavor* flavor = config_->flavor(flavor_name);
      for (const auto& [name, given] : quotas) {
        const ResourceId resource = catalog.resources().find(name);
        if (flavor == nullptr || resource == kNoResource) continue;
        QuotaState& state =
            node.quota_states[(flavor - config_->flavors.data()) * resources_ + resource];
        state.quota = in_units(resource, given.nominal);
        if (given.borrowing_limit)
          state.borrowing_limit = in_units(resource, *given.borrowing_limit);
        if (given.lending_limit) state.lending_limit = in_units(resource, *given.lending_limit);
      }
    }
  }
}

void QuotaTree::sum_up(MemberId member, MemberId top) {
  ResourceNode& node = members_[member];
  node.root = top;
  for (const MemberId child : node.children) {
    sum_up(child, top);
    node.height = std::max(node.height, members_[child].height + 1);
    for (std::size_t flavor_resource = 0; flavor_resource < node.quota_states.size();
         ++flavor_resource) {
      const QuotaState& below = members_[child].quota_states[flavor_resource];
      node.quota_states[flavor_resource].quota += below.quota - below.local_quota;
    }
  }
  for (QuotaState& state : node.quota_states)
    state.local_quota = above_zero(state.quota - state.lending_limit.value_or(state.quota));
}

void QuotaTree::count_lendable(MemberId member) {
  if (parent(member) == kNobody) return;
  std::vector<double>& lendable = members_[member].lendable;
  lendable.resize(resources_);
  for (int flavor = 0; flavor < flavors_; ++flavor) {
    for (ResourceId resource = 0; resource < resources_; ++resource)
      lendable[resource] +=
          static_cast<double>(potential_available(parent(member), {flavor, resource}));
  }
}

const KueueConfig::ClusterQueue& QuotaTree::rules(MemberId queue) const {
  static const KueueConfig::ClusterQueue whole_cluster = {.member = {.name = "default"}};
  return config_->queues.empty() ? whole_cluster : config_->queues[queue];
}

bool QuotaTree::contains(MemberId outer, MemberId inner) const {
  while (inner != kNobody && inner != outer) inner = parent(inner);
  return inner == outer;
}

Int128 QuotaTree::local_available(MemberId member, FlavorResource flavor_resource) const {
  return above_zero(at(member, flavor_resource).local_quota - at(member, flavor_resource).used);
}

Int128 QuotaTree::available(MemberId member, FlavorResource flavor_resource) const {
  const QuotaState& state = at(member, flavor_resource);
  if (parent(member) == kNobody) return state.quota - state.used;
  Int128 from_above = available(parent(member), flavor_resource);
  if (state.borrowing_limit) {
    from_above = std::min(
        from_above, state.quota + *state.borrowing_limit - std::max(state.used, state.local_quota));
  }
  return local_available(member, flavor_resource) + from_above;
}

Int128 QuotaTree::potential_available(MemberId member, FlavorResource flavor_resource) const {
  const QuotaState& state = at(member, flavor_resource);
  if (parent(member) == kNobody) return state.quota;
  const Int128 most = state.local_quota + potential_available(parent(member), flavor_resource);
  return state.borrowing_limit ? std::min(most, state.quota + *state.borrowing_limit) : most;
}

bool QuotaTree::borrows_any(MemberId member, const FlavorResources& flavor_resources) const {
  return std::ranges::any_of(flavor_resources, [&](FlavorResource flavor_resource) {
    return borrows_with(member, flavor_resource, 0);
  });
}

bool QuotaTree::has_room(MemberId queue, const Usage& usage) const {
  return std::ranges::all_of(usage, [&](const FlavorAmount& use) {
    return use.amount <= available(queue, use.flavor_resource);
  });
}

DominantShare QuotaTree::share(MemberId member) const {
  const ResourceNode& node = members_[member];
  double most = 0;
  for (ResourceId resource = 0; resource < std::ssize(node.lendable); ++resource) {
    Int128 borrowed = 0;
    for (int flavor = 0; flavor < flavors_; ++flavor)
      borrowed += above_zero(used(member, {flavor, resource}) - quota(member, {flavor, resource}));
    if (borrowed > 0 && node.lendable[resource] > 0)
      most = std::max(most, static_cast<double>(borrowed) * 1000 / node.lendable[resource]);
  }
  return node.weight == 0 ? DominantShare{most > 0, most}
                          : DominantShare{false, most / node.weight};
}

QuotaTree::BorrowingHeight QuotaTree::borrowing_height(MemberId queue, FlavorAmount use) const {
  for (MemberId member = queue; parent(member) != kNobody; member = parent(member)) {
    if (!borrows_with(member, use.flavor_resource, use.amount))
      return {members_[member].height, true};
    use.amount -= local_available(member, use.flavor_resource);
  }
  return {members_[root(queue)].height, false};
}

void QuotaTree::charge(MemberId queue, const Usage& usage, int sign) {
  for (const auto& [flavor_resource, amount] : usage) {
    Int128 change = sign * amount;
    for (MemberId member = queue; member != kNobody && change != 0; member = parent(member)) {
      QuotaState& state =
          members_[member]
              .quota_states[flavor_resource.flavor * resources_ + flavor_resource.resource];
      const Int128 before = above_zero(state.used - state.local_quota);
      state.used += change;
      change = above_zero(state.used - state.local_quota) - before;
    }
  }
}

}  // namespace muster::kueue
