#include "scheduler/volcano/queues.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace muster::volcano {
namespace {

constexpr double kOvercommitFactor = 1.2;
constexpr double kUnlimited = std::numeric_limits<double>::max();

}  // namespace

Queues::Queues(const Cluster& cluster) : cluster_(&cluster) {
  const ResourceTable& resources = cluster.catalog().resources();
  unit_.setConstant(resources.size(), 1000);
  unit_[kCpu] = unit_[kMemory] = unit_[kPods] = 1;
  guaranteed_.setZero(resources.size());
  cluster_committed_ = guaranteed_;
  for (const Queue& queue : cluster.catalog().settings().queues) {
    State state{.queue = &queue, .capability = floats(queue.capability)};
    for (ResourceId resource = 0; resource < resources.size(); ++resource) {
      // A capability of zero forbids an extended resource, but leaves CPU and memory unlimited.
      const bool limited = resource <= kMemory
                               ? state.capability[resource] > 0
                               : queue.capability.contains(resources.name(resource));
      if (!limited) state.capability[resource] = kUnlimited;
    }
    state.claim = {.weight = queue.weight, .request = unit_, .guarantee = floats(queue.guarantee)};
    state.allocated = state.committed = unit_;
    guaranteed_ += state.claim.guarantee;
    states_.add(std::move(state));
  }
}

Floats Queues::floats(const ResourceList& list) const {
  return cluster_->catalog().resources().dense(list).cast<double>() * unit_;
}

void Queues::open(const Ledger& ledger) {
  const NodeTable& nodes = cluster_->nodes();
  total_ = nodes.total_allocatable().cast<double>() * unit_;
  cluster_limit_ = total_ * kOvercommitFactor - nodes.total_requested().cast<double>() * unit_;
  for (ResourceId resource = 0; resource < unit_.size(); ++resource) {
    cluster_committed_[resource] = static_cast<double>(ledger.admitted(resource)) * unit_[resource];
  }
  active_.clear();
  claims_.clear();
  for (const QueueId id : states_.ids()) {
    const Ledger::Account& account = ledger.accounts()[id];
    if (account.jobs == 0) continue;
    State& state = states_[id];
    for (ResourceId resource = 0; resource < unit_.size(); ++resource) {
      const auto in_units = [&](Int128 sum) { return static_cast<double>(sum) * unit_[resource]; };
      const Ledger::Sums& sums = account.resources[resource];
      state.allocated[resource] = in_units(sums.allocated);
      state.claim.request[resource] = in_units(sums.requested);
      state.committed[resource] = in_units(sums.allocated + sums.outstanding - sums.elastic);
    }
    state.claim.limit =
        ((total_ - guaranteed_).max(0) + state.claim.guarantee).min(state.capability);
    active_.push_back(id);
    claims_.push_back(&state.claim);
  }
  divide_by_weight(total_, claims_);
}

double Queues::share(QueueId queue) const {
  const State& state = states_[queue];
  const Floats& deserved = state.claim.deserved;
  return (deserved >= kTolerance).select(state.allocated / deserved, 0).maxCoeff();
}

bool Queues::precedes(QueueId first, QueueId second) const {
  return std::tuple(states_[second].queue->priority, share(first), first) <
         std::tuple(states_[first].queue->priority, share(second), second);
}

bool Queues::is_overused(QueueId queue) const {
  return (states_[queue].claim.deserved - states_[queue].allocated < kTolerance).all();
}

Refusal Queues::check_admission(const GroupSpec& group) const {
  if (!group.min_resources) return {};
  const State& state = states_[group.queue];
  if (!state.queue->open) return {Reason::kQueueClosed};
  const auto gate = [&](Reason reason, const Floats& committed, const Floats& limit) {
    for (ResourceId resource = 0; resource < unit_.size(); ++resource) {
      const double asked = static_cast<double>((*group.min_resources)[resource]) * unit_[resource];
      if (resource == kPods || asked == 0) continue;
      if (committed[resource] + asked > limit[resource]) return Refusal{reason, resource};
    }
    return Refusal{};
  };
  const Refusal by_queue = gate(Reason::kQueueGate, state.committed, state.claim.limit);
  return by_queue ? by_queue : gate(Reason::kClusterGate, cluster_committed_, cluster_limit_);
}

void Queues::admit(const GroupSpec& group) {
  if (!group.min_resources) return;
  states_[group.queue].committed += group.min_resources->cast<double>() * unit_;
  cluster_committed_ += group.min_resources->cast<double>() * unit_;
}

Refusal Queues::check_room(QueueId queue, const PodClass& cls) const {
  const State& state = states_[queue];
  if (!state.queue->open) return {Reason::kQueueClosed};
  for (const auto& [resource, amount] : cls.needs) {
    const double after = state.allocated[resource] + static_cast<double>(amount) * unit_[resource];
    if (resource == kPods || after <= state.claim.deserved[resource]) continue;
    // A queue that deserves the whole cluster is short of nodes, not of share.
    const bool whole = state.claim.deserved[resource] >= total_[resource];
    return {whole ? Reason::kInsufficient : Reason::kQueueShare, resource};
  }
  return {};
}

void Queues::charge(QueueId queue, const PodClass& cls, int sign) {
  Floats& allocated = states_[queue].allocated;
  for (const auto& [resource, amount] : cls.needs) {
    allocated[resource] += static_cast<double>(sign * amount) * unit_[resource];
  }
}

}  // namespace muster::volcano
