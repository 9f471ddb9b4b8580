#include "sim/metrics/bill.hpp"

#include <algorithm>
#include <numeric>

namespace muster {
namespace {

double share_of(const PoolPlan& node, const PodClass& pod) {
  double share = 0;
  for (const auto& [resource, amount] : pod.needs) {
    const std::int64_t whole = std::max(amount, node.allocatable[resource]);
    share = std::max(share, static_cast<double>(amount) / static_cast<double>(whole));
  }
  return share;
}

// The share of the time from `from` to `to` that lies in the span. For an instant it is 0 or 1.
double share_within(const CostWindow& span, Millis from, Millis to) {
  if (from == to) return span.from <= from && from < span.to ? 1 : 0;
  return static_cast<double>(span.overlap(from, to)) / static_cast<double>(to - from);
}

}  // namespace

Bill::Bill(const CompiledScenario& compiled, Millis horizon)
    : compiled_(&compiled),
      horizon_(horizon),
      deferred_(compiled.scenario().workloads.size() + 1),
      node_counts_(compiled.pools().size()),
      ledger_(compiled) {
  const CostWindow window = CostWindow::of(compiled, horizon);
  const std::size_t pools = compiled.pool_names().size();
  const std::array<CostWindow, kPeriods> spans = {{{0, window.from}, window, {window.to, kNever}}};
  std::ranges::transform(spans, periods_.begin(), [&](const CostWindow& span) {
    return Period{
        span, std::vector<PoolAccount>(pools),
        std::vector(deferred_.size(), WorkloadAccount{.by_pool = std::vector<double>(pools)}),
        CommitmentUse(compiled)};
  });
  if (window.from == 0) period_ = kWindow;
}

void Bill::spread(const PoolPlan& plan, double PoolAccount::* sum, Millis from, Millis to,
                  double amount) {
  for (Period& period : periods_)
    period.pools[plan.name].*sum += amount * share_within(period.span, from, to);
}

void Bill::charge(const PoolPlan& plan, Millis from, Millis to, double amount) {
  spread(plan, &PoolAccount::total, from, to, amount);
  within_horizon_ += amount * share_within({0, horizon_}, from, to);
}

// Committed nodes are paid for even while they do not exist.
void Bill::count_nodes(const PoolPlan& plan, int change, Millis now) {
  auto& [nodes, since] = node_counts_[&plan - compiled_->pools().data()];
  if (const int unused = plan.pool->committed - nodes; unused > 0)
    charge(plan, since, now, unused * plan.price * to_hours(now - since));
  // Committed nodes have their own price, so only the others are on-demand usage.
  const int committed = plan.pool->committed;
  ledger_.count(plan, std::max(nodes + change, committed) - std::max(nodes, committed), now);
  nodes += change;
  since = now;
}

void Bill::launched(const Machine& node, Millis now) {
  if (node.slot >= nodes_.size()) nodes_.resize(node.slot + 1);
  nodes_[node.slot] = {.machine = node};
  count_nodes(*node.plan, 1, now);
}

void Bill::ready(const Machine& node, Millis now) {
  if (node.original) launched(node, now);
  nodes_[node.slot].ready = true;
  spread(*node.plan, &PoolAccount::booting, node.launched, now,
         node.plan->price * to_hours(now - node.launched));
}

// The initial nodes are older than the run, so minimum charges and early refunds do not apply to
// them.
void Bill::lost(const event::NodeLost& lost, Millis now) {
  const Machine& node = lost.node;
  const Millis age = now - node.launched;
  const bool reclaimed = lost.reclaimed && node.plan->spot;
  end_node(nodes_[node.slot], now,
           node.original ? age : billed_time(node.plan->pool->provider, age, reclaimed));
}

void Bill::end_node(NodeAccount& node, Millis now, Millis billed) {
  const PoolPlan& plan = *std::exchange(node.machine.plan, nullptr);
  const Millis launched = node.machine.launched;
  const double metered = plan.price * to_hours(now - launched);
  spread(plan, &PoolAccount::metered, launched, now, metered);
  if (!node.ready) spread(plan, &PoolAccount::booting, launched, now, metered);
  if (billed == 0) spread(plan, &PoolAccount::refunded, launched, now, metered);
  charge(plan, launched, now, plan.price * to_hours(billed));
  count_nodes(plan, -1, now);
}

void Bill::NodeAccount::read_meter(Millis now) {
  if (now == read_at) return;
  meter += machine.plan->price * to_hours(now - read_at) / std::max(1.0, shares);
  read_at = now;
}

void Bill::bound(const event::PodBound& bound, Millis now) {
  NodeAccount& node = nodes_[bound.node.slot];
  node.read_meter(now);
  if (node.pods++ == 0) node.meter = node.shares = 0;
  const double share = share_of(*bound.node.plan, compiled_->catalog()[bound.pod.cls]);
  node.shares += share;
  pods_.grown_to(bound.id) = {share, node.meter, bound.job.time_running(now)};
  ++jobs_.grown_to(bound.job.id).pods;
}

void Bill::charge_pod(const Job& job, const Pod& pod, PodId id, const Machine& machine,
                      Millis now) {
  PodAccount& charged = pods_[id];
  NodeAccount& node = nodes_[machine.slot];
  Period& period = periods_[period_];
  node.read_meter(now);
  const double cost = charged.share * (node.meter - std::exchange(charged.meter, node.meter));
  const auto stayed = static_cast<double>(now - std::max(period.span.from, pod.bound_at));
  const Millis job_ran = job.time_running(now);
  const auto ran = static_cast<double>(job_ran - std::exchange(charged.job_ran, job_ran));
  const double working = ran < stayed ? cost * ran / stayed : cost;
  WorkloadAccount& workload = period.workloads[job.plan->workload_index];
  workload.by_pool[machine.plan->name] += cost;
  workload.parts.held += cost - working;

  JobAccount& account = jobs_[job.id];
  account.working[period_] += working;
  account.worker_time += job.role_of(pod).role->kind == RoleKind::kWorker ? ran : 0;
}

void Bill::released(const event::PodReleased& released, Millis now) {
  const Job& job = released.job;
  charge_pod(job, released.pod, released.id, released.node, now);
  NodeAccount& node = nodes_[released.node.slot];
  node.shares -= pods_[released.id].share;
  --node.pods;
  JobAccount& account = jobs_[job.id];
  if (--account.pods == 0 && (account.ended || job.is_background())) settle(job);
}

void Bill::cross_window_boundary(const RunState& world, const WorkOf& work_of) {
  const Millis edge = next_window_boundary();
  for (const PodId id : world.cluster.pods().ids()) {
    const Pod& pod = world.cluster[id];
    if (pod.node != kNo<NodeId>)
      charge_pod(world.jobs[pod.owner.job], pod, id, world.machines[pod.node], edge);
  }
  if (++period_ != kAfterHorizon) return;
  for (const Job& job : world.jobs) {
    if (!job.live() || job.is_background()) continue;
    JobAccount& account = jobs_.grown_to(job.id);
    account.kept_at_horizon = work_of(job.id, edge).kept;
    account.ran_at_horizon = job.time_running(edge);
  }
}

void Bill::ended(const event::JobEnded& ended) {
  JobAccount& account = jobs_.grown_to(ended.job.id);
  account.ended = true;
  account.work = ended.work;
  if (account.pods == 0) settle(ended.job);
}

// Splits a job's cost into useful, lost and held. Time spent writing or restoring a checkpoint
// counts as held, even if a loss later undoes the checkpoint.
void Bill::settle(const Job& job) {
  const JobAccount account = std::exchange(jobs_[job.id], {});
  const int workers = job.plan->job_template->completions ? 1 : job.plan->job_template->full_size();
  const auto share = [&](double time) {
    return std::min(1.0, time / std::max(1.0, account.worker_time));
  };
  const CheckpointTime& checkpoints = account.work.checkpoints;
  PodCosts shares{.held = share(checkpoints.written + checkpoints.restored)};
  if (job.is_background()) {
    shares.useful = 1;
  } else if (job.result != JobResult::kFailed && job.result != JobResult::kTimedOut) {
    shares.useful =
        std::min(1 - shares.held, 1 - share(static_cast<double>(job.work_lost) * workers +
                                            checkpoints.kept + checkpoints.restored));
  }
  shares.lost = 1 - shares.held - shares.useful;
  for (std::size_t period = 0; period <= period_; ++period)
    periods_[period].workloads[job.plan->workload_index].parts.add(shares, account.working[period]);
  if (period_ == kAfterHorizon && !job.is_background())
    deferred_[job.plan->workload_index] += deferred_cost(job, account);
}

// Of what a job costs after the horizon, the part for work that was due before it.
double Bill::deferred_cost(const Job& job, const JobAccount& account) const {
  const double due =
      std::min(account.work.needed, static_cast<double>(horizon_ - job.earliest_start));
  const double overdue = due - account.kept_at_horizon;
  // Less than a millisecond is rounding.
  if (overdue < 1 || job.clock.past_running_time() == 0) return 0;
  // The run may have ended before the job caught up, so the overdue work is priced at the job's
  // mean rate so far.
  if (job.result == JobResult::kUnfinished) {
    return overdue * std::reduce(account.working.begin(), account.working.end()) /
           static_cast<double>(job.clock.past_running_time());
  }
  const double done_later =
      job.result == JobResult::kSucceeded
          ? account.work.needed - account.kept_at_horizon
          : static_cast<double>(job.clock.past_running_time() - account.ran_at_horizon);
  return account.working[kAfterHorizon] * overdue / std::max(overdue, done_later);
}

void Bill::close(Millis end) {
  for (NodeAccount& node : nodes_) {
    if (node.machine.plan != nullptr) end_node(node, end, end - node.machine.launched);
  }
  for (const PoolPlan& plan : compiled_->pools()) count_nodes(plan, 0, end);
  apply_commitments(end);
  waive_deferred_work_on_spare_nodes();
}

void Bill::apply_commitments(Millis end) {
  for (Period& period : periods_) {
    const Millis to = std::min(period.span.to, end);
    period.commitments = ledger_.settle(period.span.from, to);
    for (std::size_t pool = 0; pool < period.pools.size(); ++pool) {
      period.pools[pool].refunded += period.commitments.discounts[pool];
      period.pools[pool].total +=
          period.commitments.unused[pool] - period.commitments.discounts[pool];
    }
    within_horizon_ += to <= horizon_ ? period.commitments.net_cost()
                                      : ledger_.settle(period.span.from, horizon_).net_cost();
  }
}

// A fixed pool that keeps up does its deferred work on nodes that are paid for anyway, so that work
// is not charged. For example, a nightly batch runs past every midnight at no extra cost.
void Bill::waive_deferred_work_on_spare_nodes() {
  const std::vector<WorkloadAccount>& later = periods_[kAfterHorizon].workloads;
  const Period& window = periods_[kWindow];
  std::vector<bool> is_fixed(window.pools.size(), true);
  for (const PoolPlan& plan : compiled_->pools()) {
    if (compiled_->scenario().autoscaling.scales(*plan.pool)) is_fixed[plan.name] = false;
  }
  // For each workload, the share of its spending after the horizon that is for deferred work.
  std::vector<double> rates(deferred_.size());
  for (std::size_t workload = 0; workload < rates.size(); ++workload) {
    const double spent =
        std::reduce(later[workload].by_pool.begin(), later[workload].by_pool.end());
    rates[workload] = spent > 0 ? deferred_[workload] / spent : 0;
  }
  for (std::size_t pool = 0; pool < is_fixed.size(); ++pool) {
    const PoolAccount& account = window.pools[pool];
    double idle = account.metered - account.booting;
    double deferred = 0;
    for (std::size_t workload = 0; workload < rates.size(); ++workload) {
      idle -= window.workloads[workload].by_pool[pool];
      deferred += rates[workload] * later[workload].by_pool[pool];
    }
    if (!is_fixed[pool] || deferred > std::min(idle, kLargeBacklog * account.metered)) continue;
    for (std::size_t workload = 0; workload < rates.size(); ++workload) {
      deferred_[workload] =
          std::max(0.0, deferred_[workload] - rates[workload] * later[workload].by_pool[pool]);
    }
  }
}

void Bill::PodCosts::add(const PodCosts& more, double scale) {
  useful += more.useful * scale;
  lost += more.lost * scale;
  held += more.held * scale;
}

}  // namespace muster
