#include "sim/metrics/waiting.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "sim/autoscaling/autoscaler.hpp"

namespace muster {
namespace {

constexpr Refusal kComing{Reason::kNodesComing};

int pods_without_node(const Attempt& attempt) {
  return static_cast<int>(attempt.pods.size()) - attempt.held.all();
}

// A driver asks for more executors than it has created while some are still pending.
int pods_lacking(const Attempt& attempt) {
  const int created = pods_without_node(attempt) + static_cast<int>(attempt.missing.size());
  return attempt.allocator ? std::max(created, attempt.allocator->target() - attempt.held.workers)
                           : created;
}

WaitStep step_of(const Job& job) {
  const Attempt& attempt = job.attempt;
  if (job.state() == JobState::kPlacement && attempt.held.all() > 0) return WaitStep::kLaterPods;
  if (job.state() < JobState::kRunning) return static_cast<WaitStep>(job.state());
  if (job.state() != JobState::kRunning) return WaitStep::kNone;
  // More quota would not help a job that cannot place the pods that it has.
  if (pods_without_node(attempt) > 0) return WaitStep::kShortOfNodes;
  return attempt.over_quota ? WaitStep::kShortOfQuota : WaitStep::kNone;
}

bool is_below_size(WaitStep step) {
  return step == WaitStep::kShortOfNodes || step == WaitStep::kShortOfQuota;
}

bool awaits_scheduler(WaitStep step) {
  return step == WaitStep::kAdmission || step == WaitStep::kPlacement ||
         step == WaitStep::kLaterPods || step == WaitStep::kShortOfNodes;
}

// Whether the reason says nothing of the other jobs of the plan.
bool concerns_one_job(Reason reason) {
  using enum Reason;
  return reason == kVacating || reason == kCycle || reason == kTooFewPods || reason == kPermit ||
         reason == kBackOff;
}

// A queue's share, and what may be admitted, grow with the cluster.
bool new_nodes_could_end(Reason reason) {
  using enum Reason;
  return (reason >= kNoNodes && reason <= kOthersAntiAffinity && reason != kVacating) ||
         reason == kClusterGate || reason == kQueueShare || reason == kMinResources ||
         reason == kReserved || reason == kPermit;
}

}  // namespace

WaitingTimeTracker::WaitingTimeTracker(const RunState& world)
    : world_(&world),
      has_autoscaler_(world.scenario().autoscaling.kind != Autoscaling::Kind::kNone),
      eligibility_(world.cluster.nodes()),
      diagnosis_(world.cluster, eligibility_),
      cells_(1),
      shared_cells_(world.compiled->plans().size()),
      waiting_jobs_(world) {
  const std::vector<WaitingTimes> blank(world.scenario().workloads.size() + 1);
  accounts_ = {blank, blank, blank};
}

void WaitingTimeTracker::track(Job& job) {
  WaitRecord& record = job.wait_record;
  const WaitStep step = step_of(job);
  if (WaitingJobs::covers(step) || WaitingJobs::covers(record.step)) waiting_jobs_.touch(job);
  const bool counts_pods = is_below_size(step) || (has_autoscaler_ && awaits_scheduler(step));
  const int lacking = counts_pods || record.has_own_reason ? pods_lacking(job.attempt) : 0;
  if (record.refusal && (record.step == WaitStep::kAdmission ? step != WaitStep::kAdmission
                                                             : pods_without_node(job.attempt) == 0))
    record.refusal = {};
  if (step == record.step && lacking == record.lacking) return;
  const bool is_new_step = std::exchange(record.step, step) != step;
  // A reason of the job's own lasts until its pods change.
  record.has_own_reason = false;
  move(job, step == WaitStep::kNone ? 0 : shared_cell(*job.plan, step), lacking);
  // A scheduler does not refuse a pod again merely because its job has moved on.
  if (is_new_step && record.refusal && awaits_scheduler(step) && !cells_[record.cell].refusal)
    give_reason(job, record.refusal);
}

void WaitingTimeTracker::refuse(Job& job, Refusal why) {
  job.wait_record.refusal = concerns_one_job(why.reason) ? Refusal{} : why;
  if (awaits_scheduler(job.wait_record.step)) give_reason(job, why);
}

void WaitingTimeTracker::give_reason(Job& job, Refusal why) {
  WaitRecord& record = job.wait_record;
  if (WaitingJobs::covers(record.step)) waiting_jobs_.touch(job);
  if (concerns_one_job(why.reason)) {
    std::uint32_t& own = cells_by_reason_[{job.plan->index, record.step, why}];
    if (own == 0) own = add_cell(*job.plan, record.step);
    move(job, own, pods_lacking(job.attempt));
    record.has_own_reason = true;
  } else if (std::exchange(record.has_own_reason, false)) {
    move(job, shared_cell(*job.plan, record.step), record.lacking);
  }
  const bool may_be_fragmented = is_below_size(record.step) && why.reason == Reason::kInsufficient;
  const bool is_watched = has_autoscaler_ && new_nodes_could_end(why.reason);
  const ClassId cls = may_be_fragmented || is_watched ? class_of_pending_pod(job) : kNo<ClassId>;
  if (may_be_fragmented && cls != kNo<ClassId> && diagnosis_.is_fragmented(cls, record.lacking))
    why.reason = Reason::kFragmented;

  Cell& cell = cells_[record.cell];
  // The job's pods may have been bound since, in the same cycle.
  if (is_watched && cls == kNo<ClassId> && cell.refusal && job.attempt.held.all() > 0) return;
  const ClassId watched_class = is_watched ? cls : kNo<ClassId>;
  if (cell.refusal == why && cell.cls == watched_class) return;
  cell.refusal = why;
  cell.cls = watched_class;
  if (cell.cls == kNo<ClassId>) {
    change_cause(cell, why);
  } else {
    watched_.insert(record.cell);
    request_review(record.cell);
    publish_obstacle(cell);
  }
}

void WaitingTimeTracker::request_review(std::uint32_t index) {
  if (!std::exchange(cells_[index].awaits_review, true)) to_review_.push_back(index);
}

// The newest pods are the likeliest to be pending.
ClassId WaitingTimeTracker::class_of_pending_pod(const Job& job) const {
  const Cluster& cluster = world_->cluster;
  const auto newest_among = [&](const auto& pods, bool is_placeholder) {
    for (const PodId id : pods | std::views::reverse) {
      const Pod& pod = cluster[id];
      if (pod.phase == PodPhase::kPending && job.role_of(pod).is_placeholder == is_placeholder)
        return pod.cls;
    }
    return kNo<ClassId>;
  };
  // A job's own pods wait until its placeholders have nodes.
  if (job.in_cluster.placeholders() > job.in_cluster.bound_placeholders())
    return newest_among(cluster[cluster.placing_group(job.attempt.group)].pods, true);
  return newest_among(job.attempt.pods, false);
}

void WaitingTimeTracker::review(Autoscaler& autoscaler) {
  if (watched_.empty()) return;
  if (autoscaler.refresh_outlooks()) {
    for (const std::uint32_t index : watched_) request_review(index);
  }
  for (const std::uint32_t index : to_review_) {
    Cell& cell = cells_[index];
    cell.awaits_review = false;
    if (cell.cls == kNo<ClassId>) {
      watched_.erase(index);
    } else {
      apply_outlook(cell, autoscaler.outlook_for(cell.cls));
    }
  }
  to_review_.clear();
}

void WaitingTimeTracker::apply_outlook(Cell& cell, const GrowthOutlook& outlook) {
  accrue(cell);
  // The autoscaler has answered the refusal, so the time that it took was a wait for its nodes.
  if (cell.pods_coming == 0 && outlook.pods_coming > 0 &&
      world_->now - cell.caused_at < cell.patience)
    cell.cause = kComing;
  const Refusal cause = outlook.cause_of(cell.refusal, cell.pods);
  if (cause != cell.cause) change_cause(cell, cause);
  cell.pods_coming = outlook.pods_coming;
  cell.patience = cause == cell.refusal || cell.follows_new_nodes ? outlook.reaction_time : 0;
}

std::uint32_t WaitingTimeTracker::add_cell(const JobPlan& plan, WaitStep step) {
  cells_.push_back({.plan = &plan, .step = step});
  publish_obstacle(cells_.back());
  return static_cast<std::uint32_t>(cells_.size() - 1);
}

std::uint32_t WaitingTimeTracker::shared_cell(const JobPlan& plan, WaitStep step) {
  std::uint32_t& cell = shared_cells_[plan.index][static_cast<std::size_t>(step)];
  if (cell == 0) cell = add_cell(plan, step);
  return cell;
}

void WaitingTimeTracker::move(Job& job, std::uint32_t cell, int lacking) {
  WaitRecord& record = job.wait_record;
  count(job, -1);
  const std::uint32_t left = std::exchange(record.cell, cell);
  record.lacking = lacking;
  count(job, 1);
  Cell& old = cells_[left];
  if (left == 0 || old.jobs > 0 || !old.refusal) return;
  old.refusal = {};
  change_cause(old, {});
  old.cls = kNo<ClassId>;
  old.follows_new_nodes = false;
}

void WaitingTimeTracker::count(const Job& job, int sign) {
  const WaitRecord& record = job.wait_record;
  if (record.cell == 0) return;
  Cell& cell = cells_[record.cell];
  accrue(cell);
  const std::int64_t pods = std::int64_t{sign} * record.lacking;
  if (cell.cls != kNo<ClassId>) request_review(record.cell);
  cell.jobs += sign;
  cell.pods += pods;
  cell.measured_jobs += job.measured ? sign : 0;
  cell.measured_pods += job.measured ? pods : 0;
}

void WaitingTimeTracker::accrue(Cell& cell) const {
  if (cell.since == world_->now) return;
  const auto elapsed = static_cast<double>(world_->now - std::exchange(cell.since, world_->now));
  const double job_time = elapsed * cell.measured_jobs;
  const double pod_time = elapsed * static_cast<double>(cell.measured_pods);
  // The booting nodes serve whole jobs, as far as they go.
  const std::int64_t served =
      cell.pods_coming > 0 && cell.pods > 0
          ? std::min<std::int64_t>(cell.jobs, cell.pods_coming * cell.jobs / cell.pods)
          : 0;
  const double share = served == 0 ? 0 : static_cast<double>(served) / cell.jobs;
  cell.job_time += job_time * (1 - share);
  cell.pod_time += pod_time * (1 - share);
  if (served == 0) return;
  cell.job_time_coming += job_time * share;
  cell.pod_time_coming += pod_time * share;
}

void WaitingTimeTracker::change_cause(Cell& cell, Refusal cause) {
  accrue(cell);
  const auto charge = [&](Refusal why, double job_time, double pod_time) {
    const std::size_t workload = cell.plan->workload_index;
    if (job_time == 0) return;
    (is_below_size(cell.step) ? accounts_.below_size : accounts_.waiting)[workload][why] +=
        job_time;
    if (is_below_size(cell.step)) accounts_.pods_lacking[workload][why] += pod_time;
  };
  // Pods take a moment to be tried again once their nodes are ready.
  const bool was_settling = cell.follows_new_nodes && world_->now - cell.caused_at < cell.patience;
  charge(was_settling ? kComing : cause_or_default(cell), std::exchange(cell.job_time, 0),
         std::exchange(cell.pod_time, 0));
  charge(kComing, std::exchange(cell.job_time_coming, 0), std::exchange(cell.pod_time_coming, 0));
  cell.follows_new_nodes = was_settling || cell.cause == kComing;
  cell.cause = cause;
  cell.caused_at = world_->now;
  cell.patience = 0;
  cell.pods_coming = 0;
  publish_obstacle(cell);
}

void WaitingTimeTracker::publish_obstacle(const Cell& cell) {
  const Reason cause = cause_or_default(cell).reason;
  waiting_jobs_.set_obstacle(static_cast<std::uint32_t>(&cell - cells_.data()),
                             obstacle_of(cell.refusal ? cell.refusal.reason : cause, cause));
}

Refusal WaitingTimeTracker::cause_or_default(const Cell& cell) {
  if (cell.cause) return cell.cause;
  switch (cell.step) {
    case WaitStep::kHeld:
      return {Reason::kConcurrency};
    case WaitStep::kQuota:
    case WaitStep::kShortOfQuota:
      return {Reason::kQuota};
    case WaitStep::kStartup:
      return {Reason::kStartup};
    case WaitStep::kRetry:
      return {Reason::kRetry};
    default:
      break;
  }
  // An admitted job waits for its gang scheduler.
  const JobPlan& plan = *cell.plan;
  if (cell.step != WaitStep::kAdmission && plan.has_admitter() && plan.gang != kNo<GroupSpecId>)
    return {Reason::kCycle};
  return {plan.default_wait_reason};
}

Refusal WaitingTimeTracker::reason_of(const Job& job) const {
  if (job.state() >= JobState::kRunning) return {};
  const Cell& cell = cells_[job.wait_record.cell];
  // The refusals of the present instant have yet to be reviewed.
  return cell.cause || !cell.refusal ? cause_or_default(cell) : cell.refusal;
}

WaitingAccounts WaitingTimeTracker::close() {
  for (Cell& cell : cells_ | std::views::drop(1)) change_cause(cell, {});
  return std::move(accounts_);
}

}  // namespace muster
