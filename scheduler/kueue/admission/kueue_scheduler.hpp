#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/timers.hpp"
#include "scheduler/kueue/admission/cycle_order.hpp"
#include "scheduler/kueue/admission/handover.hpp"
#include "scheduler/kueue/local_queues/pending_queue.hpp"
#include "scheduler/kueue/topology/failed_nodes.hpp"

namespace muster::kueue {

// Kueue admits whole jobs on quota, and looks at nodes only for a flavor that has a topology.
// Another scheduler then places their pods, or fails to. A group's phase is Pending until it is
// admitted, Inqueue until its pods are ready, then Running, and Unknown while they are ready no
// longer.
class KueueScheduler final : public Scheduler {
 public:
  KueueScheduler(Cluster& cluster, SchedulerId id);

  [[nodiscard]] Millis next_cycle(Millis now) const override;
  [[nodiscard]] Millis next_timer() const override {
    return std::min({timers_.next(), handover_.next_step(), next_topology_timer(), next_sample_});
  }
  [[nodiscard]] std::vector<GroupId> overdue(Millis now) const override { return timers_.due(now); }
  void run_cycle(Cycle& cycle) override;

 private:
  using MemberId = QuotaTree::MemberId;

  // The pending workloads of one ClusterQueue.
  struct QueueState {
    PendingQueue buckets;
    // A workload that has preempted is the head whenever it is not inadmissible, so that its
    // victims cannot be readmitted before it.
    GroupId preemptor = kNo<GroupId>;
  };

  struct Entry {
    MemberId queue = 0;
    std::optional<PendingQueue::Position> position;
    bool unready = false;
    ScanProgress progress;
    // How often the search for flavors has been resumed in this run_cycle, which is numbered.
    int resumptions = 0;
    std::uint64_t resumed_in = 0;
  };

  void treat_placed_as_ready();
  void reconcile(GroupId group, Cycle& cycle);
  void enqueue(GroupId group, Cycle& cycle);
  void watch_readiness(GroupId group);
  // These three are in local_queues/sampling.cpp.
  [[nodiscard]] UsageLedger::AccountId account_of(GroupId group);
  void record_usage(GroupId group);
  void await_samples();
  void activate_cohort_of(MemberId queue);
  void hand_over(Millis now);
  // Takes the next step that time would bring in a dry run. Returns whether there was one.
  bool skip_wait();
  void fire_timers(Cycle& cycle);
  void time_out(GroupId group, Cycle& cycle);
  void evict(GroupId group, RequeueState state, JobEviction eviction, Cycle& cycle);

  // Runs one of Kueue's cycles. Returns whether another cycle could have a different result.
  bool admit_heads(Cycle& cycle);
  void nominate_heads();
  bool process(QueueHead& head, Cycle& cycle);
  // Keeps the head's place among its flavors. Returns whether it is to be tried again at once.
  bool resumes_search(const QueueHead& head);
  bool requeue_inadmissible(const QueueHead& head, Cycle& cycle);
  // What the head would lack once its victims and those of earlier heads are gone.
  enum class Lack : std::uint8_t { kNothing, kQuota, kDomains };
  [[nodiscard]] Lack lack_of(const QueueHead& head);
  // Returns whether it evicted any workload that had not been evicted yet.
  bool preempt_for(const QueueHead& head, Cycle& cycle);
  void reserve_quota(MemberId queue, Usage usage, const DomainUsage& domains);

  // topology/scheduler_events.cpp.
  [[nodiscard]] bool has_topology_news() const;
  [[nodiscard]] Millis next_topology_timer() const;
  void note_freed_nodes(Millis now);
  void note_freed_domains(MemberId root, Millis now);
  void retry_cohorts_at(Millis time, MemberId except = QuotaTree::kNobody);
  // Returns whether any was due.
  bool retry_due_cohorts(Millis now);
  void replace_failed_nodes(Cycle& cycle);

  Cluster* cluster_;
  SchedulerId id_;
  QuotaCache cache_;
  Handover handover_{cache_};
  const KueueConfig* config_;
  // Null without admission fair sharing.
  UsageLedger* ledger_ = UsageLedger::open(*cluster_, id_);
  // When a sample of usage could next give a StrictFIFO queue another head.
  Millis next_sample_ = kNever;
  std::vector<QueueState> queues_;
  // The queues that have pending workloads, and a flag for the root of each cohort tree in which
  // something has changed.
  std::set<MemberId> nonempty_queues_;
  std::vector<char> dirty_roots_;
  IdVector<GroupId, Entry> entries_;
  Timers timers_;
  bool has_made_first_retry_ = false;
  std::uint64_t cycles_run_ = 0;
  int unready_ = 0;
  // run_cycle stops at its first eviction, so that the job's pods are deleted before anything else
  // happens.
  bool interrupted_ = false;

  bool has_topology_ = !cache_.topology().empty();
  FailedNodes failed_nodes_{*cluster_};
  std::uint64_t unpinned_exits_seen_ = 0;
  // By the root of a cohort.
  std::map<MemberId, Millis> topology_retries_;

  std::vector<QueueHead> heads_;
  // The victims that this cycle's earlier heads count on.
  Victims claimed_victims_;
  // Quota and domains that count as used until the cycle ends.
  std::vector<QuotaCache::Freed> reserved_;
};

}  // namespace muster::kueue
