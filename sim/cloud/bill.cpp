#include "sim/cloud/bill.hpp"

#include <algorithm>

namespace muster {
namespace {

void add_costs(Metrics& metrics, std::initializer_list<std::pair<const char*, double>> costs) {
  for (const auto& [name, cost] : costs) metrics.push_back({.path = {"cost", name}, .value = cost});
}

double share_of(const PoolPlan& node, const PodClass& pod) {
  double share = 0;
  for (const auto& [resource, amount] : pod.needs) {
    const std::int64_t whole = std::max(amount, node.allocatable[resource]);
    share = std::max(share, static_cast<double>(amount) / static_cast<double>(whole));
  }
  return share;
}

}  // namespace

Bill::Bill(const Blueprint& blueprint, Millis horizon)
    : blueprint_(&blueprint),
      horizon_(horizon),
      pools_(blueprint.pool_names().size()),
      commitments_(blueprint.pools().size()),
      workloads_(blueprint.scenario().workloads.size() + 1,
                 {.by_pool = std::vector<double>(pools_.size())}) {}

void Bill::charge(const PoolPlan& plan, Millis from, Millis to, double amount) {
  PoolAccount& pool = pools_[plan.name];
  pool.total += amount;
  if (to <= horizon_) {
    pool.within_horizon += amount;
  } else if (from < horizon_) {
    pool.within_horizon += amount * to_hours(horizon_ - from) / to_hours(to - from);
  }
}

// Committed nodes that do not exist are paid for all the same.
void Bill::count_nodes(const PoolPlan& plan, int change, Millis now) {
  auto& [nodes, since] = commitments_[&plan - blueprint_->pools().data()];
  if (const int unused = plan.pool->committed - nodes; unused > 0)
    charge(plan, since, now, unused * plan.price * to_hours(now - since));
  nodes += change;
  since = now;
}

void Bill::launched(const Machine& node, Millis now) {
  if (node.seat >= nodes_.size()) nodes_.resize(node.seat + 1);
  nodes_[node.seat] = {.machine = node};
  count_nodes(*node.plan, 1, now);
}

void Bill::ready(const Machine& node, Millis now) {
  if (node.original) launched(node, now);
  nodes_[node.seat].ready = true;
  pools_[node.plan->name].booting += node.plan->price * to_hours(now - node.launched);
}

// The starting nodes are older than the run, so the rules for young nodes are not for them.
void Bill::lost(const event::NodeLost& lost, Millis now) {
  const Machine& node = lost.node;
  const Millis age = now - node.launched;
  const bool reclaimed = lost.interrupted && node.plan->spot;
  end_node(nodes_[node.seat], now,
           node.original ? age : billed_time(node.plan->pool->provider, age, reclaimed));
}

void Bill::end_node(NodeAccount& node, Millis now, Millis billed) {
  const PoolPlan& plan = *std::exchange(node.machine.plan, nullptr);
  PoolAccount& pool = pools_[plan.name];
  const double metered = plan.price * to_hours(now - node.machine.launched);
  pool.metered += metered;
  pool.booting += node.ready ? 0 : metered;
  pool.refunded += billed == 0 ? metered : 0;
  charge(plan, node.machine.launched, now, plan.price * to_hours(billed));
  count_nodes(plan, -1, now);
}

void Bill::NodeAccount::read_meter(Millis now) {
  if (now == read_at) return;
  meter += machine.plan->price * to_hours(now - read_at) / std::max(1.0, shares);
  read_at = now;
}

void Bill::bound(const event::PodBound& bound, Millis now) {
  NodeAccount& node = nodes_[bound.node.seat];
  node.read_meter(now);
  if (node.pods++ == 0) node.meter = node.shares = 0;
  const double share = share_of(*bound.node.plan, blueprint_->catalog()[bound.pod.cls]);
  node.shares += share;
  pods_.grown_to(bound.id) = {share, node.meter, bound.job.time_running(now)};
  ++jobs_.grown_to(bound.job.id).pods;
}

void Bill::released(const event::PodReleased& released, Millis now) {
  const Job& job = released.job;
  const PodAccount& pod = pods_[released.id];
  NodeAccount& node = nodes_[released.node.seat];
  node.read_meter(now);
  node.shares -= pod.share;
  --node.pods;

  const double cost = pod.share * (node.meter - pod.meter);
  const auto stayed = static_cast<double>(now - std::max<Millis>(0, released.pod.bound_at));
  const auto ran = static_cast<double>(job.time_running(now) - pod.job_ran);
  const double working = ran < stayed ? cost * ran / stayed : cost;
  WorkloadAccount& workload = workloads_[job.plan->workload_index];
  workload.by_pool[released.node.plan->name] += cost;
  workload.parts.held += cost - working;

  JobAccount& account = jobs_[job.id];
  account.working += working;
  account.worker_time += job.role_of(released.pod).role->duty == Duty::kWorks ? ran : 0;
  if (--account.pods == 0 && (account.ended || job.is_background())) settle(job);
}

void Bill::ended(const Job& job) {
  JobAccount& account = jobs_.grown_to(job.id);
  account.ended = true;
  if (account.pods == 0) settle(job);
}

void Bill::settle(const Job& job) {
  const JobAccount account = std::exchange(jobs_[job.id], {});
  const int workers = job.plan->form->pieces ? 1 : job.plan->workers;
  double lost = std::min(
      1.0, static_cast<double>(job.work_lost) * workers / std::max(1.0, account.worker_time));
  if (job.result == JobResult::kFailed || job.result == JobResult::kTimedOut) lost = 1;
  if (job.is_background()) lost = 0;
  Parts& parts = workloads_[job.plan->workload_index].parts;
  parts.lost += account.working * lost;
  parts.useful += account.working * (1 - lost);
}

void Bill::close(Millis end) {
  for (NodeAccount& node : nodes_) {
    if (node.machine.plan != nullptr) end_node(node, end, end - node.machine.launched);
  }
  for (const PoolPlan& plan : blueprint_->pools()) count_nodes(plan, 0, end);
}

// A pool's refunds are spread over all that it was used for.
Bill::Parts Bill::parts_of(const WorkloadAccount& workload) const {
  double metered = 0;
  double paid = 0;
  for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
    metered += workload.by_pool[pool];
    paid += workload.by_pool[pool] * pools_[pool].share_paid();
  }
  const double scale = metered > 0 ? paid / metered : 0;
  const auto& [useful, lost, held] = workload.parts;
  return {useful * scale, lost * scale, held * scale};
}

void Bill::report_workload(Metrics& metrics, std::size_t workload) const {
  const auto [useful, lost, held] = parts_of(workloads_[workload]);
  add_costs(metrics,
            {{"total", useful + lost + held}, {"useful", useful}, {"lost", lost}, {"held", held}});
}

void Bill::report(Metrics& metrics) const {
  Parts used;
  for (const WorkloadAccount& workload : workloads_) {
    const Parts parts = parts_of(workload);
    used = {used.useful + parts.useful, used.lost + parts.lost, used.held + parts.held};
  }
  PoolAccount all;
  for (const PoolAccount& pool : pools_) {
    all.total += pool.total;
    all.within_horizon += pool.within_horizon;
    all.booting += pool.booting * pool.share_paid();
  }
  add_costs(metrics, {{"total", all.total}, {"withinHorizon", all.within_horizon}});
  metrics.push_back({.path = {"cost", "perHour"}});
  if (horizon_ > 0) metrics.back().value = all.within_horizon / to_hours(horizon_);

  const double idle = all.total - used.useful - used.lost - used.held - all.booting;
  add_costs(metrics, {{"useful", used.useful},
                      {"lost", used.lost},
                      {"held", used.held},
                      {"booting", all.booting},
                      // Less than this is rounding.
                      {"idle", idle > all.total * 1e-12 ? idle : 0}});
  for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
    metrics.push_back(
        {.path = {"pools", blueprint_->pool_names()[pool], "cost"}, .value = pools_[pool].total});
  }
}

}  // namespace muster
