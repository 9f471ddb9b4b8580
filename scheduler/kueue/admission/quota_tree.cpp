#include "scheduler/kueue/admission/quota_tree.hpp"

#include <algorithm>

namespace muster::kueue {
namespace {

Int128 in_units(ResourceId resource, Quantity amount) {
  return resource == kCpu ? amount.in_thousandths() : amount.rounded_up();
}

Int128 above_zero(Int128 amount) { return std::max<Int128>(0, amount); }

}  // namespace

Int128 amount_in(const Usage& usage, Cell cell) {
  const auto found = std::ranges::find(usage, cell, &Use::cell);
  return found == usage.end() ? 0 : found->amount;
}

void add_use(Usage& usage, Use use) {
  const auto found = std::ranges::find(usage, use.cell, &Use::cell);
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
      members_.front().accounts[resource].quota = catalog.capacity()[resource];
  }
  for (const auto& cohort : config_->cohorts) add_member(cohort, catalog);
  for (Member member = 0; member < size(); ++member) {
    if (parent(member) != kNobody) members_[parent(member)].children.push_back(member);
  }
  for (Member member = 0; member < size(); ++member) {
    if (parent(member) == kNobody) sum_up(member, member);
  }
  for (Member member = 0; member < size(); ++member) count_lendable(member);
}

void QuotaTree::add_member(const KueueConfig::Member& member, const Catalog& catalog) {
  Node& node = members_.emplace_back();
  node.weight = member.weight;
  node.accounts.resize(static_cast<std::size_t>(flavors_) * resources_);
  const auto cohort =
      std::ranges::find(config_->cohorts, member.cohort, &KueueConfig::Member::name);
  if (cohort != config_->cohorts.end())
    node.parent = queue_count_ + (cohort - config_->cohorts.begin());
  for (const KueueConfig::ResourceGroup& group : member.groups) {
    for (const auto& [flavor_name, quotas] : group.flavors) {
      const KueueConfig::Flavor* flavor = config_->flavor(flavor_name);
      for (const auto& [name, given] : quotas) {
        const ResourceId resource = catalog.resources().find(name);
        if (flavor == nullptr || resource == kNoResource) continue;
        Account& account =
            node.accounts[(flavor - config_->flavors.data()) * resources_ + resource];
        account.quota = in_units(resource, given.nominal);
        if (given.borrowing_limit)
          account.borrowing_limit = in_units(resource, *given.borrowing_limit);
        if (given.lending_limit) account.lending_limit = in_units(resource, *given.lending_limit);
      }
    }
  }
}

void QuotaTree::sum_up(Member member, Member top) {
  Node& node = members_[member];
  node.root = top;
  for (const Member child : node.children) {
    sum_up(child, top);
    node.height = std::max(node.height, members_[child].height + 1);
    for (std::size_t cell = 0; cell < node.accounts.size(); ++cell) {
      const Account& below = members_[child].accounts[cell];
      node.accounts[cell].quota += below.quota - below.kept;
    }
  }
  for (Account& account : node.accounts)
    account.kept = above_zero(account.quota - account.lending_limit.value_or(account.quota));
}

void QuotaTree::count_lendable(Member member) {
  if (parent(member) == kNobody) return;
  std::vector<double>& lendable = members_[member].lendable;
  lendable.resize(resources_);
  for (int flavor = 0; flavor < flavors_; ++flavor) {
    for (ResourceId resource = 0; resource < resources_; ++resource)
      lendable[resource] += static_cast<double>(potential(parent(member), {flavor, resource}));
  }
}

const KueueConfig::ClusterQueue& QuotaTree::rules(Member queue) const {
  static const KueueConfig::ClusterQueue whole_cluster = {.member = {.name = "default"}};
  return config_->queues.empty() ? whole_cluster : config_->queues[queue];
}

bool QuotaTree::contains(Member outer, Member inner) const {
  while (inner != kNobody && inner != outer) inner = parent(inner);
  return inner == outer;
}

Int128 QuotaTree::spare(Member member, Cell cell) const {
  return above_zero(at(member, cell).kept - at(member, cell).used);
}

Int128 QuotaTree::available(Member member, Cell cell) const {
  const Account& account = at(member, cell);
  if (parent(member) == kNobody) return account.quota - account.used;
  Int128 from_above = available(parent(member), cell);
  if (account.borrowing_limit) {
    from_above = std::min(from_above, account.quota + *account.borrowing_limit -
                                          std::max(account.used, account.kept));
  }
  return spare(member, cell) + from_above;
}

Int128 QuotaTree::potential(Member member, Cell cell) const {
  const Account& account = at(member, cell);
  if (parent(member) == kNobody) return account.quota;
  const Int128 most = account.kept + potential(parent(member), cell);
  return account.borrowing_limit ? std::min(most, account.quota + *account.borrowing_limit) : most;
}

bool QuotaTree::borrows_any(Member member, const Cells& cells) const {
  return std::ranges::any_of(cells, [&](Cell cell) { return borrows_with(member, cell, 0); });
}

bool QuotaTree::has_room(Member queue, const Usage& usage) const {
  return std::ranges::all_of(
      usage, [&](const Use& use) { return use.amount <= available(queue, use.cell); });
}

Share QuotaTree::share(Member member) const {
  const Node& node = members_[member];
  double most = 0;
  for (ResourceId resource = 0; resource < std::ssize(node.lendable); ++resource) {
    Int128 borrowed = 0;
    for (int flavor = 0; flavor < flavors_; ++flavor)
      borrowed += above_zero(used(member, {flavor, resource}) - quota(member, {flavor, resource}));
    if (borrowed > 0 && node.lendable[resource] > 0)
      most = std::max(most, static_cast<double>(borrowed) * 1000 / node.lendable[resource]);
  }
  return node.weight == 0 ? Share{most > 0, most} : Share{false, most / node.weight};
}

QuotaTree::Reach QuotaTree::reach(Member queue, Use use) const {
  for (Member member = queue; parent(member) != kNobody; member = parent(member)) {
    if (!borrows_with(member, use.cell, use.amount)) return {members_[member].height, true};
    use.amount -= spare(member, use.cell);
  }
  return {members_[root(queue)].height, false};
}

void QuotaTree::charge(Member queue, const Usage& usage, int sign) {
  for (const auto& [cell, amount] : usage) {
    Int128 change = sign * amount;
    for (Member member = queue; member != kNobody && change != 0; member = parent(member)) {
      Account& account = members_[member].accounts[cell.flavor * resources_ + cell.resource];
      const Int128 before = above_zero(account.used - account.kept);
      account.used += change;
      change = above_zero(account.used - account.kept) - before;
    }
  }
}

}  // namespace muster::kueue
