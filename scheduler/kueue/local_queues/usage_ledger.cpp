#include "scheduler/kueue/local_queues/usage_ledger.hpp"

#include <cmath>
#include <limits>

namespace muster::kueue {
namespace {

// Kueue rounds each product down to nine decimals, so an idle queue comes back to exactly 0.
constexpr double kSteps = 1e9;
// After this many half-lives, nothing of a history is left in those decimals.
constexpr Millis kHalfLivesToForget = 100;

}  // namespace

UsageLedger* UsageLedger::open(Cluster& cluster, SchedulerId id) {
  if (!config_in(cluster.catalog().settings()).admission_fair_sharing) return nullptr;
  std::any& details = cluster.edit_details(id);
  if (!details.has_value()) details = UsageLedger(cluster.catalog());
  return std::any_cast<UsageLedger>(&details);
}

const UsageLedger* UsageLedger::of(const Cluster& cluster, SchedulerId id) {
  return std::any_cast<UsageLedger>(cluster.details(id));
}

UsageLedger::UsageLedger(const Catalog& catalog) {
  const KueueConfig& config = config_in(catalog.settings());
  rules_ = config.admission_fair_sharing ? &*config.admission_fair_sharing : nullptr;
  std::map<std::string, Eigen::Index> columns;
  for (ResourceId resource = 0; resource < catalog.resources().size(); ++resource)
    columns.emplace(catalog.resources().name(resource), resource);
  for (const auto& [key, queue] : config.local_queues) {
    for (const auto& [name, amount] : queue.consumed) columns.emplace(name, columns.size());
  }
  weights_ = units_ = Figures::Ones(std::ssize(columns));
  units_[kCpu] = 1000;
  for (const auto& [name, weight] : rules_->resource_weights) {
    if (columns.contains(name)) weights_[columns[name]] = weight;
  }
  for (const auto& [key, queue] : config.local_queues) {
    Account& account = accounts_[account_of(key)];
    account.weight = queue.weight;
    if (rules_->half_life == 0) continue;
    for (const auto& [name, amount] : queue.consumed) account.consumed[columns[name]] = amount;
  }
}

UsageLedger::AccountId UsageLedger::account_of(const std::string& local_queue) {
  const auto [known, is_new] = account_ids_.try_emplace(local_queue);
  if (is_new) {
    const Figures none = Figures::Zero(weights_.size());
    known->second = accounts_.add({.consumed = none, .admitted = none});
  }
  return known->second;
}

UsageLedger::Figures UsageLedger::scaled(const Figures& figures, double factor) {
  return (figures * factor * kSteps).floor() / kSteps;
}

double UsageLedger::alpha(Millis elapsed) const {
  if (rules_->half_life == 0) return 0;
  return 1 - std::exp2(-static_cast<double>(elapsed) / static_cast<double>(rules_->half_life));
}

Millis UsageLedger::last_sample(const Account& account) const {
  return now_ - (now_ - account.sampled_at) % rules_->sampling_interval;
}

// Several samples of one usage come to the same as one over their whole time.
UsageLedger::Figures UsageLedger::consumed_at(const Account& account, Millis time) const {
  if (time == account.sampled_at) return account.consumed;
  const double rate = alpha(time - account.sampled_at);
  return scaled(account.consumed, 1 - rate) + scaled(account.admitted / units_, rate);
}

void UsageLedger::sample(Account& account, Millis time) {
  account.consumed = consumed_at(account, time);
  account.sampled_at = time;
  account.share_until = 0;
}

void UsageLedger::count(const Holding& holding, int sign) {
  Account& account = accounts_[holding.account];
  sample(account, last_sample(account));
  for (const auto& [flavor_resource, amount] : holding.usage)
    account.admitted[flavor_resource.resource] += static_cast<double>(sign * amount);
}

void UsageLedger::set_usage(GroupId group, AccountId account, const Usage& usage) {
  Holding& holding = holdings_.grown_to(group);
  if (holding.account == account && holding.usage == usage) return;
  clear_usage(group);
  holding = {account, usage};
  count(holding, 1);
}

void UsageLedger::clear_usage(GroupId group) {
  Holding& holding = holdings_.grown_to(group);
  if (holding.account == kNo<AccountId>) return;
  count(holding, -1);
  holding = {};
}

// An admission is also a sample, which takes the new usage for all the time since the last. The
// penalty is what one interval of the workload's usage would add.
void UsageLedger::charge_admission(GroupId group) {
  const Holding& holding = holdings_[group];
  Account& account = accounts_[holding.account];
  sample(account, now_);
  Figures requests = Figures::Zero(units_.size());
  for (const auto& [flavor_resource, amount] : holding.usage)
    requests[flavor_resource.resource] += static_cast<double>(amount);
  account.consumed += scaled(requests / units_, alpha(rules_->sampling_interval));
}

double UsageLedger::share(AccountId id) const {
  const Account& account = accounts_[id];
  if (account.weight == 0) return std::numeric_limits<double>::infinity();
  if (now_ >= account.share_until) {
    const Millis sampled = last_sample(account);
    // Whole steps keep equal sums equal, however they were reached.
    const Figures exact = (consumed_at(account, sampled) * kSteps).round() / kSteps;
    account.share = (exact * weights_).sum() / account.weight;
    account.share_until = sampled + rules_->sampling_interval;
  }
  return account.share;
}

double UsageLedger::share(const std::string& local_queue) const {
  const auto found = account_ids_.find(local_queue);
  return found == account_ids_.end() ? 0 : share(found->second);
}

Millis UsageLedger::next_sample(AccountId id) const {
  const Account& account = accounts_[id];
  const Millis sampled = last_sample(account);
  const bool is_steady = (sampled - account.sampled_at) / kHalfLivesToForget >= rules_->half_life;
  return is_steady ? kNever : sampled + rules_->sampling_interval;
}

}  // namespace muster::kueue
