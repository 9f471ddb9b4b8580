#include "scheduler/volcano/session/queues.hpp"

#include <algorithm>
#include <tuple>
#include "scheduler/volcano/details.hpp"

namespace muster::volcano {
namespace {

bool queue_plugin_votes(const VolcanoConfig& config, Vote vote) {
  return config.votes(Plugin::kProportion, vote) || config.votes(Plugin::kCapacity, vote);
}

// The first tier in which a plugin would permit is the last that is asked.
std::vector<Reason> gates_met(const VolcanoConfig& config, bool overdue) {
  std::vector<Reason> gates;
  for (const auto& tier : config.voters(Vote::kJobEnqueued)) {
    const auto has = [&](Plugin plugin) { return std::ranges::find(tier, plugin) != tier.end(); };
    if (has(Plugin::kProportion) || has(Plugin::kCapacity)) gates.push_back(Reason::kQueueGate);
    if (has(Plugin::kOvercommit)) gates.push_back(Reason::kClusterGate);
    if (!gates.empty() || (overdue && has(Plugin::kSla))) break;
  }
  return gates;
}

}  // namespace

Queues::Queues(const Cluster& cluster)
    : cluster_(&cluster),
      config_(&config_in(cluster.catalog().settings())),
      by_capacity_(config_->votes(Plugin::kCapacity)),
      orders_(queue_plugin_votes(*config_, Vote::kQueueOrder)),
      limits_(queue_plugin_votes(*config_, Vote::kAllocatable)),
      drops_overused_(config_->votes(Plugin::kProportion, Vote::kOverused)),
      checks_preemptive_(queue_plugin_votes(*config_, Vote::kPreemptive)),
      gates_{gates_met(*config_, false), gates_met(*config_, true)} {
  unit_.setConstant(cluster.catalog().resources().size(), 1000);
  unit_[kCpu] = unit_[kMemory] = unit_[kPods] = 1;
  guaranteed_.setZero(unit_.size());
  cluster_committed_ = guaranteed_;
  for (const Queue& queue : queues_in(cluster.catalog().settings())) add_queue(queue);
  if (config_->has_hierarchy) build_tree();
}

void Queues::add_queue(const Queue& queue) {
  State state{&queue, floats(queue.capability), floats(queue.deserved)};
  for (ResourceId resource = 0; resource < unit_.size(); ++resource) {
    // A capability of zero forbids an extended resource, but leaves CPU and memory unlimited.
    const bool limited =
        resource <= kMemory
            ? state.capability[resource] > 0
            : queue.capability.contains(cluster_->catalog().resources().name(resource));
    if (!limited) state.capability[resource] = kUnlimited;
  }
  state.attr = {.weight = queue.weight, .request = unit_, .guarantee = floats(queue.guarantee)};
  state.allocated = state.committed = unit_;
  guaranteed_ += state.attr.guarantee;
  state.path = {static_cast<QueueId>(states_.size())};
  states_.add(std::move(state));
}

Floats Queues::floats(const ResourceList& list) const {
  return cluster_->catalog().resources().dense(list).cast<double>() * unit_;
}

void Queues::open(const QueueCache& cache) {
  const NodeTable& nodes = cluster_->nodes();
  total_ = nodes.total_allocatable().cast<double>() * unit_;
  cluster_limit_ =
      total_ * config_->overcommit_factor - nodes.total_requested().cast<double>() * unit_;
  for (ResourceId resource = 0; resource < unit_.size(); ++resource) {
    cluster_committed_[resource] = static_cast<double>(cache.admitted(resource)) * unit_[resource];
  }
  active_.clear();
  attrs_.clear();
  for (const QueueId id : cache.queue_sums().ids()) {
    if (cache.queue_sums()[id].jobs == 0) continue;
    open_queue(states_[id], cache.queue_sums()[id]);
    active_.push_back(id);
    attrs_.push_back(&states_[id].attr);
  }
  if (!by_capacity_) divide_by_weight(total_, attrs_);
  if (config_->has_hierarchy) open_tree();
}

void Queues::open_queue(State& state, const QueueCache::QueueSums& queue_sums) {
  for (ResourceId resource = 0; resource < unit_.size(); ++resource) {
    const auto in_units = [&](Int128 sum) { return static_cast<double>(sum) * unit_[resource]; };
    const QueueCache::Sums& sums = queue_sums.resources[resource];
    state.allocated[resource] = in_units(sums.allocated);
    state.attr.request[resource] = in_units(sums.requested);
    state.committed[resource] = in_units(sums.allocated + sums.outstanding - sums.elastic);
  }
  if (config_->has_hierarchy) return;
  QueueAttr& attr = state.attr;
  attr.limit = ((total_ - guaranteed_).max(0) + attr.guarantee).min(state.capability);
  if (by_capacity_) attr.deserved = state.stated_share.min(attr.limit).max(attr.guarantee);
}

double Queues::share(QueueId queue) const {
  const State& state = states_[queue];
  const Floats& deserved = state.attr.deserved;
  // Under capacity, a queue that deserves nothing comes just after those that have their share.
  if (by_capacity_ && (deserved < kTolerance).all()) return std::nextafter(1.0, 2.0);
  return (deserved >= kTolerance).select(state.allocated / deserved, 0).maxCoeff();
}

bool Queues::precedes(QueueId first, QueueId second) const {
  const std::size_t depth = common_ancestors(first, second);
  const bool orders = orders_ && parent_with_jobs_ == nullptr;
  const auto order = [&](QueueId id) {
    const Queue& queue = *states_[id].queue;
    const QueueId branch = states_[id].path[depth];
    const double used = branch == id ? share(id) : states_[branch].share_at_open;
    return std::tuple(orders ? -std::int64_t{queue.priority} : 0, orders ? used : 0, queue.created,
                      std::string_view(queue.name));
  };
  return order(first) < order(second);
}

bool Queues::is_overused(QueueId queue) const {
  return drops_overused_ &&
         (states_[queue].attr.deserved - states_[queue].allocated < kTolerance).all();
}

std::optional<Queues::Sum> Queues::excess(Reason test, QueueId queue, ResourceId resource,
                                          double more) const {
  if (resource == kPods || more == 0) return std::nullopt;
  if (test == Reason::kQueueShare && !limits_) return std::nullopt;
  for (const QueueId id : states_[queue].path) {
    const State& state = states_[id];
    Sum sum{cluster_committed_[resource], cluster_limit_[resource]};
    if (test == Reason::kQueueGate) sum = {state.committed[resource], state.attr.limit[resource]};
    if (test == Reason::kQueueShare) {
      sum = {state.allocated[resource],
             (by_capacity_ ? state.attr.limit : state.attr.deserved)[resource]};
    }
    if (sum.taken + more * unit_[resource] > sum.limit)
      return Sum{sum.taken / unit_[resource], sum.limit / unit_[resource], state.queue};
  }
  return std::nullopt;
}

Refusal Queues::check_state(QueueId queue) const {
  if (!states_[queue].queue->open) return {Reason::kQueueClosed};
  return {parent_with_jobs_ != nullptr ? Reason::kQueueNotLeaf : Reason::kNone};
}

Refusal Queues::check_admission(const GroupSpec& group, bool overdue) const {
  if (!group.min_resources) return {};
  for (const Reason gate : gates(overdue)) {
    if (const Refusal why = gate == Reason::kQueueGate ? check_state(group.queue) : Refusal{})
      return why;
    for (ResourceId resource = 0; resource < unit_.size(); ++resource) {
      if (excess(gate, group.queue, resource,
                 static_cast<double>((*group.min_resources)[resource])))
        return {gate, resource};
    }
  }
  return {};
}

void Queues::admit(const GroupSpec& group) {
  if (!group.min_resources) return;
  for (const QueueId id : states_[group.queue].path)
    states_[id].committed += group.min_resources->cast<double>() * unit_;
  cluster_committed_ += group.min_resources->cast<double>() * unit_;
}

Refusal Queues::check_room(QueueId queue, const PodClass& cls, int pods) const {
  if (const Refusal why = limits_ ? check_state(queue) : Refusal{}) return why;
  for (const auto& [resource, amount] : cls.needs) {
    const auto sum =
        excess(Reason::kQueueShare, queue, resource, static_cast<double>(amount) * pods);
    if (!sum) continue;
    // A queue that may have the whole cluster is short of nodes, not of share.
    const bool whole = sum->limit * unit_[resource] >= total_[resource];
    return {whole ? Reason::kInsufficient : Reason::kQueueShare, resource};
  }
  return {};
}

Refusal Queues::cause_of(Refusal why, QueueId queue) const {
  // In a hierarchy every limit comes of a capability, but for a resource that no node has.
  if (config_->has_hierarchy) {
    if (why.reason == Reason::kQueueShare) return {Reason::kQueueCapability, why.resource};
    return {total_[why.resource] == 0 ? Reason::kClusterGate : why.reason, why.resource};
  }
  const State& state = states_[queue];
  const double capability = state.capability[why.resource];
  if (why.reason == Reason::kQueueGate) {
    const bool is_whole_cluster =
        capability > total_[why.resource] && state.attr.limit[why.resource] >= total_[why.resource];
    return {is_whole_cluster ? Reason::kClusterGate : why.reason, why.resource};
  }
  const double share = (by_capacity_ ? state.attr.limit : state.attr.deserved)[why.resource];
  return {capability - share < kTolerance ? Reason::kQueueCapability : why.reason, why.resource};
}

void Queues::charge(QueueId queue, const PodClass& cls, int sign) {
  for (const QueueId id : states_[queue].path) {
    for (const auto& [resource, amount] : cls.needs)
      states_[id].allocated[resource] += static_cast<double>(sign * amount) * unit_[resource];
  }
}

}  // namespace muster::volcano
