#include "sim/submitter.hpp"

#include <algorithm>

namespace muster {

Submitter::Submitter(World& world, JobController& jobs)
    : world_(&world), jobs_(&jobs), horizon_(world.scenario().horizon.value_or(1)) {
  for (const Workload& workload : world.scenario().workloads) {
    ArrivalStream arrivals(workload.arrivals,
                           world.random.branch("arrivals").branch(workload.name));
    sources_.push_back({arrivals, world.random.branch("runtimes").branch(workload.name)});
    if (world.scenario().horizon) continue;
    while (const auto submission = arrivals.next()) {
      horizon_ = std::max(horizon_, submission->time + 1);
    }
  }
}

void Submitter::start() {
  for (std::uint32_t workload = 0; workload < sources_.size(); ++workload) book_next(workload);
}

void Submitter::book_next(std::uint32_t workload) {
  Source& source = sources_[workload];
  const auto next = source.arrivals.next();
  if (!next || next->time >= horizon_) return;
  source.next = *next;
  world_->agenda.book(next->time, Due::kArrival, workload);
}

void Submitter::submit_next(std::uint32_t workload) {
  Source& source = sources_[workload];
  const JobPlan& plan = world_->blueprint->plan(workload, source.next.form);
  RandomStream random = source.runtimes.branch(++source.submitted);
  const auto& modelled = plan.workload->policy.runtime;
  jobs_->submit(plan, source.submitted,
                modelled ? draw(*modelled, random) : source.next.runtime.value_or(0));
  book_next(workload);
}

}  // namespace muster
