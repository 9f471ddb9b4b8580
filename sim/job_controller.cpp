#include "sim/job_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "models/limits.hpp"

namespace muster {
namespace {

constexpr Agenda::Ticket kNoTicket = kNo<Agenda::Ticket>;

bool past_deadline(const Job& job, Millis now) {
  const auto& deadline = job.policy().deadline;
  return deadline && now - job.submitted > *deadline;
}

[[noreturn]] void refuse_backlog(const Workload& workload, std::int64_t limit, const char* what) {
  throw InputError(workload.origin, fmt::format("more than {} {} would exist at once", limit, what),
                   "lower the load, or add nodes");
}

}  // namespace

JobController::JobController(World& world, Kubelet& kubelet, Waiting& waiting)
    : world_(&world),
      kubelet_(&kubelet),
      waiting_(&waiting),
      gates_(world.scenario().workloads.size() + 1) {}

void JobController::announce(const Job& job, const Event& event) const {
  if (!job.is_background()) world_->publish(event);
}

JobId JobController::enrol(const JobPlan& plan, std::int64_t number, Millis runtime) {
  const bool background = plan.workload->is_background();
  if (!background && ++live_ > limits::kLiveJobs)
    refuse_backlog(*plan.workload, limits::kLiveJobs, "jobs");
  const JobPolicy& policy = plan.workload->policy;
  const JobId id = world_->jobs.acquire();
  Job& job = world_->jobs[id];
  job = {.plan = &plan,
         .number = number,
         .arrival = arrivals_++,
         .submitted = world_->now,
         .runtime = runtime,
         .measured = !background && world_->now >= world_->scenario().warmup,
         .progress = Progress(runtime, plan.workers, policy.checkpoint),
         .pods = std::move(job.pods)};
  announce(job, event::JobSubmitted{job});
  if (policy.timeout) {
    job.timeout =
        world_->agenda.book(world_->now + *policy.timeout, Due::kJobTimeout, index_of(id));
  }
  return id;
}

JobId JobController::adopt(const JobPlan& plan) {
  const StandingJob& standing = *plan.workload->standing;
  RandomStream random = world_->random.branch("runtimes").branch(plan.workload->name);
  const JobId id =
      enrol(plan, 1, draw(plan.workload->policy.runtime.value_or(Fixed{kLongestDuration}), random));
  Job& job = world_->jobs[id];
  ++gates_[plan.workload_index].active;
  job.attempts = 1;
  job.has_workers = true;
  job.next_ordinal = static_cast<std::uint32_t>(standing.pods.size());
  if (plan.group != kNo<GroupSpecId>) {
    job.group = world_->cluster.create_group(plan.group, id, job.seniority_at(standing.created));
    if (standing.group) world_->cluster.set_phase(job.group, standing.group->phase);
  }
  update_stage(job);
  return id;
}

JobId JobController::submit(const JobPlan& plan, std::int64_t number, Millis runtime) {
  const JobId id = enrol(plan, number, runtime);
  Job& job = world_->jobs[id];
  Gate& gate = gates_[plan.workload_index];
  if (gate.active < job.policy().max_concurrent.value_or(std::numeric_limits<int>::max())) {
    ++gate.active;
    begin_attempt(id);
  } else {
    gate.held.emplace_back(id, job.arrival);
    set_stage(job, Stage::kHeld);
  }
  return id;
}

void JobController::begin_attempt(JobId id) {
  Job& job = world_->jobs[id];
  const JobPlan& plan = *job.plan;
  ++job.attempts;
  announce(job, event::AttemptBegan{job});
  if (plan.group != kNo<GroupSpecId>) {
    job.group = world_->cluster.create_group(plan.group, id, job.seniority_at(world_->now));
  }
  set_stage(job, Stage::kPlacement);
  if (!plan.pods_await_admission) create_next_pods(id);
  update_stage(job);
}

// The leader first if the workers wait for it, and otherwise all that are left.
void JobController::create_next_pods(JobId id) {
  Job& job = world_->jobs[id];
  const bool first = !job.leader_running;
  const bool staged = job.plan->workers_await_leader;
  for (std::uint32_t index = 0; index < job.plan->roles.size(); ++index) {
    const Role& role = *job.plan->roles[index].role;
    if (staged && role.leads != first) continue;
    // Roles of one name, as a trace's gangs have, number their pods as one.
    if (index == 0 || job.plan->roles[index - 1].name != job.plan->roles[index].name) {
      job.next_ordinal = 0;
    }
    for (int i = 0; i < role.replicas; ++i) create_pod({id, index, job.next_ordinal++});
    job.has_workers |= !role.leads;
  }
  if (world_->cluster.pods().in_use() > limits::kLivePods) {
    refuse_backlog(*job.plan->workload, limits::kLivePods, "pods");
  }
}

void JobController::create_pod(PodOwner owner) {
  Job& job = world_->jobs[owner.job];
  if (world_->quotas.admits(job.plan->roles[owner.role])) {
    adopt_pod(owner);
    return;
  }
  job.missing.push_back(owner);
  if (!std::exchange(job.over_quota, true)) over_quota_.emplace_back(owner.job, job.arrival);
  update_stage(job);
}

PodId JobController::adopt_pod(PodOwner owner) {
  Job& job = world_->jobs[owner.job];
  const RolePlan& role = job.plan->roles[owner.role];
  world_->quotas.charge(role, 1);
  ++job.pods_in_cluster;
  return job.pods.emplace_back(
      world_->cluster.create_pod(role.cls, role.in_group ? job.group : kNo<GroupId>, owner));
}

void JobController::retry_quotas() {
  quota_retry_due_ = false;
  for (const auto& [id, arrival] : std::exchange(over_quota_, {})) {
    Job& job = world_->jobs[id];
    if (job.arrival != arrival || !std::exchange(job.over_quota, false)) continue;
    for (const PodOwner owner : std::exchange(job.missing, {})) create_pod(owner);
    update_stage(job);
  }
}

void JobController::admitted(JobId id) {
  Job& job = world_->jobs[id];
  announce(job, event::GroupAdmitted{job});
  if (job.plan->pods_await_admission && !job.has_workers) create_next_pods(id);
  update_stage(job);
}

void JobController::pod_bound(PodId pod) {
  Job& job = world_->job_of(pod);
  if (job.role_of(world_->cluster[pod]).role->leads) {
    job.leader_held = true;
  } else {
    ++job.workers_held;
  }
  update_stage(job);
}

void JobController::pods_started(std::span<const PodId> pods) {
  for (std::size_t i = 0; i < pods.size(); ++i) {
    const Pod& pod = world_->cluster[pods[i]];
    const JobId id = pod.owner.job;
    Job& job = world_->jobs[id];
    if (!job.role_of(pod).role->leads) {
      ++job.workers_running;
    } else if (!job.has_workers) {
      job.leader_running = true;
      reconcile_at(id, world_->now);
    }
    if (i + 1 == pods.size() || world_->cluster[pods[i + 1]].owner.job != id) update_pace(id);
  }
}

Millis JobController::pod_lost(PodId id, PodEnding cause) {
  const Pod& pod = world_->cluster[id];
  Job& job = world_->job_of(id);
  if (std::erase(job.pods, id) == 0) return 0;
  const JobForm& form = *job.plan->form;
  const bool leads = job.role_of(pod).role->leads;
  job.workers_held -= leads ? 0 : 1;
  job.workers_running -= !leads && pod.has_run ? 1 : 0;
  // A gang that has not started just replaces the pod, unless a taint would take that one too.
  const bool counts = job.has_run || cause == PodEnding::kEvicted;
  job.broken = leads || (form.shortfall_fails && counts && job.workers_running < form.min_workers);
  job.progress.set_pace(world_->now, 0);

  Millis lost = 0;
  if (job.broken) {
    const bool final = job.attempts > job.policy().retries.value_or(0);
    lost = final ? job.progress.abandon() : job.progress.fall_back_to_checkpoint();
  } else {
    const Millis worked = world_->now - pod.bound_at - world_->scenario().timing.pod_startup;
    if (pod.has_run) lost = job.progress.undo(std::min(worked, form.rework_window));
    PodOwner successor = pod.owner;
    if (!form.shortfall_fails) successor.ordinal = job.next_ordinal++;
    if (!job.is_daemon() && job.role_of(pod).has_scheduler) job.missing.push_back(successor);
    reconcile_at(pod.owner.job, world_->now);
    update_pace(pod.owner.job);
  }
  job.work_lost += lost;
  return job.is_background() ? 0 : lost;
}

void JobController::fail_if_broken(JobId id, PodEnding cause) {
  Job& job = world_->jobs[id];
  if (!job.broken) return;
  announce(job, event::AttemptFailed{job, cause});
  if (job.attempts > job.policy().retries.value_or(0)) {
    end(id, JobResult::kFailed);
  } else {
    end_attempt(job, PodEnding::kDeleted);
    set_stage(job, Stage::kRetry);
  }
}

// A new attempt, whose pods have the same names, waits for the last one's to go.
void JobController::pod_gone(JobId id) {
  Job& job = world_->jobs[id];
  if (!over_quota_.empty() && !std::exchange(quota_retry_due_, true))
    world_->agenda.book(world_->now, Due::kQuotaFreed, 0);
  if (job.pods_in_cluster > 0) return;
  if (job.stage == Stage::kRetry) {
    reconcile_at(id, world_->now + job.policy().retry_delay.value_or(0));
  } else if (job.stage == Stage::kEnded) {
    job.stage = Stage::kVacant;
    world_->jobs.release(id);
  }
}

void JobController::finish(JobId id) {
  world_->jobs[id].finish = kNoTicket;
  end(id, JobResult::kSucceeded);
}

void JobController::time_out(JobId id) {
  Job& job = world_->jobs[id];
  job.timeout = kNoTicket;
  job.progress.set_pace(world_->now, 0);
  job.work_lost += job.progress.abandon();
  end(id, JobResult::kTimedOut);
}

void JobController::reconcile(JobId id) {
  Job& job = world_->jobs[id];
  job.reconcile = kNoTicket;
  if (job.stage == Stage::kHeld || job.stage == Stage::kRetry) {
    begin_attempt(id);
    return;
  }
  if (!job.has_workers) create_next_pods(id);
  for (const PodOwner owner : std::exchange(job.missing, {})) create_pod(owner);
  update_stage(job);
}

void JobController::reconcile_at(JobId id, Millis time) {
  Agenda::Ticket& ticket = world_->jobs[id].reconcile;
  if (ticket == kNoTicket) ticket = world_->agenda.book(time, Due::kJobReconcile, index_of(id));
}

void JobController::update_pace(JobId id) {
  Job& job = world_->jobs[id];
  const bool runs = job.workers_running >= job.plan->form->min_workers;
  job.progress.set_pace(world_->now, runs ? job.workers_running : 0);
  world_->agenda.cancel(job.finish);
  if (runs) {
    if (!job.is_background()) {
      job.finish = world_->agenda.book(job.progress.finish_time(), Due::kJobFinish, index_of(id));
    }
    job.started = std::min(job.started, world_->now);
    job.in_deadlock = false;
    if (!std::exchange(job.has_run, true)) announce(job, event::JobStarted{job});
  }
  update_stage(job);
}

void JobController::update_stage(Job& job) {
  const int minimum = job.plan->form->min_workers;
  if (job.workers_running >= minimum) {
    set_stage(job, Stage::kRunning);
  } else if (job.workers_held >= minimum || (job.leader_held && !job.has_workers)) {
    set_stage(job, Stage::kStartup);
  } else if (job.over_quota) {
    set_stage(job, Stage::kQuota);
  } else {
    const bool gated =
        job.plan->group_needs_admission && world_->cluster[job.group].phase == GroupPhase::kPending;
    set_stage(job, gated ? Stage::kAdmission : Stage::kPlacement);
  }
}

void JobController::set_stage(Job& job, Stage stage) {
  if (stage == job.stage) return;
  waiting_->move(job, stage, world_->now);
  job.stage = stage;
}

void JobController::end_attempt(Job& job, PodEnding ending) {
  world_->agenda.cancel(job.finish);
  world_->agenda.cancel(job.reconcile);
  if (job.group != kNo<GroupId>) world_->cluster.remove_group(job.group);
  // A gang's pods exit by themselves, but a leader deletes its workers.
  const bool exit = ending == PodEnding::kSucceeded;
  for (const PodId id : job.pods) {
    const Pod& pod = world_->cluster[id];
    if (pod.phase == PodPhase::kTerminating) continue;
    if (exit && (!job.leader_held || job.role_of(pod).role->leads)) {
      kubelet_->remove(id, ending);
    } else {
      kubelet_->shut_down(id, ending);
    }
  }
  job.pods.clear();
  job.missing.clear();
  job.group = kNo<GroupId>;
  job.has_workers = job.has_run = job.leader_held = job.leader_running = false;
  job.broken = job.in_deadlock = job.over_quota = false;
  job.workers_held = job.workers_running = 0;
}

void JobController::end(JobId id, JobResult result) {
  Job& job = world_->jobs[id];
  const bool succeeded = result == JobResult::kSucceeded;
  const bool had_slot = job.stage != Stage::kHeld || job.reconcile != kNoTicket;
  const Refusal waiting = result == JobResult::kTimedOut ? waiting_->reason_of(job) : Refusal{};
  world_->agenda.cancel(job.timeout);
  end_attempt(job, succeeded ? PodEnding::kSucceeded : PodEnding::kDeleted);
  job.result = result;
  set_stage(job, Stage::kEnded);
  live_ -= job.is_background() ? 0 : 1;
  const bool late = succeeded ? past_deadline(job, world_->now) : job.policy().deadline.has_value();
  announce(job, event::JobEnded{job, late, waiting});
  if (had_slot) release_held(gates_[job.plan->workload_index]);
  pod_gone(id);
}

void JobController::release_held(Gate& gate) {
  for (; !gate.held.empty(); gate.held.pop_front()) {
    const auto [id, arrival] = gate.held.front();
    if (world_->jobs[id].arrival != arrival || world_->jobs[id].stage != Stage::kHeld) continue;
    gate.held.pop_front();
    reconcile_at(id, world_->now);
    return;
  }
  --gate.active;
}

void JobController::close(bool for_good) {
  std::vector<std::pair<Job*, Refusal>> left;
  for (Job& job : world_->jobs) {
    if (job.live()) left.emplace_back(&job, waiting_->reason_of(job));
  }
  std::ranges::sort(left, {}, [](const auto& each) { return each.first->arrival; });
  for (const auto& [job, waiting] : left) {
    const bool late = past_deadline(*job, for_good ? kNever : world_->now + 1);
    set_stage(*job, Stage::kEnded);
    announce(*job, event::JobEnded{*job, late, waiting});
  }
}

}  // namespace muster
