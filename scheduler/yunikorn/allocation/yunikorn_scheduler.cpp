#include "scheduler/yunikorn/allocation/yunikorn_scheduler.hpp"

#include <algorithm>

#include "scheduler/core/state/transaction.hpp"

namespace muster::yunikorn {
namespace {

// How long a pod waits before it reserves a node, and between its searches for victims.
constexpr Millis kReservationDelay = 2 * kSecond;
constexpr Millis kSearchInterval = 15 * kSecond;

}  // namespace

YuniKornScheduler::YuniKornScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster),
      id_(id),
      cache_(cluster, id),
      reservations_(cluster),
      sorting_(cluster, reservations_),
      chooser_(cluster, sorting_),
      node_to_reserve_(cluster, reservations_),
      reservation_chooser_(cluster, node_to_reserve_),
      reserved_room_(cluster, reservations_),
      reserved_room_chooser_(cluster, reserved_room_),
      placeholders_(cluster, chooser_),
      preemptor_(cluster, id, cache_, chooser_, reservations_),
      asks_(cluster, id, cache_, reservations_) {}

Millis YuniKornScheduler::next_cycle(Millis now) const {
  const bool waits = !asks_.empty() || !placeholders_.unplaceable().empty();
  if (interrupted_ || !cluster_->inbox(id_).empty() ||
      (waits && cluster_->room_revision() != room_revision_seen_))
    return now;
  return std::max(now, next_timer());
}

void YuniKornScheduler::run_cycle(Cycle& cycle) {
  const bool room_changed = cluster_->room_revision() != room_revision_seen_;
  if (room_changed) {
    for (const GroupId group : placeholders_.unplaceable()) cluster_->inbox(id_).post(group);
  }
  read_inbox(cycle);
  if (!cycle.is_dry_run) {
    for (const GroupId group : overdue(cycle.now)) placeholders_.time_out(group, cycle);
    read_inbox(cycle);
  }
  if (cycle.job_evictions.empty()) serve_reserved_nodes(cycle);
  if (retry_at_ <= cycle.now) {
    retry_at_ = kNever;
    asks_.move_all_to_active();
  }
  // A pod that only replaces its placeholder frees no room, so it can help other asks only through
  // inter-pod constraints or as a victim.
  const bool may_help = placeholders_.take_freed_room() || room_changed || !searches_.empty() ||
                        cluster_->catalog().has_inter_pod_constraints();
  if (std::exchange(room_revision_seen_, cluster_->room_revision()) != cluster_->room_revision() &&
      may_help)
    asks_.move_all_to_active();
  while (cycle.job_evictions.empty() && cycle.evictions.empty()) {
    if (reservations_.take_released()) asks_.move_all_to_active();
    const auto ask = asks_.front();
    if (!ask) break;
    serve(*ask, cycle);
  }
  interrupted_ = !cycle.job_evictions.empty() || !cycle.evictions.empty();
}

// Advancing a gang posts its group to the inbox again, so this loops until no group changes.
void YuniKornScheduler::read_inbox(Cycle& cycle) {
  while (!cluster_->inbox(id_).empty() && cycle.job_evictions.empty()) {
    changed_groups_.clear();
    cluster_->inbox(id_).read_groups([&](GroupId group) { changed_groups_.push_back(group); });
    for (const GroupId group : changed_groups_) reservations_.release_stale(group);
    for (const GroupId group : changed_groups_) sync_application(group, cycle);
  }
}

void YuniKornScheduler::sync_application(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  if (!group.exists() || cluster_->spec_of(id).scheduler != id_) {
    placeholders_.forget(id);
  } else if (const Refusal inadmissible = cluster_->spec_of(id).inadmissible; !inadmissible) {
    placeholders_.advance(id, cycle);
  } else if (group.pending > 0) {
    cycle.refused.push_back({group.job, inadmissible});
    if (!cycle.is_dry_run)
      cycle.job_evictions.push_back({.job = group.job, .fate = JobEviction::Fate::kFailJob});
  }
  refresh(id, cycle);
}

void YuniKornScheduler::refresh(GroupId group, Cycle& cycle) {
  if (cache_.update(group)) asks_.move_all_to_active();
  if (const Refusal why = asks_.refresh(group, cycle.now))
    cycle.refused.push_back({(*cluster_)[group].job, why});
}

void YuniKornScheduler::serve_reserved_nodes(Cycle& cycle) {
  for (const NodeId node : reservations_.changed()) {
    const PodId pod = reservations_.holder_of(node).id;
    const GroupId group = reservations_.group_of(node);
    const PodClass& cls = cluster_->class_of(pod);
    const bool suits =
        chooser_.eligibility(node, cls).allowed() && cluster_->nodes().could_hold(node, cls);
    if (suits && !cluster_->nodes().has_room(node, cls)) continue;
    reservations_.release(node);
    const std::size_t leaf = index_of(cluster_->spec_of(group).queue);
    const auto inter_pod = suits ? chooser_.inter_pod_index((*cluster_)[pod].cls) : nullptr;
    if (suits && !cache_.excess(leaf, cls) &&
        (has_begun((*cluster_)[group]) || !cache_.full_of_applications(leaf)) &&
        (!inter_pod || chooser_.check_inter_pod(*inter_pod, node, cls) == Reason::kNone))
      bind(pod, node, cycle);
    refresh(group, cycle);
  }
}

void YuniKornScheduler::serve(const Asks::Ask& ask, Cycle& cycle) {
  const ClassId id = ask.signature.cls;
  const PodClass& cls = cluster_->catalog()[id];
  Refusal why;
  if (ask.signature.is_first && cache_.full_of_applications(ask.leaf)) {
    why = {Reason::kMaxApplications};
  } else {
    const auto excess = cache_.excess(ask.leaf, cls);
    if (const auto node = excess ? std::nullopt : chooser_.best_node(id)) {
      bind(ask.pod, *node, cycle);
      asks_.settle(ask);
      return;
    }
    if (preempt(ask, cycle) || (!excess && reserve(ask, cycle))) {
      asks_.settle(ask);
      return;
    }
    why = excess ? Refusal{Reason::kQueueMax, excess->resource} : why_no_node(id);
  }
  cycle.refused.push_back({(*cluster_)[ask.group].job, why});
  asks_.mark_unschedulable(ask, why);
}

Refusal YuniKornScheduler::why_no_node(ClassId cls) {
  if (!reservations_.empty() && reserved_room_chooser_.best_node(cls)) return {Reason::kReserved};
  return chooser_.why_no_node(cls);
}

void YuniKornScheduler::bind(PodId pod, NodeId node, Cycle& cycle) {
  if (const NodeId own = reservations_.node_of(pod); own != kNo<NodeId>) reservations_.release(own);
  Transaction binding(*cluster_);
  binding.place(pod, node);
  binding.commit(cycle);
  const GroupId id = (*cluster_)[pod].group;
  // The placeholders' timer starts now, as another scheduler may preempt them before the next
  // cycle.
  if (first_allocation_of((*cluster_)[id]) == kNever) cluster_->set_details(id, cycle.now);
  cache_.update(id);
}

bool YuniKornScheduler::preempt(const Asks::Ask& ask, Cycle& cycle) {
  const PodClass& cls = cluster_->class_of(ask.pod);
  if (!config_in(cluster_->catalog().settings()).preempts || !cls.may_preempt ||
      ask.signature.state == Asks::ReservationState::kHasPreempted ||
      !preemptor_.is_within_guarantee(ask.leaf, cls))
    return false;
  Search& search = searches_[{ask.leaf, ask.signature.cls}];
  const Millis delay = cache_[ask.leaf].config->properties.preemption_delay;
  if (search.revision == cluster_->revision() ||
      !is_due(std::max(asks_.asked_at(ask.pod) + delay, search.again_at), cycle))
    return false;
  const auto plan = preemptor_.find_victims(ask.pod, ask.leaf);
  if (!plan) {
    search = {cycle.now + kSearchInterval, cluster_->revision()};
    return false;
  }
  for (const PodId victim : plan->victims) {
    cluster_->terminate_pod(victim);
    cycle.evictions.push_back({victim, ask.pod});
  }
  reservations_.reserve(plan->node, ask.pod);
  asks_.note_preemption_by(ask.pod);
  return true;
}

// A pod for which the cluster as a whole has no room never gets as far as the nodes.
bool YuniKornScheduler::reserve(const Asks::Ask& ask, const Cycle& cycle) {
  if (ask.signature.state != Asks::ReservationState::kPlain ||
      !cache_.root_has_room(cluster_->class_of(ask.pod)))
    return false;
  const auto node = reservation_chooser_.best_node(ask.signature.cls);
  if (!node || !is_due(asks_.asked_at(ask.pod) + kReservationDelay, cycle)) return false;
  reservations_.reserve(*node, ask.pod);
  return true;
}

bool YuniKornScheduler::is_due(Millis time, const Cycle& cycle) {
  if (time <= cycle.now || cycle.is_dry_run) return true;
  retry_at_ = std::min(retry_at_, time);
  return false;
}

std::map<ClassId, int> unmarked_pods(const Cluster& cluster, SchedulerId id) {
  QueueCache cache(cluster, id);
  std::vector<GroupId> waiting;
  for (const GroupId group : cluster.groups().ids()) {
    if (!cluster[group].exists() || cluster.spec_of(group).scheduler != id) continue;
    cache.update(group);
    if (cluster[group].pending > 0) waiting.push_back(group);
  }
  std::ranges::sort(waiting, {}, [&](GroupId group) { return cluster[group].age.arrival; });
  std::map<ClassId, int> unmarked;
  for (const GroupId each : waiting) {
    const Group& group = cluster[each];
    const std::size_t leaf = index_of(cluster.spec_of(each).queue);
    for (const ClassCount& class_count : group.class_counts) {
      const PodClass& cls = cluster.catalog()[class_count.cls];
      const bool is_tried = is_asked_for(group, class_count.cls, cluster.catalog()) &&
                            (has_begun(group) || !cache.full_of_applications(leaf));
      int left = class_count.pending;
      for (; is_tried && left > 0 && !cache.excess(leaf, cls); --left) cache.charge(leaf, cls, 1);
      unmarked[class_count.cls] += left;
    }
  }
  return unmarked;
}

}  // namespace muster::yunikorn
