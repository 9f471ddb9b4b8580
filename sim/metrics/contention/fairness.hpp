#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "sim/metrics/contention/lending.hpp"
#include "sim/metrics/contention/waiting_jobs.hpp"
#include "sim/metrics/outcome.hpp"

namespace muster {

// The queues that results on fairness cover, in the order in which Observer::inspect_queue numbers
// them. A name that two schedulers have is given as SCHEDULER/NAME.
[[nodiscard]] std::vector<std::string> fairness_queues(const CompiledScenario& compiled);

// Sums each queue's quota, use, borrowing and lending over time, and the time in which one of its
// jobs waited although its unused quota would have held that job.
class Fairness final : public Observer {
 public:
  explicit Fairness(const CompiledScenario& compiled);

  [[nodiscard]] bool empty() const { return queues_.empty(); }
  [[nodiscard]] std::vector<std::string> names() const;

  // Call before the first event. Both must outlive it.
  void follow(const RunState& world, const WaitingJobs& jobs);
  void observe(Millis now, const Event& event) override;
  // Call as each instant ends.
  void update(std::span<const WaitingJobs::Change> changes, std::span<Observer* const> observers);
  void report(Metrics& metrics, Millis end);

 private:
  // One scheduler's queues.
  struct Ledger {
    SchedulerId scheduler;
    std::set<QueueId> used;
    Lending lending;
    // By member: a position in `queues_`.
    std::vector<std::optional<std::size_t>> listed;
  };

  // The queue of a plan's jobs under one scheduler.
  struct Seat {
    std::size_t ledger = 0;
    std::size_t member = 0;
    // By role, and then by its admitter's choice.
    std::vector<std::vector<QuotaCharges>> charges;

    [[nodiscard]] std::span<const QuotaCharges> choices(std::uint32_t role,
                                                        std::uint32_t choice) const;
  };

  // A pod on a node, which may outlast its job's plan and admission.
  struct Holder {
    const JobPlan* plan = nullptr;
    std::uint32_t role = 0;
    std::uint32_t choice = 0;
  };

  struct Queue {
    std::string name;
    std::size_t ledger = 0;
    std::size_t member = 0;
    // The numbers of waiting jobs.
    std::map<LackId, int> waiting;
    bool is_due = false;
    Millis since = 0;
    QueueLevels levels;
    // The levels times milliseconds.
    Eigen::ArrayX4d totals;
    Millis waited = 0;
  };

  void add_ledger(SchedulerId scheduler, std::set<QueueId> used);
  [[nodiscard]] const std::vector<Seat>& seats_of(const JobPlan& plan);
  [[nodiscard]] Seat seat_in(std::size_t ledger, const JobPlan& plan, GroupSpecId group) const;
  void charge(const Holder& pod, int sign);
  void count(const WaitingJobs::Change& change);
  void request_update(std::optional<std::size_t> queue);
  static void accrue(Queue& queue, Millis now);
  void read_levels(Queue& queue);
  [[nodiscard]] bool would_hold(const Queue& queue, const Lack& lack);

  const CompiledScenario* compiled_;
  const RunState* world_ = nullptr;
  const WaitingJobs* jobs_ = nullptr;
  std::vector<Ledger> ledgers_;
  std::vector<Queue> queues_;
  std::vector<std::size_t> due_;
  // By plan, once asked for.
  std::vector<std::optional<std::vector<Seat>>> seats_;
  IdVector<PodId, Holder> holders_;
  Amounts allocatable_;
  QuotaFigures unused_;
};

}  // namespace muster
