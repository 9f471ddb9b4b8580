#include "sim/work/executor_work.hpp"

#include <algorithm>

namespace muster {
namespace {

bool may_release_executors(const Job& job) {
  const JobTemplate& job_template = *job.plan->job_template;
  return job_template.allocation->dynamic && !job_template.phases.empty() && job.attempt.allocator;
}

}  // namespace

void ExecutorWork::driver_started(Job& job) {
  if (may_release_executors(job)) busy_until_.grown_to(job.id).clear();
}

// A phase's work goes to the oldest executors.
Millis ExecutorWork::set_pace(Job& job, bool runs) {
  const Millis milestone = SteadyWork::set_pace(job, runs);
  if (!may_release_executors(job)) return milestone;
  BusyUntil& busy_until = busy_until_[job.id];
  int wanted = runs ? demand(job) : 0;
  for (const PodId id : job.attempt.pods) {
    const Pod& pod = world().cluster[id];
    if (!job.has_worked(pod)) continue;
    if (wanted-- > 0) {
      busy_until[pod.sequence] = kNever;
    } else if (const auto known = busy_until.find(pod.sequence); known != busy_until.end()) {
      known->second = std::min(known->second, world().now);
    }
  }
  return milestone;
}

// Every phase shuffles, so an executor that has had work holds shuffle output.
std::vector<WorkerTime> ExecutorWork::release_times(Job& job) {
  std::vector<WorkerTime> times;
  if (!may_release_executors(job)) return times;
  const BusyUntil& busy_until = busy_until_[job.id];
  for (const PodId id : job.attempt.pods) {
    const Pod& pod = world().cluster[id];
    const auto known = busy_until.find(pod.sequence);
    const bool had_work = known != busy_until.end();
    if (!job.has_worked(pod) || (had_work && known->second == kNever)) continue;
    const Millis time = timeout_of(*job.plan->job_template->allocation->dynamic,
                                   had_work ? known->second : world().start_of(id), had_work,
                                   /*has_cache=*/false);
    if (time != kNever) times.push_back({id, time});
  }
  return times;
}

DisruptionEffect ExecutorWork::worker_lost(Job& job, PodId id, const Disruption& disruption) {
  if (!job.plan->has_default_stages()) return SteadyWork::worker_lost(job, id, disruption);
  if (!job.attempt.has_run) return {};
  replay_->take_over(job, replay_so_far(job, id));
  // The next attempt, if there is one, starts from zero.
  progress_of(job).abandon(world().now);
  return replay_->executor_lost(job, id, disruption);
}

std::unique_ptr<StageReplay> ExecutorWork::replay_so_far(Job& job, PodId lost) const {
  const JobTemplate& job_template = *job.plan->job_template;
  std::vector<WorkerTime> executors = {{lost, world().start_of(lost)}};
  for (const PodId id : job.attempt.pods) {
    if (job.has_worked(world().cluster[id])) executors.push_back({id, world().start_of(id)});
  }
  std::ranges::stable_sort(executors, {}, &WorkerTime::time);
  std::vector<WorkPhase> phases = job_template.phases;
  if (phases.empty()) phases.push_back({.width = job_template.full_size()});
  auto graph = std::make_shared<const StageGraph>(
      graph_of(job_template.stage_shapes, phases, job.runtime, static_cast<int>(executors.size())));
  auto replay = std::make_unique<StageReplay>(job_template, std::move(graph), job.runtime,
                                              executors.front().time);
  const WorkDone work = progress_of(job).work_done(world().now);
  replay->catch_up(work.kept / std::max(1.0, work.needed), executors, world().now);
  return replay;
}

}  // namespace muster
