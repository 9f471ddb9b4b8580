#include "scheduler/coscheduling/coscheduling_scheduler.hpp"

namespace muster::coscheduling {

Amounts room_for(GroupId group, const Cluster& cluster) {
  Amounts room = cluster.nodes().total_allocatable() - cluster.nodes().total_requested();
  if (group == kNo<GroupId>) return room;
  for (const ClassCount& class_count : cluster[group].class_counts)
    room += class_count.held * cluster.catalog()[class_count.cls].request;
  return room;
}

void CoschedulingScheduler::on_group_changed(GroupId group) {
  History& history = histories_.grown_to(group);
  if (!is_mine(group) || history.group_sequence != cluster()[group].sequence) {
    history = {cluster()[group].sequence};
    backoffs_.set(group, kNever);
  }
  if (is_mine(group) && cluster()[group].nominated > 0) {
    waiting_.insert(group);
  } else {
    stop_waiting(group);
  }
}

bool CoschedulingScheduler::has_history(GroupId group) const {
  return config().backoff > 0 || (histories_[group].passed_until && cluster()[group].held > 0);
}

Millis CoschedulingScheduler::queued_at(GroupId group, Millis /*now*/) const {
  return histories_[group].failed_at.value_or(cluster()[group].age.created);
}

Refusal CoschedulingScheduler::pre_filter(GroupId group, Millis now) {
  const GroupSpec& spec = cluster().spec_of(group);
  std::optional<Millis>& passed_until = histories_[group].passed_until;
  if (!spec.min_resources || passed_until > now) return {};
  passed_until.reset();
  Amounts room = room_for(group, cluster());
  for (const GroupId other : waiting_) {
    for (const ClassCount& class_count : cluster()[other].class_counts) {
      if (other != group)
        room -= class_count.nominated * cluster().catalog()[class_count.cls].request;
    }
  }
  for (ResourceId resource = 0; resource < room.size(); ++resource) {
    const std::int64_t needed =
        resource == kPods ? spec.min_member : (*spec.min_resources)[resource];
    if (needed > std::max<std::int64_t>(0, room[resource]))
      return {Reason::kMinResources, resource};
  }
  passed_until = now + config().permit_waiting_time;
  return {};
}

CoschedulingScheduler::AttemptResult CoschedulingScheduler::attempt(GroupId group, Cycle& cycle) {
  if (backoffs_.has(group)) return {{Reason::kBackOff}};
  const int minimum = cluster().spec_of(group).min_member;
  if (const Refusal why = pre_filter(group, cycle.now); why && !waiting_.contains(group)) {
    return cluster()[group].held >= minimum ? AttemptResult{why, Order::kArrival}
                                            : reject(why, group, cycle);
  }
  kube::GangAttempt gang = begin_attempt(group, cycle.now);
  if (gang.assigned() >= minimum) {
    stop_waiting(group);
    histories_[group].failed_at.reset();
    bind(gang, group, cycle);
    on_group_changed(group);
    return {gang.refusal(), Order::kArrival};
  }
  const std::int64_t missing = minimum - gang.assigned() - gang.preempting();
  if (gang.all_have_a_node() || 100 * missing <= std::int64_t{config().reject_percentage} * minimum)
    return wait_at_permit(gang, group, cycle);
  stop_waiting(group);
  release(gang, group, cycle);
  return reject(gang.refusal(), group, cycle);
}

CoschedulingScheduler::AttemptResult CoschedulingScheduler::wait_at_permit(kube::GangAttempt& gang,
                                                                           GroupId group,
                                                                           Cycle& cycle) {
  gang.hold(cycle);
  on_group_changed(group);
  if (!gang.has_reservations()) return {gang.refusal(), Order::kArrival};
  if (!permits_.has(group)) {
    const Millis own =
        std::any_cast<const PodGroup&>(cluster().spec_of(group).details).timeout.value_or(0);
    permits_.set(group, cycle.now + (own > 0 ? own : config().permit_waiting_time));
  }
  return {gang.all_have_a_node() ? gang.refusal() : Refusal{Reason::kPermit}, Order::kArrival};
}

CoschedulingScheduler::AttemptResult CoschedulingScheduler::reject(Refusal why, GroupId group,
                                                                   const Cycle& cycle) {
  histories_[group].passed_until.reset();
  histories_[group].rejected_at_room_revision = cluster().room_revision();
  if (config().backoff > 0 && !cycle.is_dry_run) backoffs_.set(group, cycle.now + config().backoff);
  histories_[group].failed_at = cycle.now;
  return {why};
}

void CoschedulingScheduler::stop_waiting(GroupId group) {
  waiting_.erase(group);
  permits_.set(group, kNever);
}

void CoschedulingScheduler::unreserve(GroupId group, Cycle& cycle) {
  stop_waiting(group);
  for (const PodId pod : cluster()[group].pods) {
    if (cluster()[pod].nominated != kNo<NodeId>) cluster().nominate(pod, kNo<NodeId>);
  }
  histories_[group].failed_at = cycle.now;
  histories_[group].passed_until.reset();
  requeue(group, cycle);
}

// A pod of higher priority may have taken room that was held at Permit.
void CoschedulingScheduler::on_pod_bound(PodId pod, Cycle& cycle) {
  const auto nominees = cluster().nominees_of(cluster()[pod].node);
  for (const PodId other : std::vector(nominees.begin(), nominees.end())) {
    const GroupId group = cluster()[other].group;
    if (group != kNo<GroupId> && permits_.has(group) && placer().check_nominated_node(other) &&
        !placer().awaits_victims(other))
      unreserve(group, cycle);
  }
}

void CoschedulingScheduler::fire_timers(Cycle& cycle) {
  for (const GroupId group : permits_.due(cycle.now)) {
    cycle.expired.push_back(cluster()[group].job);
    unreserve(group, cycle);
  }
  for (const GroupId group : backoffs_.due(cycle.now)) {
    backoffs_.set(group, kNever);
    // Only a change to the cluster makes another attempt worth while.
    if (histories_[group].rejected_at_room_revision != cluster().room_revision())
      requeue(group, cycle);
  }
}

}  // namespace muster::coscheduling
