#pragma once

#include <map>
#include <optional>
#include <utility>

#include "scheduler/core/equivalence_queue.hpp"
#include "scheduler/kueue/local_queues/usage_ledger.hpp"

namespace muster::kueue {

// The pending workloads of one ClusterQueue. Under admission fair sharing each LocalQueue has an
// order of its own, and the one with the lowest share supplies the head.
class PendingQueue {
 public:
  // Workloads are equivalent if they have the same spec and number of reclaimable pods.
  using Signature = std::pair<GroupSpecId, int>;
  using Buckets = EquivalenceQueue<Signature>;
  using AccountId = UsageLedger::AccountId;

  struct Position {
    AccountId account;
    Buckets::Position place;
  };

  // Call before the first add().
  void order_by(const UsageLedger& ledger) { ledger_ = &ledger; }

  // `account` is kNo without admission fair sharing.
  Position add(AccountId account, const Signature& signature, QueueRank rank, GroupId group) {
    ++size_;
    return {account, local_[account].add(signature, rank, group)};
  }
  // Clears `position`. Does nothing if that is empty.
  void remove(std::optional<Position>& position) {
    if (!position) return;
    std::optional place = position->place;
    const auto own = local_.find(position->account);
    own->second.remove(place);
    if (ledger_ != nullptr && own->second.empty()) local_.erase(own);
    --size_;
    position.reset();
  }

  // The first active workload, or kNo. An active `preemptor` comes before the rest of its share.
  [[nodiscard]] GroupId head(GroupId preemptor, const std::optional<Position>& of_preemptor) {
    GroupId first = kNo<GroupId>;
    std::pair<double, QueueRank> lowest;
    for (auto& [account, buckets] : local_) {
      const auto front = buckets.front();
      if (!front) continue;
      const std::pair key(share_of(account), front->position.rank);
      if (first != kNo<GroupId> && key >= lowest) continue;
      first = front->group;
      lowest = key;
    }
    const bool sticks = of_preemptor && !refusal_at(*of_preemptor) &&
                        share_of(of_preemptor->account) <= lowest.first;
    return sticks ? preemptor : first;
  }
  // When a sample could next change the head by itself.
  [[nodiscard]] Millis next_sample() const {
    Millis next = kNever;
    if (local_.size() < 2) return next;
    for (const auto& [account, buckets] : local_)
      next = std::min(next, ledger_->next_sample(account));
    return next;
  }

  void mark_unschedulable(const Position& position, Refusal why) {
    local_.at(position.account).mark_unschedulable(position.place, why);
  }
  void move_all_to_active() {
    for (auto& [account, buckets] : local_) buckets.move_all_to_active();
  }
  [[nodiscard]] Refusal refusal_at(const Position& position) const {
    return local_.at(position.account).refusal_at(position.place);
  }
  [[nodiscard]] bool empty() const { return size_ == 0; }

 private:
  [[nodiscard]] double share_of(AccountId account) const {
    return ledger_ == nullptr ? 0 : ledger_->share(account);
  }

  const UsageLedger* ledger_ = nullptr;
  std::map<AccountId, Buckets> local_;
  std::size_t size_ = 0;
};

}  // namespace muster::kueue
