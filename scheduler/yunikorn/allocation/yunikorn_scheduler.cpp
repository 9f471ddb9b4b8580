#include "scheduler/yunikorn/allocation/yunikorn_scheduler.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/core/state/transaction.hpp"
#include "scheduler/yunikorn/preemption/guarantees.hpp"

namespace muster::yunikorn {
namespace {

// In a dry run the victims stay to the end of the instant, as they do on a real node.
bool must_stop(const Cycle& cycle) {
  return !cycle.job_evictions.empty() || (!cycle.evictions.empty() && !cycle.is_dry_run);
}

}  // namespace

YuniKornScheduler::YuniKornScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster), id_(id) {}

bool YuniKornScheduler::has_unread_changes() const {
  return !cluster_->inbox(id_).empty() ||
         (!asks_.empty() && cluster_->room_revision() != room_revision_seen_);
}

Millis YuniKornScheduler::next_cycle(Millis now) const {
  return interrupted_ || has_unread_changes() ? now : std::max(now, next_timer());
}

Millis YuniKornScheduler::next_delay() const {
  if (asks_.empty()) return shim_.timers().next();
  // Once every ask has had an attempt since the last change, further attempts are in vain.
  const Millis attempt = asks_.next_attempt();
  return std::min({shim_.timers().next(), asks_.delays().next(), retry_at_,
                   attempt <= preemptor_.changed_at() + kAttemptInterval ? attempt : kNever});
}

Millis YuniKornScheduler::next_timer() const {
  return std::min({next_delay(), placeholders_.timers().next(), expiry_at_,
                   asks_.empty() ? kNever : preemptor_.next_cancellation()});
}

void YuniKornScheduler::run_cycle(Cycle& cycle) {
  now_ = std::max(now_, cycle.now);
  do {
    run_pass(cycle);
  } while (cycle.is_dry_run && skip_to_next_delay());
  interrupted_ = must_stop(cycle);
  if (!interrupted_ && cluster_->inbox(id_).empty()) save();
}

bool YuniKornScheduler::skip_to_next_delay() {
  if (has_unread_changes()) return true;
  // The dry run removes terminating pods between cycles, before any delay has run out.
  if (!cluster_->nodes_with_terminating_pods().empty() || next_delay() == kNever) return false;
  now_ = std::max(now_, next_delay());
  return true;
}

void YuniKornScheduler::run_pass(Cycle& cycle) {
  asks_.set_time(now_);
  Inbox& inbox = cluster_->inbox(id_);
  for (const GroupId group : shim_.timers().due(now_)) inbox.post(group);
  for (const GroupId group : asks_.delays().due(now_)) inbox.post(group);
  if (cluster_->room_revision() != room_revision_seen_) {
    for (const GroupId group : placeholders_.unplaceable()) inbox.post(group);
  }
  read_inbox(cycle);
  if (!cycle.is_dry_run && !must_stop(cycle)) {
    for (const GroupId group : overdue(now_)) placeholders_.time_out(group, cycle);
    read_inbox(cycle);
  }
  if (must_stop(cycle)) return;

  cache_.catch_up();
  const std::uint64_t room_revision = cluster_->room_revision();
  if (std::exchange(room_revision_seen_, room_revision) != room_revision || retry_at_ <= now_)
    retry_asks();
  if (cache_.take_application_ended()) {
    retry_asks();
    preemptor_.note_change(now_);
  }
  serve_reserved_nodes(cycle);
  do {
    while (!must_stop(cycle)) {
      if (reservations_.take_released()) retry_asks();
      const std::optional<Asks::Turn> turn = asks_.next_turn();
      if (!turn) break;
      serve(*turn, cycle);
    }
  } while (!must_stop(cycle) && drop_expired_reservations(cycle));
  preemptor_.catch_up(now_);
}

// Requires: the inbox is empty, so that all that it holds afterwards is the scheduler's own news.
void YuniKornScheduler::save() {
  for (const GroupId group : reservations_.take_changed()) {
    if (applications_.has(group)) applications_.edit(group).reservations = reservations_.of(group);
  }
  applications_.save();
  cluster_->inbox(id_).read_groups([](GroupId /*group*/) {});
}

// Advancing a gang posts its group to the inbox again, so this loops until no group changes.
void YuniKornScheduler::read_inbox(Cycle& cycle) {
  while (!cluster_->inbox(id_).empty() && !must_stop(cycle)) {
    changed_groups_.clear();
    cluster_->inbox(id_).read_groups([&](GroupId group) { changed_groups_.push_back(group); });
    for (const GroupId group : changed_groups_) reservations_.release_stale(group);
    // Every saved reservation is restored before a placeholder's pod looks for another node.
    std::vector<GroupId> adopted;
    for (const GroupId group : changed_groups_) {
      if (!(*cluster_)[group].exists() || cluster_->spec_of(group).scheduler != id_ ||
          cluster_->spec_of(group).inadmissible || applications_.has(group))
        continue;
      applications_.load(group);
      cache_.adopt(group, applications_[group]);
      reservations_.restore(applications_[group]);
      adopted.push_back(group);
    }
    for (const GroupId group : changed_groups_) sync_application(group, cycle);
    for (const GroupId group : adopted) placeholders_.note_allocation(group, now_);
  }
}

void YuniKornScheduler::sync_application(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  if (applications_.has(id)) {
    shim_.advance(id, now_, cycle);
    placeholders_.advance(id, cycle);
  } else {
    shim_.forget(id);
    placeholders_.forget(id);
    if (group.exists() && cluster_->spec_of(id).scheduler == id_ && group.pending > 0) {
      cycle.refused.push_back({group.job, cluster_->spec_of(id).inadmissible});
      if (!cycle.is_dry_run)
        cycle.job_evictions.push_back({.job = group.job, .fate = JobEviction::Fate::kFailJob});
    }
  }
  refresh(id, cycle);
}

void YuniKornScheduler::refresh(GroupId group, Cycle& cycle) {
  if (const Refusal why = asks_.refresh(group))
    cycle.refused.push_back({(*cluster_)[group].job, why});
  cache_.set_active(
      group, applications_.has(group) && is_active(applications_[group], asks_.has_asks(group)));
}

void YuniKornScheduler::retry_asks() {
  asks_.move_all_to_active();
  retry_at_ = kNever;
  unable_to_reserve_.clear();
}

void YuniKornScheduler::serve_reserved_nodes(Cycle& cycle) {
  for (const GroupId group : reservations_.catch_up()) refresh(group, cycle);
  const Catalog& catalog = cluster_->catalog();
  std::vector<NodeId> ready;
  for (const auto& [ask, nodes] : reservations_.by_kind()) {
    if (!nodes.with_room.empty() && cache_.has_headroom(ask.leaf, catalog[ask.cls]))
      ready.insert(ready.end(), nodes.with_room.begin(), nodes.with_room.end());
  }
  std::set<GroupId> served;
  for (const NodeId node : ready) {
    const auto [leaf, cls] = reservations_.kind_of(node);
    if (!cache_.has_headroom(leaf, catalog[cls]) ||
        !passes_predicates(chooser_, node, cls, catalog))
      continue;
    served.insert(reservations_.group_of(node));
    bind(reservations_[node].pod.id, node, cycle);
  }
  for (const GroupId group : served) refresh(group, cycle);
}

// A reservation expires only while its pod lacks headroom. Until then its node may stand idle.
bool YuniKornScheduler::drop_expired_reservations(Cycle& cycle) {
  expiry_at_ = kNever;
  if (cycle.is_dry_run) return false;
  std::vector<NodeId> expired;
  for (const auto& [ask, nodes] : reservations_.by_kind()) {
    if (cache_.has_headroom(ask.leaf, cluster_->catalog()[ask.cls])) continue;
    for (const auto& [since, node] : nodes.by_age) {
      if (since + kReservationTimeout > now_) {
        expiry_at_ = std::min(expiry_at_, since + kReservationTimeout);
        break;
      }
      expired.push_back(node);
    }
  }
  for (const NodeId node : expired) {
    const GroupId group = reservations_.group_of(node);
    reservations_.release(node);
    refresh(group, cycle);
  }
  return !expired.empty();
}

void YuniKornScheduler::serve(const Asks::Turn& turn, Cycle& cycle) {
  if (refuse_if_vain(turn, cycle)) {
    refuse_vain_turns(cycle);
    return;
  }
  if (turn.purpose == Asks::Purpose::kPreempt) {
    try_to_preempt(turn, cycle);
    return;
  }
  const PodId pod = asks_.first_pod(turn);
  if (const std::optional<NodeId> node =
          chooser_.best_node(turn.signature.cls, turn.signature.pin)) {
    bind(pod, *node, cycle);
  } else {
    reserve(pod, *node_to_reserve(turn.signature.cls), may_reserve_from(pod) + kReservationTimeout);
  }
  asks_.settle(turn, pod);
  const auto can_reserve = [&](ClassId each) { return node_to_reserve(each).has_value(); };
  if (std::ranges::any_of(unable_to_reserve_, can_reserve)) retry_asks();
}

bool YuniKornScheduler::refuse_if_vain(const Asks::Turn& turn, Cycle& cycle) {
  const ClassId id = turn.signature.cls;
  const PodClass& cls = cluster_->catalog()[id];
  Refusal why;
  if (turn.signature.is_first && cache_.full_of_applications(turn.leaf)) {
    why = {Reason::kMaxApplications};
  } else if (turn.purpose == Asks::Purpose::kPreempt) {
    if (!Guarantees(cache_, turn.leaf).rule_out(cls)) return false;
    asks_.mark_unschedulable(turn, {Reason::kCycle});
    return true;
  } else if (const auto excess = cache_.excess(turn.leaf, cls)) {
    why = {Reason::kQueueMax, excess->resource};
  } else {
    const PinId pin = turn.signature.pin;
    if (chooser_.best_node(id, pin) || (pin == kNo<PinId> && may_reserve(turn))) return false;
    why = pin == kNo<PinId> ? why_no_node(id) : chooser_.why_no_node(id, pin);
  }
  cycle.refused.push_back({(*cluster_)[turn.group].job, why});
  asks_.mark_unschedulable(turn, why);
  return true;
}

// A turn that is in vain now would be so later in the pass too. These need no order, which saves
// comparing all the queues for each of them.
void YuniKornScheduler::refuse_vain_turns(Cycle& cycle) {
  using enum Asks::Purpose;
  for (std::size_t leaf = 0; leaf < cache_.size(); ++leaf) {
    for (const Asks::Purpose purpose : {kAllocateReserved, kAllocate, kPreempt}) {
      std::optional<Asks::Turn> turn = asks_.turn_in_leaf(leaf, purpose);
      while (turn && refuse_if_vain(*turn, cycle)) turn = asks_.turn_in_leaf(leaf, purpose);
    }
  }
}

Refusal YuniKornScheduler::why_no_node(ClassId cls) {
  if (!reservations_.empty() && reserved_room_chooser_.best_node(cls)) return {Reason::kReserved};
  return chooser_.why_no_node(cls);
}

void YuniKornScheduler::begin(GroupId group) {
  if (!applications_[group].has_begun) applications_.edit(group).has_begun = true;
  cache_.set_active(group, true);
}

void YuniKornScheduler::bind(PodId pod, NodeId node, Cycle& cycle) {
  if (const NodeId own = reservations_.node_of(pod); own != kNo<NodeId>) reservations_.release(own);
  Transaction binding(*cluster_);
  binding.place(pod, node);
  binding.commit(cycle);
  const GroupId group = (*cluster_)[pod].group;
  begin(group);
  ApplicationState& state = applications_.edit(group);
  state.preemptors.erase((*cluster_)[pod].sequence);
  cache_.add(pod, state);
  if (!cluster_->class_of(pod).is_placeholder) {
    state.is_running = true;
  } else if (!state.is_running) {
    placeholders_.note_allocation(group, now_);
  }
}

// YuniKorn chooses the node first. If the pod cannot use it, it tries no other.
std::optional<NodeId> YuniKornScheduler::node_to_reserve(ClassId cls) {
  const std::optional<NodeId> node = tightest_.best_node(cls);
  if (!node || passes_predicates(chooser_, *node, cls, cluster_->catalog())) return node;
  unable_to_reserve_.insert(cls);
  return std::nullopt;
}

Millis YuniKornScheduler::may_reserve_from(PodId id) const {
  const Pod& pod = (*cluster_)[id];
  return batch_of(pod, applications_[pod.group])->created + kReservationDelay;
}

bool YuniKornScheduler::may_reserve(const Asks::Turn& turn) {
  const ClassId cls = turn.signature.cls;
  if (turn.purpose != Asks::Purpose::kAllocate ||
      !cache_.has_headroom(turn.leaf, cluster_->catalog()[cls]) || !node_to_reserve(cls))
    return false;
  const Millis due = may_reserve_from(asks_.first_pod(turn));
  if (due > now_) retry_at_ = std::min(retry_at_, due);
  return due <= now_;
}

void YuniKornScheduler::reserve(PodId pod, NodeId node, Millis cancellable_at) {
  const GroupId group = (*cluster_)[pod].group;
  const bool has_preempted = applications_[group].preemptors.contains((*cluster_)[pod].sequence);
  const Millis since = reservations_.node_of(pod) == node ? reservations_[node].since : now_;
  reservations_.reserve({cluster_->ref(pod), node, since, has_preempted ? kNever : cancellable_at});
  begin(group);
}

void YuniKornScheduler::try_to_preempt(const Asks::Turn& turn, Cycle& cycle) {
  while (const std::optional<PodId> pod = asks_.take_attempt(turn)) {
    const Preemption preemption = preemptor_.plan(*pod, turn.leaf, now_);
    if (preemption.victims.empty()) continue;
    const NodeId node = preemption.node;
    const bool cancels = reservations_.is_reserved(node) && reservations_.node_of(*pod) != node;
    const GroupId cancelled = cancels ? reservations_.group_of(node) : kNo<GroupId>;
    if (cancels) reservations_.release(node);
    preemptor_.evict(preemption, *pod, cycle);
    applications_.edit(turn.group).preemptors.insert((*cluster_)[*pod].sequence);
    reserve(*pod, node, kNever);
    asks_.settle(turn, *pod);
    if (cancels) refresh(cancelled, cycle);
    return;
  }
}

}  // namespace muster::yunikorn
