// The scheduler's part in admission fair sharing: it tells the ledger what is admitted, and wakes
// for the samples that could start a workload.

#include "scheduler/kueue/admission/kueue_scheduler.hpp"

namespace muster::kueue {

UsageLedger::AccountId KueueScheduler::account_of(GroupId group) {
  const std::string& local_queue = workload_of(cluster_->spec_of(group)).local_queue;
  return local_queue.empty() ? kNo<UsageLedger::AccountId> : ledger_->account_of(local_queue);
}

void KueueScheduler::record_usage(GroupId group) {
  const AdmittedWorkload* admitted = cache_.find(group);
  if (admitted == nullptr || admitted->local_queue->empty()) {
    ledger_->clear_usage(group);
  } else {
    ledger_->set_usage(group, account_of(group), admitted->usage);
  }
}

// Under BestEffortFIFO every workload has been tried already, so a new order starts none. While a
// queue has nothing admitted, the shares of its LocalQueues all decay alike.
void KueueScheduler::await_samples() {
  next_sample_ = kNever;
  for (const MemberId queue : nonempty_queues_) {
    if (cache_.tree().rules(queue).strict && !cache_.admitted_in(queue).empty())
      next_sample_ = std::min(next_sample_, queues_[queue].buckets.next_sample());
  }
}

}  // namespace muster::kueue
