#include "sim/metrics/contention/fairness.hpp"

#include <algorithm>

#include "scheduler/core/registry.hpp"
#include "sim/metrics/node_statistics.hpp"

namespace muster {
namespace {

// The other waits have nothing to do with how queues share the cluster.
bool concerns_the_queue(WaitObstacle obstacle) {
  return obstacle != WaitObstacle::kResourceQuota && obstacle != WaitObstacle::kCycle &&
         obstacle != WaitObstacle::kUnfit;
}

bool is_in_gang(const JobPlan& plan, std::size_t role, const Catalog& catalog) {
  const auto& admission = catalog[plan.group].admission;
  return admission && role < admission->roles.size() ? admission->roles[role].joins_gang
                                                     : plan.roles[role].in_group;
}

}  // namespace

std::vector<std::string> fairness_queues(const CompiledScenario& compiled) {
  return Fairness(compiled).names();
}

Fairness::Fairness(const CompiledScenario& compiled)
    : compiled_(&compiled), allocatable_(Amounts::Zero(compiled.resources().size())) {
  std::map<SchedulerId, std::set<QueueId>> used;
  for (const JobPlan& plan : compiled.plans()) {
    for (const GroupSpecId group : {plan.group, plan.gang}) {
      if (group == kNo<GroupSpecId>) continue;
      const GroupSpec& spec = compiled.catalog()[group];
      if (spec.queue != kNo<QueueId>) used[spec.scheduler].insert(spec.queue);
    }
  }
  for (auto& [scheduler, queues] : used) add_ledger(scheduler, std::move(queues));
  std::map<std::string, int> namesakes;
  for (const Queue& queue : queues_) ++namesakes[queue.name];
  for (Queue& queue : queues_) {
    if (namesakes[queue.name] > 1)
      queue.name = std::string(traits_of(ledgers_[queue.ledger].scheduler).name) + "/" + queue.name;
  }
  if (!empty()) seats_.resize(compiled.plans().size());
}

void Fairness::add_ledger(SchedulerId scheduler, std::set<QueueId> used) {
  QueueQuotas quotas =
      scheduler_plugin(scheduler).queue_quotas(compiled_->catalog(), allocatable_, used);
  if (quotas.members.empty()) return;
  std::vector<std::optional<std::size_t>> listed(quotas.members.size());
  const Eigen::ArrayX4d none = Eigen::ArrayX4d::Zero(allocatable_.size(), 4);
  for (std::size_t member = 0; member < listed.size(); ++member) {
    if (quotas.members[member].name.empty()) continue;
    listed[member] = queues_.size();
    queues_.push_back({.name = quotas.members[member].name,
                       .ledger = ledgers_.size(),
                       .member = member,
                       .levels = {none},
                       .totals = none});
  }
  ledgers_.push_back({scheduler, std::move(used), Lending(std::move(quotas)), std::move(listed)});
}

std::vector<std::string> Fairness::names() const {
  std::vector<std::string> names;
  names.reserve(queues_.size());
  for (const Queue& queue : queues_) names.push_back(queue.name);
  return names;
}

void Fairness::follow(const RunState& world, const WaitingJobs& jobs) {
  world_ = &world;
  jobs_ = &jobs;
}

std::span<const QuotaCharges> Fairness::Seat::choices(std::uint32_t role,
                                                      std::uint32_t choice) const {
  const std::span<const QuotaCharges> all = charges[role];
  return choice < all.size() ? all.subspan(choice, 1) : all;
}

const std::vector<Fairness::Seat>& Fairness::seats_of(const JobPlan& plan) {
  std::optional<std::vector<Seat>>& known = seats_[plan.index];
  if (known) return *known;
  std::vector<Seat>& seats = known.emplace();
  for (const GroupSpecId group : plan.groups()) {
    const GroupSpec& spec = compiled_->catalog()[group];
    const auto ledger = std::ranges::find(ledgers_, spec.scheduler, &Ledger::scheduler);
    if (ledger != ledgers_.end() && spec.queue != kNo<QueueId>)
      seats.push_back(seat_in(ledger - ledgers_.begin(), plan, group));
  }
  return seats;
}

Fairness::Seat Fairness::seat_in(std::size_t ledger, const JobPlan& plan, GroupSpecId group) const {
  const Catalog& catalog = compiled_->catalog();
  const GroupSpec& spec = catalog[group];
  Seat seat{ledger, index_of(spec.queue)};
  for (std::size_t role = 0; role < plan.roles.size(); ++role) {
    std::vector<QuotaCharges>& choices = seat.charges.emplace_back(
        scheduler_plugin(spec.scheduler).quota_charges(catalog, spec, role));
    if (!choices.empty()) continue;
    QuotaCharges& requests = choices.emplace_back();
    if (!is_in_gang(plan, role, catalog)) continue;
    for (const auto& [resource, amount] : catalog[plan.roles[role].cls].needs)
      requests.push_back({resource, amount});
  }
  return seat;
}

void Fairness::observe(Millis /*now*/, const Event& event) {
  if (const auto* bound = std::get_if<event::PodBound>(&event)) {
    const std::uint32_t role = bound->pod.owner.role;
    holders_.grown_to(bound->id) = {bound->job.plan, role,
                                    choice_of(bound->job, role, world_->cluster)};
    charge(holders_[bound->id], 1);
  } else if (const auto* released = std::get_if<event::PodReleased>(&event)) {
    charge(holders_[released->id], -1);
  }
}

void Fairness::charge(const Holder& pod, int sign) {
  for (const Seat& seat : seats_of(*pod.plan))
    ledgers_[seat.ledger].lending.charge(seat.member, seat.choices(pod.role, pod.choice).front(),
                                         sign);
}

void Fairness::request_update(std::optional<std::size_t> queue) {
  if (queue && !std::exchange(queues_[*queue].is_due, true)) due_.push_back(*queue);
}

void Fairness::count(const WaitingJobs::Change& change) {
  const Lack& lack = (*jobs_)[change.lack];
  if (lack.pods.empty() || !concerns_the_queue(change.obstacle)) return;
  for (const Seat& seat : seats_of(*lack.plan)) {
    const Ledger& ledger = ledgers_[seat.ledger];
    const std::vector<QueueQuota>& members = ledger.lending.quotas().members;
    for (std::optional member = seat.member; member; member = members[*member].parent) {
      const std::optional<std::size_t> queue = ledger.listed[*member];
      if (!queue) continue;
      std::map<LackId, int>& waiting = queues_[*queue].waiting;
      waiting[change.lack] += change.jobs;
      if (waiting[change.lack] == 0) waiting.erase(change.lack);
      request_update(queue);
    }
  }
}

void Fairness::update(std::span<const WaitingJobs::Change> changes,
                      std::span<Observer* const> observers) {
  for (const WaitingJobs::Change& change : changes) count(change);
  const Amounts& allocatable = world_->cluster.nodes().total_allocatable();
  const bool is_resized = (allocatable != allocatable_).any();
  if (is_resized) allocatable_ = allocatable;
  for (Ledger& ledger : ledgers_) {
    if (is_resized && ledger.lending.quotas().follow_cluster) {
      ledger.lending.set_quotas(scheduler_plugin(ledger.scheduler)
                                    .queue_quotas(compiled_->catalog(), allocatable_, ledger.used));
    }
    for (const std::size_t member : ledger.lending.settle()) request_update(ledger.listed[member]);
  }
  for (const std::size_t index : due_) {
    Queue& queue = queues_[index];
    queue.is_due = false;
    accrue(queue, world_->now);
    read_levels(queue);
    for (Observer* observer : observers) observer->inspect_queue(world_->now, index, queue.levels);
  }
  due_.clear();
}

void Fairness::accrue(Queue& queue, Millis now) {
  const Millis elapsed = now - std::exchange(queue.since, now);
  queue.totals += queue.levels.amounts * static_cast<double>(elapsed);
  queue.waited += queue.levels.waits_under_quota ? elapsed : 0;
}

void Fairness::read_levels(Queue& queue) {
  const Lending::Member& member = ledgers_[queue.ledger].lending[queue.member];
  const auto over_flavors = [&](const QuotaFigures& figures) {
    return figures.reshaped(allocatable_.size(), Eigen::AutoSize).rowwise().sum();
  };
  queue.levels.amounts << over_flavors(member.quota), over_flavors(member.used),
      over_flavors(member.borrowed), over_flavors(member.lent);
  queue.levels.waits_under_quota = std::ranges::any_of(
      queue.waiting, [&](const auto& each) { return would_hold(queue, (*jobs_)[each.first]); });
}

// Each role takes the first flavors that have the quota. A job that asks for nothing of which the
// queue has a quota is not under it.
bool Fairness::would_hold(const Queue& queue, const Lack& lack) {
  const Lending& lending = ledgers_[queue.ledger].lending;
  const QuotaFigures& stated = lending.quotas().members[queue.member].quota;
  const Seat& seat = *std::ranges::find(seats_of(*lack.plan), queue.ledger, &Seat::ledger);
  unused_ = stated - lending[queue.member].used;
  bool has_quota = false;
  for (const Lack::Pods& pods : lack.pods) {
    const auto asked = [&](const QuotaCharge& charge) {
      return static_cast<double>(charge.amount) * pods.count;
    };
    const auto choices = seat.choices(pods.role, pods.choice);
    const auto first = std::ranges::find_if(choices, [&](const QuotaCharges& charges) {
      return std::ranges::all_of(charges, [&](const QuotaCharge& charge) {
        return stated[charge.figure] < 0 || asked(charge) <= unused_[charge.figure];
      });
    });
    if (first == choices.end()) return false;
    for (const QuotaCharge& charge : *first) {
      unused_[charge.figure] -= asked(charge);
      has_quota |= stated[charge.figure] >= 0;
    }
  }
  return has_quota;
}

void Fairness::report(Metrics& metrics, Millis end) {
  const ResourceTable& resources = compiled_->resources();
  for (Queue& queue : queues_) {
    accrue(queue, end);
    metrics.push_back({{"fairness", queue.name, "waitedUnderQuota"},
                       MetricUnit::kSeconds,
                       to_seconds(queue.waited)});
    for (int level = 0; level < std::ssize(QueueLevels::kNames); ++level) {
      const std::string name = std::string(QueueLevels::kNames.at(level)) + "Hours";
      for (ResourceId resource = 0; resource < resources.size(); ++resource) {
        metrics.push_back({.path = {"fairness", queue.name, name, resources.name(resource)},
                           .value = in_resource_hours(queue.totals.col(level), resource)});
      }
    }
  }
}

}  // namespace muster
