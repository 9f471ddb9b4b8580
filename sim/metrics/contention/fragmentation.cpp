#include "sim/metrics/contention/fragmentation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/maps.hpp"
#include "sim/metrics/node_statistics.hpp"

namespace muster {
namespace {

constexpr std::size_t slot_of(WaitObstacle obstacle) { return static_cast<std::size_t>(obstacle); }

// The classes that the pods could have.
std::span<const ClassId> classes_of(const Lack::Pods& pods, const JobPlan& plan,
                                    const Catalog& catalog) {
  const AdmissionSpec* admission = nullptr;
  if (plan.has_admitter()) {
    if (const auto& own = catalog[plan.group].admission) admission = &*own;
  }
  if (admission == nullptr || pods.role >= admission->roles.size() ||
      admission->roles[pods.role].classes.empty())
    return {&plan.roles[pods.role].cls, 1};
  const std::span<const ClassId> all = admission->roles[pods.role].classes;
  return pods.choice < all.size() ? all.subspan(pods.choice, 1) : all;
}

void add_split(Metrics& metrics, const FragmentationTotals::Waited& waited, double total) {
  const double other = std::max(0.0, total - waited.full - waited.scattered - waited.quota);
  for (const auto& [name, time] : {std::pair("full", waited.full),
                                   {"scattered", waited.scattered},
                                   {"quota", waited.quota},
                                   {"other", other}})
    metrics.push_back({{"waited", name}, MetricUnit::kSeconds, time / kSecond});
}

}  // namespace

FragmentationTotals::FragmentationTotals(const CompiledScenario& compiled)
    : waited(compiled.scenario().workloads.size() + 1),
      stranded(Eigen::ArrayXd::Zero(compiled.resources().size())),
      stranded_cost(stranded) {}

void FragmentationTotals::report(Outcome& outcome, const CompiledScenario& compiled) const {
  Waited all;
  double all_time = 0;
  for (std::size_t workload = 0; workload < outcome.workloads.size(); ++workload) {
    double time = 0;
    if (workload < outcome.waiting.size()) {
      for (const auto& [why, each] : outcome.waiting[workload]) time += each;
    }
    const Waited& own = waited[workload];
    add_split(outcome.workloads[workload], own, std::round(time));
    all = {all.full + own.full, all.scattered + own.scattered, all.quota + own.quota};
    all_time += std::round(time);
  }
  add_split(outcome.metrics, all, all_time);
  for (ResourceId resource = 0; resource < stranded.size(); ++resource) {
    if (resource == kPods) continue;
    const std::string& name = compiled.resources().name(resource);
    outcome.metrics.push_back(
        {.path = {"strandedHours", name}, .value = in_resource_hours(stranded, resource)});
    outcome.metrics.push_back({.path = {"strandedCost", name}, .value = stranded_cost[resource]});
  }
}

Fragmentation::Fragmentation(const RunState& world, const WaitingJobs& jobs)
    : world_(&world),
      jobs_(&jobs),
      room_(world),
      totals_(*world.compiled),
      stranded_(totals_.stranded),
      stranded_price_(totals_.stranded) {}

void Fragmentation::update(std::span<const WaitingJobs::Change> changes) {
  const Millis elapsed = world_->now - std::exchange(updated_at_, world_->now);
  if (changes.empty() && listed_.empty()) return;
  if (is_stranded_) {
    totals_.stranded += stranded_ * static_cast<double>(elapsed);
    totals_.stranded_cost += stranded_price_ * to_hours(elapsed);
  }
  if (!room_.catch_up() && changes.empty()) return;
  for (const WaitingJobs::Change& change : changes) apply(change);
  read_gauges();
  std::erase_if(due_, [&](DemandId id) {
    demands_[id].is_due = judge(demands_[id]);
    return !demands_[id].is_due;
  });
  read_stranded_room();
}

void Fragmentation::apply(const WaitingJobs::Change& change) {
  const Lack& lack = (*jobs_)[change.lack];
  if (lack.pods.empty() || change.obstacle == WaitObstacle::kUnfit ||
      lack.plan->workload->is_background())
    return;
  Waiters& waiters = waiters_.grown_to(change.lack);
  if (waiters.demand == kNo<DemandId>) waiters.demand = demand_of(lack);
  Demand& demand = demands_[waiters.demand];
  demand.clocks[demand.supply] += world_->now - std::exchange(demand.since, world_->now);
  charge(waiters, demand, lack.plan->workload_index);
  waiters.jobs[slot_of(change.obstacle)] += change.measured_jobs;
  demand.jobs[slot_of(change.obstacle)] += change.jobs;
  set_active(waiters.demand, std::ranges::any_of(demand.jobs, std::identity()));
  request_judgement(waiters.demand);
}

void Fragmentation::charge(Waiters& waiters, const Demand& demand, std::size_t workload) {
  const auto time = [&](Supply supply) {
    return static_cast<double>(demand.clocks[supply] - waiters.charged[supply]);
  };
  const auto jobs = [&](WaitObstacle obstacle) { return waiters.jobs[slot_of(obstacle)]; };
  using enum WaitObstacle;
  const int trusted = jobs(kTopology) + (demand.is_countable ? 0 : jobs(kRoom));
  const int placeable = jobs(kTopology) + jobs(kRoom) + jobs(kTurn);
  const int limited = jobs(kQueueLimit) + jobs(kResourceQuota);
  FragmentationTotals::Waited& waited = totals_.waited[workload];
  waited.full += time(kTooLittle) * (placeable + limited + jobs(kCycle));
  waited.scattered += time(kInPieces) * placeable + time(kFits) * trusted;
  waited.quota += (time(kInPieces) + time(kFits)) * limited;
  waiters.charged = demand.clocks;
}

Fragmentation::DemandId Fragmentation::demand_of(const Lack& lack) {
  Parts parts;
  for (const Lack::Pods& pods : lack.pods) {
    std::set<FreeRoom::ShapeId> shapes;
    for (const ClassId cls : classes_of(pods, *lack.plan, world_->compiled->catalog()))
      shapes.insert(room_.shape_of(cls));
    parts[{shapes.begin(), shapes.end()}] += pods.count;
  }
  const auto [known, is_new] = demand_ids_.try_emplace(std::move(parts));
  if (is_new) known->second = demands_.add(describe(known->first));
  return known->second;
}

// The pods that may use the same nodes must fit in the free total of those. So must all the pods
// that ask for a resource, on all their nodes.
Fragmentation::Demand Fragmentation::describe(const Parts& parts) {
  std::map<std::pair<Filters, ResourceId>, Int128> needs;
  std::map<ResourceId, std::pair<std::set<FilterId>, Int128>> wholes;
  bool has_shares = false;
  for (const auto& [shapes, count] : parts) {
    std::set<FilterId> filters;
    for (const FreeRoom::ShapeId shape : shapes) filters.insert(room_[shape].filter);
    const PodClass& cls = *room_[shapes.front()].cls;
    has_shares |= cls.gpu_share > 0;
    for (const auto& [resource, amount] : cls.needs) {
      needs[{{filters.begin(), filters.end()}, resource}] += Int128{amount} * count;
      wholes[resource].first.insert(filters.begin(), filters.end());
      wholes[resource].second += Int128{amount} * count;
    }
  }
  for (const auto& [resource, whole] : wholes)
    needs[{{whole.first.begin(), whole.first.end()}, resource}] = whole.second;

  Demand demand{.parts = &parts, .is_countable = parts.size() == 1 && !has_shares};
  for (const auto& [key, amount] : needs) {
    const auto [gauge, is_new] = gauge_ids_.try_emplace(key);
    if (is_new) gauge->second = gauges_.add({key.first, key.second});
    const Int128 most = std::numeric_limits<std::int64_t>::max();
    demand.needs.emplace_back(gauge->second, static_cast<std::int64_t>(std::min(amount, most)));
  }
  return demand;
}

// A demand leaves its marks behind, as it is often soon back.
void Fragmentation::set_active(DemandId id, bool is_active) {
  Demand& demand = demands_[id];
  if (std::exchange(demand.is_active, is_active) == is_active) return;
  const bool lacks_marks = is_active && !std::exchange(demand.has_marks, true);
  for (const auto& [gauge_id, amount] : demand.needs) {
    Gauge& gauge = gauges_[gauge_id];
    gauge.demands += is_active ? 1 : -1;
    if (lacks_marks) gauge.marks.emplace(amount, id);
    if (!std::exchange(gauge.is_listed, true)) listed_.push_back(gauge_id);
  }
}

void Fragmentation::request_judgement(DemandId id) {
  if (!std::exchange(demands_[id].is_due, true)) due_.push_back(id);
}

void Fragmentation::read_gauges() {
  std::erase_if(listed_, [&](GaugeId id) {
    gauges_[id].is_listed = gauges_[id].demands > 0;
    return !gauges_[id].is_listed;
  });
  for (const GaugeId id : listed_) {
    Gauge& gauge = gauges_[id];
    const std::int64_t before =
        std::exchange(gauge.free, room_.free(gauge.filters, gauge.resource));
    if (before == gauge.free) continue;
    auto mark = gauge.marks.upper_bound({std::min(before, gauge.free), kNo<DemandId>});
    while (mark != gauge.marks.end() && mark->first <= std::max(before, gauge.free)) {
      if (Demand& demand = demands_[mark->second]; demand.is_active) {
        request_judgement((mark++)->second);
      } else {
        demand.has_marks = false;
        mark = gauge.marks.erase(mark);
      }
    }
  }
}

bool Fragmentation::judge(Demand& demand) {
  demand.clocks[demand.supply] += world_->now - std::exchange(demand.since, world_->now);
  const auto has = [&](WaitObstacle obstacle) { return demand.jobs[slot_of(obstacle)] > 0; };
  const bool is_enough =
      demand.is_active && std::ranges::all_of(demand.needs, [&](const auto& need) {
        return need.second <= gauges_[need.first].free;
      });
  const bool is_counted =
      is_enough && (has(WaitObstacle::kTurn) || (has(WaitObstacle::kRoom) && demand.is_countable));
  demand.supply = !is_enough ? kTooLittle : is_counted && !has_room(demand) ? kInPieces : kFits;
  const bool is_refused =
      has(WaitObstacle::kTopology) || (has(WaitObstacle::kRoom) && !demand.is_countable);
  set_strands(demand, demand.supply == kInPieces || (is_enough && is_refused));
  return is_counted;
}

bool Fragmentation::has_room(const Demand& demand) {
  return std::ranges::all_of(*demand.parts, [&](const auto& part) {
    return std::ranges::any_of(
        part.first, [&](FreeRoom::ShapeId shape) { return room_.room_for(shape) >= part.second; });
  });
}

void Fragmentation::set_strands(Demand& demand, bool strands) {
  if (std::exchange(demand.strands, strands) == strands) return;
  for (const auto& [gauge, amount] : demand.needs) {
    stranding_[gauge] += strands ? 1 : -1;
    if (stranding_[gauge] == 0) stranding_.erase(gauge);
  }
}

// Room that several jobs wait for counts once.
void Fragmentation::read_stranded_room() {
  is_stranded_ = !stranding_.empty();
  for (ResourceId resource = 0; is_stranded_ && resource < stranded_.size(); ++resource) {
    if (resource == kPods) continue;
    stranded_filters_.clear();
    for (const auto& [id, demands] : stranding_) {
      if (gauges_[id].resource == resource) append_to(stranded_filters_, gauges_[id].filters);
    }
    stranded_[resource] = stranded_price_[resource] = 0;
    if (stranded_filters_.empty()) continue;
    stranded_[resource] = static_cast<double>(room_.free(stranded_filters_, resource));
    stranded_price_[resource] = room_.price(stranded_filters_, resource);
  }
}

}  // namespace muster
