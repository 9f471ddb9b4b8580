#include "report/run/csv_logs.hpp"

#include <fmt/format.h>

#include "report/text/escaping.hpp"
#include "sim/metrics/time_spent.hpp"

namespace muster {
namespace {

// Empty for kNever.
std::string seconds(Millis time) {
  return time == kNever ? "" : fmt::format("{}", to_seconds(time));
}

Millis span(Millis from, Millis to) { return to == kNever ? kNever : to - from; }

}  // namespace

JobLog::JobLog(std::ostream& out, const CompiledScenario& compiled)
    : out_(&out), compiled_(&compiled) {
  out << "job,workload,namespace,queue,pods,result,late,warmup,attempts,submitted,started,ended,"
         "wait,turnaround,runtime,workLost,waitingFor,queued,failedBy,"
         "work,checkpoints,restores,rework,slowdown\n";
}

void JobLog::observe(Millis now, const Event& event) {
  const auto* ended = std::get_if<event::JobEnded>(&event);
  if (ended == nullptr) return;
  const Job& job = ended->job;
  const Workload& workload = *job.plan->workload;
  const Millis end = job.result == JobResult::kUnfinished ? kNever : now;
  const Millis success = job.result == JobResult::kSucceeded ? now : kNever;
  *out_ << fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},", for_csv(job.name()),
      for_csv(workload.name), for_csv(workload.name_space), for_csv(job.plan->queue),
      job.plan->job_template->pods(), name_of(job.result), ended->late, !job.measured, job.attempts,
      seconds(job.submitted), seconds(job.started), seconds(end),
      seconds(span(job.submitted, job.started)), seconds(span(job.submitted, success)),
      seconds(job.runtime), seconds(job.work_lost),
      for_csv(describe(ended->waiting, compiled_->resources())), seconds(job.queued(now)),
      end == success ? "" : kFailureCauses.at(static_cast<std::size_t>(job.failure)));
  const TimeSpent spent(*ended, now);
  using enum TimeSpent::Part;
  *out_ << fmt::format("{},{},{},{},{}\n", spent.seconds(kWork), spent.seconds(kCheckpoints),
                       spent.seconds(kRestores), spent.seconds(kRework), spent.seconds(kSlowdown));
}

PodLog::PodLog(std::ostream& out, const CompiledScenario& compiled)
    : out_(&out), compiled_(&compiled) {
  out << "pod,job,workload,role,attempt,node,pool,bound,started,released,ending\n";
}

void PodLog::observe(Millis now, const Event& event) {
  const auto* released = std::get_if<event::PodReleased>(&event);
  if (released == nullptr) return;
  const auto& [job, pod, node, ending, attempt, id] = *released;
  const Millis startup = pod.bound_at < 0 ? 0 : compiled_->scenario().timing.pod_startup;
  const Millis started = pod.has_run ? pod.bound_at + startup : kNever;
  *out_ << fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", for_csv(job.name_of(pod)),
                       for_csv(job.name()), for_csv(job.plan->workload->name),
                       for_csv(job.role_of(pod).role->name), attempt, for_csv(node.name()),
                       for_csv(node.plan->pool->name), seconds(pod.bound_at), seconds(started),
                       seconds(ending == PodEnding::kUnfinished ? kNever : now), name_of(ending));
}

}  // namespace muster
