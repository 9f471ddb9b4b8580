#include "sim/jobs/submission/service_scaler.hpp"

#include <algorithm>
#include <ranges>

#include "models/scenario/services.hpp"

namespace muster {

ServiceScaler::ServiceScaler(RunState& world, JobIntake& intake, JobController& jobs,
                             Millis horizon)
    : world_(&world),
      intake_(&intake),
      jobs_(&jobs),
      horizon_(horizon),
      from_(world.scenario().warmup),
      to_(world.scenario().horizon.value_or(kNever)) {
  for (const JobPlan& plan : world.compiled->plans()) {
    const std::optional<ReplicaCurve>& curve = plan.workload->policy.service;
    if (!curve || !is_source_of_replicas(*plan.workload)) continue;
    Service& service = services_[plan.workload->replica_of];
    service.curve = &*curve;
    service.plans.push_back(&plan);
  }
  intake.watch_replicas([this](const Job& job) { replica_ended(job); });
}

void ServiceScaler::start() {
  if (services_.empty()) return;
  for (const Job& job : world_->jobs) {
    const auto own = services_.find(job.live() ? job.plan->workload->replica_of : "");
    if (own != services_.end()) own->second.replicas.push_back({job.id, job.time_serving(0)});
  }
  step();
}

void ServiceScaler::step() {
  const Millis now = world_->now;
  if (now >= horizon_ && leaves_jobs_stuck()) return;
  count_until(now);
  Millis next = kNever;
  for (Service& service : services_ | std::views::values) {
    scale(service);
    next = std::min(next, service.curve->next_step(now));
  }
  if (next != kNever) world_->events.schedule(next, EventKind::kServiceStep, 0);
}

// Every day is alike, so a job that has waited through a whole one would wait for ever.
bool ServiceScaler::leaves_jobs_stuck() {
  Millis running = 0;
  for (const Job& job : world_->jobs)
    running += job.live() && !job.is_background() ? job.time_running(world_->now) : 0;
  // JobIntake counts a replica as ended from its submission, and that is no job's progress.
  std::int64_t ended = intake_->ended();
  for (const Service& service : services_ | std::views::values) ended -= service.submitted;
  const std::pair progress(ended, running);
  if (std::exchange(progress_, progress) != progress || world_->events.concerns_jobs())
    progressed_at_ = world_->now;
  return world_->now - std::max(progressed_at_, horizon_) > kDay;
}

// As a ReplicaSet does, it removes the replicas that do not run before those that do.
void ServiceScaler::scale(Service& service) {
  std::vector<Replica>& replicas = service.replicas;
  service.wanted = service.curve->at(world_->now);
  std::int64_t excess = std::ssize(replicas) -
                        std::ranges::count(replicas, kNo<JobId>, &Replica::job) - service.wanted;
  for (const bool even_if_running : {false, true}) {
    for (Replica& replica : replicas | std::views::reverse) {
      if (excess <= 0 || replica.job == kNo<JobId>) continue;
      if (!even_if_running && world_->jobs[replica.job].state() == JobState::kRunning) continue;
      jobs_->remove_replica(world_->jobs[std::exchange(replica.job, kNo<JobId>)]);
      --excess;
    }
  }
  for (std::size_t place = 0; excess < 0; ++place) {
    if (place == replicas.size()) replicas.emplace_back();
    if (replicas[place].job != kNo<JobId>) continue;
    const JobPlan& plan = *service.plans[place % service.plans.size()];
    replicas[place] = {intake_->submit(plan, ++service.submitted, kLongestDuration)};
    ++excess;
  }
}

// A replica that its scheduler has failed is lacking until the next step.
void ServiceScaler::replica_ended(const Job& job) {
  if (job.result == JobResult::kUnfinished) return;
  Service& service = services_.at(job.plan->workload->replica_of);
  Replica& replica = *std::ranges::find(service.replicas, job.id, &Replica::job);
  count_replica(service, replica, world_->now);
  replica = {};
}

void ServiceScaler::cross_window_edges_before(Millis time) {
  for (const Millis edge : {from_, to_}) {
    if (counted_until_ < edge && edge < time) count_until(edge);
  }
}

// Requires: no edge of the window lies between the last count and `time`.
void ServiceScaler::count_until(Millis time) {
  const bool is_measured = counted_until_ >= from_ && counted_until_ < to_;
  for (Service& service : services_ | std::views::values) {
    if (is_measured)
      service.time.wanted += service.wanted * static_cast<double>(time - counted_until_);
    for (Replica& replica : service.replicas) {
      if (replica.job != kNo<JobId>) count_replica(service, replica, time);
    }
  }
  counted_until_ = time;
}

void ServiceScaler::count_replica(Service& service, Replica& replica, Millis time) {
  const Millis running = world_->jobs[replica.job].time_serving(time);
  const Millis more = running - std::exchange(replica.counted_running, running);
  if (counted_until_ >= from_ && counted_until_ < to_)
    service.time.running += static_cast<double>(more);
}

ReplicaTimes ServiceScaler::close() {
  count_until(world_->now);
  ReplicaTimes times;
  for (const auto& [name, service] : services_) times[name] = service.time;
  return times;
}

}  // namespace muster
