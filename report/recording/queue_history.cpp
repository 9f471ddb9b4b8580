#include "report/recording/queue_history.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/text/escaping.hpp"
#include "sim/metrics/contention/fairness.hpp"

namespace muster::page {

QueueHistory::QueueHistory(const CompiledScenario& compiled) : resources_(&compiled.resources()) {
  for (std::string& name : fairness_queues(compiled)) {
    Queue& queue = queues_.emplace_back(Queue{std::move(name)});
    queue.levels.resize(resources_->size());
    queue.latest.amounts.setZero(resources_->size(), Eigen::NoChange);
  }
}

void QueueHistory::record(Millis now, std::size_t index, const QueueLevels& levels) {
  Queue& queue = queues_[index];
  for (ResourceId resource = 0; resource < resources_->size(); ++resource) {
    for (int level = 0; level < levels.amounts.cols(); ++level) {
      const double change = levels.amounts(resource, level) - queue.latest.amounts(resource, level);
      if (change != 0) queue.levels[resource].at(level).change(change, now);
    }
  }
  if (levels.waits_under_quota != queue.latest.waits_under_quota)
    queue.waiting.change(levels.waits_under_quota ? 1 : -1, now);
  queue.latest = levels;
}

void QueueHistory::write_csv(std::ostream& out, Millis end) const {
  out << "from,to,queue,resource,quota,used,borrowed,lent,waitedUnderQuota\n";
  const Millis step = StepSeries::step_for(end);
  for (const Queue& queue : queues_) {
    const std::vector<double> waiting = queue.waiting.means(end);
    for (ResourceId resource = 0; resource < resources_->size(); ++resource) {
      const auto& series = queue.levels[resource];
      if (std::ranges::all_of(series,
                              [&](const StepSeries& each) { return each.integral(end) == 0; }))
        continue;
      std::vector<std::vector<double>> means;
      for (const StepSeries& each : series) means.push_back(each.means(end));
      for (std::size_t index = 0; index < waiting.size(); ++index) {
        const Millis from = static_cast<Millis>(index) * step;
        const Millis to = std::min(end, from + step);
        out << fmt::format("{},{},{},{}", to_seconds(from), to_seconds(to), for_csv(queue.name),
                           for_csv(resources_->name(resource)));
        for (const std::vector<double>& level : means)
          out << fmt::format(",{:.3f}",
                             std::max(0.0, level[index]) / (resource == kCpu ? 1000 : 1));
        out << fmt::format(",{:.3f}\n", waiting[index] * to_seconds(to - from));
      }
    }
  }
}

}  // namespace muster::page
