#include "scheduler/kube/gang_scheduler.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace muster::kube {
namespace {

// kube-scheduler's longest back-off. Without a pause, a gang that can never start would evict the
// replacements of its victims for ever within one instant.
constexpr Millis kLongestPodBackOff = 10 * kSecond;
constexpr int kMostMovesOfNominations = 8;

}  // namespace

GangScheduler::GangScheduler(Cluster& cluster, SchedulerId id)
    : cluster_(&cluster), id_(id), singles_(cluster, id) {}

Millis GangScheduler::next_turn(Millis now) const {
  if (!lines_.empty() && cluster_->relief() != relief_seen_) return now;
  return std::min(singles_.next_turn(now), std::max(now, next_alarm()));
}

void GangScheduler::take_turn(Turn& turn) {
  singles_.read_inbox();
  read_inbox(turn);
  if (!turn.timeless) ring_alarms(turn);
  while (true) {
    if (std::exchange(relief_seen_, cluster_->relief()) != cluster_->relief()) lines_.wake_all();
    const auto pod = singles_.front();
    const auto head = lines_.front();
    std::size_t heard = turn.bound.size();
    if (pod && (!head || goes_before(*pod, *head))) {
      singles_.attempt(*pod, turn);
    } else if (head) {
      serve(head->group, turn);
    } else {
      break;
    }
    for (; heard < turn.bound.size() && cluster_->has_nominees(); ++heard)
      hear_of_binding(turn.bound[heard], turn);
  }
  singles_.tell_newcomers_why(turn);
}

void GangScheduler::read_inbox(Turn& turn) {
  cluster_->inbox(id_).read_groups([&](GroupId group) {
    hear_of(group);
    file(group, turn);
  });
}

bool GangScheduler::is_mine(GroupId group) const {
  return (*cluster_)[group].exists() && cluster_->spec_of(group).scheduler == id_;
}

bool GangScheduler::goes_before(PodId pod, const Lines<Signature>::Head& head) const {
  return std::pair(-std::int64_t{cluster_->class_of(pod).priority}, (*cluster_)[pod].sequence) <
         std::pair(head.place.rank.major, entries_[head.group].sequence);
}

void GangScheduler::file(GroupId id, Turn& turn) {
  Entry& entry = entries_.grown_to(id);
  lines_.remove(entry.place);
  const Group& group = (*cluster_)[id];
  if (!is_mine(id) || group.pending == 0) return;
  const GroupSpec& spec = cluster_->spec_of(id);
  if (spec.bar || has_too_few_pods(group, spec)) {
    turn.refused.push_back({group.job, spec.bar ? spec.bar : Refusal{Reason::kTooFewPods}});
    return;
  }
  std::int32_t priority = std::numeric_limits<std::int32_t>::min();
  for (const Tally& tally : group.tallies) {
    if (tally.pending > 0) priority = std::max(priority, cluster_->catalog()[tally.cls].priority);
  }
  const PodId first = *std::ranges::find(group.pods, PodPhase::kPending,
                                         [&](PodId pod) { return (*cluster_)[pod].phase; });
  entry.sequence = (*cluster_)[first].sequence;
  // A group that is queued anew goes behind those that were refused at that moment.
  const Millis time = queued_at(id);
  entry.place =
      lines_.add(signature_of(id), {-std::int64_t{priority}, time, time, entry.sequence}, id);
  if (const Refusal why = lines_.refusal_at(*entry.place)) turn.refused.push_back({group.job, why});
}

GangScheduler::Signature GangScheduler::signature_of(GroupId id) const {
  const Group& group = (*cluster_)[id];
  if (group.promised > 0 || has_history(id)) return {id, group.spec, {}};
  Signature signature{kNo<GroupId>, group.spec, group.tallies};
  const GroupSpec& spec = cluster_->spec_of(id);
  // Past its minimum, only the kinds of pod that wait make a difference.
  if (group.held >= spec.min_member && !spec.min_resources) {
    for (Tally& tally : signature.tallies)
      tally = {.cls = tally.cls, .pending = std::min(tally.pending, 1), .held = -1};
  }
  return signature;
}

void GangScheduler::serve(GroupId id, Turn& turn) {
  const std::uint64_t revision = cluster_->revision();
  const bool had_history = has_history(id);
  const std::size_t evictions = turn.evictions.size();
  const Answer answer = attempt_unless_circling(id, turn);
  if (turn.evictions.size() > evictions &&
      std::exchange(entries_[id].evicted_at, turn.now) != turn.now)
    entries_[id].last_victim = cluster_->pods_created();
  if (cluster_->revision() != revision || has_history(id) != had_history) {
    read_inbox(turn);
    file(id, turn);
  }
  if (!entries_[id].place || !answer.why) return;
  turn.refused.push_back({(*cluster_)[id].job, answer.why});
  lines_.put_to_sleep(*entries_[id].place, answer.why,
                      answer.loses_seniority ? turn.now : std::numeric_limits<Millis>::min());
}

// A nomination that moves wakes every refused gang, its own too. Pods that mind their neighbours
// can displace each other so for ever, and then keep their places until something else changes.
GangScheduler::Answer GangScheduler::attempt_unless_circling(GroupId id, Turn& turn) {
  const Situation now{turn.now, cluster_->bindings(), cluster_->pods().in_use(),
                      cluster_->nodes().count()};
  if (std::exchange(entries_[id].situation, now) != now) entries_[id].moves = 0;
  if (entries_[id].moves == kMostMovesOfNominations) return entries_[id].answer;
  const std::uint64_t relief = cluster_->relief();
  const Answer answer = attempt(id, turn);
  entries_[id].moves += cluster_->relief() != relief ? 1 : 0;
  return entries_[id].answer = answer;
}

// Another scheduler can put a victim's replacement into the room that a waiting gang holds unbound.
// The gang must not evict that too in the same instant, which would then never end.
Tryout GangScheduler::try_out(GroupId group, Millis now) {
  const Entry& entry = entries_[group];
  return {*cluster_, placer(), group,
          entry.evicted_at == now ? entry.last_victim : cluster_->pods_created()};
}

void GangScheduler::bind(Tryout& tryout, GroupId group, Turn& turn) {
  tryout.bind(turn);
  if ((*cluster_)[group].phase != GroupPhase::kRunning)
    cluster_->set_phase(group, GroupPhase::kRunning);
}

void GangScheduler::release(Tryout& tryout, GroupId group, Turn& turn) {
  Millis& from = entries_[group].may_evict_in_vain_from;
  const std::size_t earlier = turn.evictions.size();
  tryout.release(turn.now >= from, turn);
  if (turn.evictions.size() > earlier) from = turn.now + kLongestPodBackOff;
}

}  // namespace muster::kube
