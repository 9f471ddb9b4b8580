#include "report/recording/run_record.hpp"

#include <algorithm>
#include <bit>

#include "base/overloaded.hpp"

namespace muster::page {

RunRecord::RunRecord(const CompiledScenario& compiled)
    : compiled_(&compiled),
      end_(std::max<Millis>(1, compiled.scenario().horizon.value_or(0))),
      usage_(compiled.pool_names().size(), std::vector<Usage>(compiled.resources().size())),
      backlog_(compiled.scenario().workloads.size()),
      timeline_(compiled),
      queue_history_(compiled) {}

void RunRecord::observe(Millis now, const Event& event) {
  using namespace event;
  end_ = std::max(end_, now);
  timeline_.observe(now, event);
  std::visit(
      Overloaded{[&](const NodeReady& ready) { count_node(ready.node, 1, now); },
                 [&](const NodeLost& lost) {
                   if (lost.was_ready) count_node(lost.node, -1, now);
                 },
                 [&](const PodBound& bound) { count_pod(bound.node, bound.pod, 1, now); },
                 [&](const PodReleased& gone) { count_pod(gone.node, gone.pod, -1, now); },
                 [&](const PodLost& lost) { count_preemption(lost); },
                 [&](const JobSubmitted& each) { set_waiting(each.job, true, now); },
                 [&](const JobStarted& each) { set_waiting(each.job, false, now); },
                 [&](const AttemptFailed& each) { set_waiting(each.job, true, now); },
                 [&](const JobEnded& ended) { count_ending(ended, now); }, [](const auto&) {}},
      event);
}

// The peak backlog is taken here and not at each event, because within an instant even a job that
// starts at once is briefly waiting.
void RunRecord::inspect(Millis now, const Cluster& /*cluster*/) {
  end_ = std::max(end_, now);
  if (waiting_ <= longest_backlog_) return;
  longest_backlog_ = waiting_;
  longest_backlog_at_ = now;
}

void RunRecord::inspect_queue(Millis now, std::size_t queue, const QueueLevels& levels) {
  end_ = std::max(end_, now);
  queue_history_.record(now, queue, levels);
}

void RunRecord::count_node(const Machine& node, int sign, Millis now) {
  const Amounts& allocatable = node.plan->allocatable;
  for (ResourceId resource = 0; resource < allocatable.size(); ++resource) {
    usage_[node.plan->name][resource].available.change(
        static_cast<double>(sign * allocatable[resource]), now);
  }
}

void RunRecord::count_pod(const Machine& node, const Pod& pod, int sign, Millis now) {
  for (const auto& [resource, amount] : compiled_->catalog()[pod.cls].needs)
    usage_[node.plan->name][resource].allocated.change(static_cast<double>(sign * amount), now);
}

void RunRecord::set_waiting(const Job& job, bool waits, Millis now) {
  const std::int8_t after = waits ? 1 : 0;
  const int change = after - std::exchange(waits_.grown_to(job.id), after);
  waiting_ += change;
  backlog_[job.plan->workload_index].change(change, now);
}

void RunRecord::count_ending(const event::JobEnded& ended, Millis now) {
  set_waiting(ended.job, false, now);
  if (!ended.job.measured) return;
  gang_sizes_[std::bit_ceil(static_cast<unsigned>(ended.job.plan->job_template->pods()))].count(
      ended, now);
}

void RunRecord::count_preemption(const event::PodLost& lost) {
  if (lost.cause != PodEnding::kPreempted) return;
  const PreemptionPair workloads(
      lost.preemptor_job != nullptr ? lost.preemptor_job->plan->workload : nullptr,
      lost.job.plan->workload);
  const auto [known, is_new] = preemption_index_.try_emplace(workloads, preemptions_.size());
  if (is_new) preemptions_.push_back({workloads});
  ++preemptions_[known->second].pods;
  preemptions_[known->second].work_lost += lost.work_lost;
}

}  // namespace muster::page
