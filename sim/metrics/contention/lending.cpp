#include "sim/metrics/contention/lending.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

namespace muster {

Lending::Lending(QueueQuotas quotas) : upwards_(quotas.members.size()) {
  const QuotaFigures none = QuotaFigures::Zero(quotas.members.front().quota.size());
  states_.assign(upwards_.size(), {{none, none, none, none}});
  std::vector<int> depths(upwards_.size());
  for (std::size_t member = 0; member < depths.size(); ++member) {
    for (auto above = quotas.members[member].parent; above; above = quotas.members[*above].parent) {
      states_[*above].is_leaf = false;
      ++depths[member];
    }
  }
  std::iota(upwards_.begin(), upwards_.end(), 0);
  std::ranges::stable_sort(upwards_, std::greater(),
                           [&](std::size_t each) { return depths[each]; });
  set_quotas(std::move(quotas));
}

void Lending::set_quotas(QueueQuotas quotas) {
  quotas_ = std::move(quotas);
  rationed_.setZero(quotas_.members.front().quota.size());
  for (State& state : states_) state.quota.setZero();
  for (const std::size_t member : upwards_) {
    const QueueQuota& given = quotas_.members[member];
    State& state = states_[member];
    state.spare = (given.quota - state.quota).max(0);
    state.quota = (given.quota >= 0).select(given.quota, state.quota);
    if (given.parent) states_[*given.parent].quota += state.quota;
    if (!given.name.empty()) rationed_ = (given.quota >= 0).select(1, rationed_);
    note_change(member);
  }
}

void Lending::note_change(std::size_t member) {
  if (!std::exchange(states_[member].is_changed, true)) changed_.push_back(member);
}

void Lending::charge(std::size_t queue, const QuotaCharges& charges, int sign) {
  for (std::optional member = queue; member; member = quotas_.members[*member].parent) {
    for (const auto& [figure, amount] : charges)
      states_[*member].used[figure] += static_cast<double>(sign * amount);
    note_change(*member);
  }
}

const std::vector<std::size_t>& Lending::settle() {
  const bool had_borrowers = over_quota_ > 0;
  for (const std::size_t member : changed_) {
    State& state = states_[member];
    const bool is_over = state.is_leaf && (state.used * rationed_ > state.quota).any();
    over_quota_ += (is_over ? 1 : 0) - (std::exchange(state.is_over_quota, is_over) ? 1 : 0);
  }
  if (!changed_.empty() && (had_borrowers || over_quota_ > 0)) pass_quota();
  settled_.clear();
  std::swap(changed_, settled_);
  for (const std::size_t member : settled_) states_[member].is_changed = false;
  return settled_;
}

void Lending::pass_quota() {
  const auto set = [&](std::size_t member, QuotaFigures& figures) {
    if ((figures != scratch_).any()) note_change(member);
    figures.swap(scratch_);
  };
  for (State& state : states_) {
    state.offered.setZero(rationed_.size());
    state.wanted.setZero(rationed_.size());
  }
  for (const std::size_t member : upwards_) {
    State& state = states_[member];
    const QueueQuota& given = quotas_.members[member];
    if (state.is_leaf) state.wanted = state.used * rationed_;
    state.lendable = (state.offered + state.spare - state.wanted).max(0);
    if (given.lending_limit.size() > 0) state.lendable = state.lendable.min(given.lending_limit);
    scratch_ = (state.wanted - state.offered - state.spare).max(0);
    set(member, state.borrowed);
    if (!given.parent) continue;
    states_[*given.parent].wanted += state.borrowed;
    states_[*given.parent].offered += state.lendable;
  }
  for (const std::size_t member : upwards_ | std::views::reverse) {
    const std::optional<std::size_t> above = quotas_.members[member].parent;
    if (!above) continue;
    const State& parent = states_[*above];
    const auto taken = (parent.wanted + parent.lent - parent.spare).max(0).min(parent.offered);
    scratch_ = (parent.offered > 0).select(states_[member].lendable * taken / parent.offered, 0);
    set(member, states_[member].lent);
  }
}

}  // namespace muster
