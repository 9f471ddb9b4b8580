#pragma once

#include <algorithm>
#include <deque>
#include <vector>
#include "base/time.hpp"
#include "scheduler/kueue/admission/quota_cache.hpp"

namespace muster::kueue {

// The time that quota takes to pass from one workload to the next. Kueue learns from a job's status
// that its pods have ended, and the job's controller writes that a second later. Kueue then retries
// the inadmissible workloads of the cohort in a batch, after another second. In between, a new
// workload can take the quota.
class Handover {
 public:
  static constexpr Millis kStatusDelay = kSecond;
  static constexpr Millis kRequeueBatchPeriod = kSecond;

  explicit Handover(QuotaTree& tree)
      : tree_(&tree), paused_until_(tree.size()), retry_at_(tree.size()) {}

  // Keeps the quota of a workload that has ended or shrunk in use for a while.
  void hold(QuotaCache::Freed freed, Millis now) {
    tree_->charge(freed.queue, freed.usage, 1);
    held_.push_back({now + kStatusDelay, std::move(freed)});
  }
  // A victim keeps its quota until its job is inactive. Meanwhile its preemptor claims that quota
  // in every cycle, so the cohort's cycles are skipped.
  void await_victim(QuotaTree::MemberId queue, Millis now) {
    paused_until_[tree_->root(queue)] = now + kStatusDelay;
    hold({queue}, now);
  }
  [[nodiscard]] bool is_paused(QuotaTree::MemberId queue, Millis now) const {
    return now < paused_until_[tree_->root(queue)];
  }

  [[nodiscard]] Millis next_step() const {
    return std::min(held_.empty() ? kNever : held_.front().until,
                    retries_.empty() ? kNever : retry_at_[retries_.front()]);
  }
  // Calls `freed` with the root of each cohort whose quota comes free now, and `retry` with each
  // whose inadmissible workloads are due.
  template <typename Freed, typename Retry>
  void advance(Millis now, Freed freed, Retry retry) {
    for (; !retries_.empty() && retry_at_[retries_.front()] <= now; retries_.pop_front())
      retry(retries_.front());
    for (; !held_.empty() && held_.front().until <= now; held_.pop_front()) {
      const QuotaCache::Freed& quota = held_.front().quota;
      tree_->charge(quota.queue, quota.usage, -1);
      const QuotaTree::MemberId root = tree_->root(quota.queue);
      freed(root);
      if (retry_at_[root] > now) continue;
      retry_at_[root] = now + kRequeueBatchPeriod;
      retries_.push_back(root);
    }
  }

 private:
  struct Held {
    Millis until;
    QuotaCache::Freed quota;
  };

  QuotaTree* tree_;
  std::deque<Held> held_;
  std::deque<QuotaTree::MemberId> retries_;
  // These two are indexed by the root of a cohort.
  std::vector<Millis> paused_until_;
  std::vector<Millis> retry_at_;
};

}  // namespace muster::kueue
