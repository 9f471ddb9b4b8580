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

  explicit Handover(QuotaCache& cache) : cache_(&cache), retry_at_(cache.tree().size()) {}

  // Keeps the quota of a workload that has ended or shrunk in use for a while.
  void hold(QuotaCache::Freed freed, Millis now) {
    cache_->tree().charge(freed.queue, freed.usage, 1);
    cache_->topology().commit(freed.domains, 1);
    held_.push_back({std::max(now, last_step_) + kStatusDelay, std::move(freed)});
  }
  // A victim keeps its quota until its job is inactive, and other preemptors count on it first.
  void await_victim(GroupId group, Millis now) {
    const AdmittedWorkload& victim = cache_->mark_evicted(group);
    hold({victim.queue}, now);
    held_.back().victim = &victim;
  }
  [[nodiscard]] bool has_retried(QuotaTree::MemberId root) const { return retry_at_[root] > 0; }

  [[nodiscard]] Millis next_step() const {
    return std::min(held_.empty() ? kNever : held_.front().until,
                    retries_.empty() ? kNever : retry_at_[retries_.front()]);
  }
  // Calls `retry` with the root of each cohort whose inadmissible workloads are due, or else frees
  // one workload's quota and calls `freed` with its root. Workloads never end in quite the same
  // moment, so cycles run in between. A dry run's clock stands still, so it passes next_step().
  template <typename Freed, typename Retry>
  void advance(Millis now, Freed freed, Retry retry) {
    last_step_ = now;
    const std::size_t awaited = retries_.size();
    for (; !retries_.empty() && retry_at_[retries_.front()] <= now; retries_.pop_front())
      retry(retries_.front());
    // A status takes a little over its second, so cycles run between a retry and the next release.
    if (retries_.size() < awaited || held_.empty() || held_.front().until > now) return;
    const auto& [until, quota, victim] = held_.front();
    cache_->tree().charge(quota.queue, quota.usage, -1);
    cache_->topology().commit(quota.domains, -1);
    if (victim != nullptr) cache_->release(*victim);
    const QuotaTree::MemberId root = cache_->tree().root(quota.queue);
    held_.pop_front();
    freed(root);
    if (retry_at_[root] > now) return;
    retry_at_[root] = now + kRequeueBatchPeriod;
    retries_.push_back(root);
  }

 private:
  struct Held {
    Millis until;
    QuotaCache::Freed quota;
    const AdmittedWorkload* victim = nullptr;
  };

  QuotaCache* cache_;
  Millis last_step_ = 0;
  std::deque<Held> held_;
  std::deque<QuotaTree::MemberId> retries_;
  // By the root of a cohort.
  std::vector<Millis> retry_at_;
};

}  // namespace muster::kueue
