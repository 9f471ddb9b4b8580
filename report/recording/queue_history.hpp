#pragma once

#include <array>
#include <ostream>
#include <string>
#include <vector>

#include "report/recording/step_series.hpp"
#include "sim/engine/events.hpp"

namespace muster::page {

// How each of the fairness_queues() stood to its quota over one run.
class QueueHistory {
 public:
  struct Queue {
    std::string name;
    // By resource and then by QueueLevels::Level, in the scheduler's units.
    std::vector<std::array<StepSeries, QueueLevels::kNames.size()>> levels;
    // 1 while it waits under its quota.
    StepSeries waiting;
    QueueLevels latest;
  };

  explicit QueueHistory(const CompiledScenario& compiled);

  void record(Millis now, std::size_t index, const QueueLevels& levels);
  [[nodiscard]] const std::vector<Queue>& queues() const { return queues_; }
  // queues.csv: a row for each step of each resource that a queue has a quota of, or uses.
  void write_csv(std::ostream& out, Millis end) const;

 private:
  const ResourceTable* resources_;
  std::vector<Queue> queues_;
};

}  // namespace muster::page
