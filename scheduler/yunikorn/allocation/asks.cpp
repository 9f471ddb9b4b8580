#include "scheduler/yunikorn/allocation/asks.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <ranges>

#include "scheduler/yunikorn/allocation/placeholders.hpp"

namespace muster::yunikorn {

Asks::Asks(const Cluster& cluster, SchedulerId id, const QueueCache& cache,
           const Reservations& reservations)
    : cluster_(&cluster),
      id_(id),
      cache_(&cache),
      reservations_(&reservations),
      buckets_(cache.size()),
      waiting_(cache.size()) {}

Refusal Asks::refresh(GroupId id, Millis now) {
  Application& application = applications_.grown_to(id);
  for (AskSet& ask_set : application.ask_sets) dequeue(application, ask_set);
  application.ask_sets.clear();
  const Group& group = (*cluster_)[id];
  if (!group.exists() || group.pending == 0 || cluster_->spec_of(id).scheduler != id_) return {};
  boost::container::small_vector<ClassId, 4> asked;
  for (const ClassCount& class_count : group.class_counts) {
    if (class_count.pending > 0 && is_asked_for(group, class_count.cls, cluster_->catalog()))
      asked.push_back(class_count.cls);
  }
  if (asked.empty()) return {};
  application.leaf = index_of(cluster_->spec_of(id).queue);
  for (const PodId each : group.pods) {
    const Pod& pod = (*cluster_)[each];
    if (pod.phase != PodPhase::kPending || std::ranges::count(asked, pod.cls) == 0) continue;
    AskState& ask_state = ask_states_.grown_to(each);
    if (ask_state.sequence != pod.sequence) ask_state = {pod.sequence, now};
    ask_set_for(application, each).pods.push_back(each);
  }
  for (AskSet& ask_set : application.ask_sets) std::ranges::reverse(ask_set.pods);
  return enqueue(id);
}

Asks::ReservationState Asks::state_of(PodId pod) const {
  if (reservations_->node_of(pod) == kNo<NodeId>) return ReservationState::kPlain;
  return ask_states_[pod].has_preempted ? ReservationState::kHasPreempted
                                        : ReservationState::kHasReserved;
}

Asks::AskSet& Asks::ask_set_for(Application& application, PodId pod) {
  const ClassId cls = (*cluster_)[pod].cls;
  const ReservationState state = state_of(pod);
  for (AskSet& ask_set : application.ask_sets) {
    if (ask_set.cls == cls && ask_set.state == state) return ask_set;
  }
  return application.ask_sets.emplace_back(AskSet{cls, state});
}

QueueRank Asks::rank_of(GroupId id, const Application& application) const {
  const Group& group = (*cluster_)[id];
  const QueueCache::Queue& leaf = (*cache_)[application.leaf];
  std::int64_t priority = std::numeric_limits<std::int32_t>::min();
  for (const AskSet& ask_set : application.ask_sets) {
    if (!ask_set.pods.empty())
      priority = std::max<std::int64_t>(priority, cluster_->catalog()[ask_set.cls].priority);
  }
  std::int64_t order = group.age.created;
  if (leaf.config->properties.sorts_fairly) {
    Eigen::ArrayXd held = Eigen::ArrayXd::Zero(leaf.used.size());
    for (const ClassCount& class_count : group.class_counts)
      held += class_count.held * cluster_->catalog()[class_count.cls].request.cast<double>();
    // Doubles that are not negative order as their bits do.
    order = std::bit_cast<std::int64_t>((held / leaf.guaranteed.max(1).cast<double>()).maxCoeff());
  }
  const auto arrival = static_cast<std::int64_t>(group.age.arrival);
  return leaf.config->properties.sorts_by_priority ? QueueRank{-priority, order, arrival}
                                                   : QueueRank{order, -priority, arrival};
}

Refusal Asks::enqueue(GroupId id) {
  Application& application = applications_[id];
  application.is_first = !has_begun((*cluster_)[id]);
  QueueRank rank = rank_of(id, application);
  Refusal known;
  for (AskSet& ask_set : application.ask_sets) {
    if (ask_set.position || ask_set.pods.empty()) continue;
    // Within an application: by the pod's priority, and then in order of creation.
    const auto inverted_priority =
        static_cast<std::uint64_t>(std::numeric_limits<std::int32_t>::max() -
                                   std::int64_t{cluster_->catalog()[ask_set.cls].priority});
    rank.serial = (inverted_priority << 32) +
                  static_cast<std::uint64_t>(&ask_set - application.ask_sets.data());
    EquivalenceQueue<Signature>& buckets = buckets_of(application.leaf, ask_set.state);
    ask_set.position = buckets.add({ask_set.cls, ask_set.state, application.is_first}, rank, id);
    count_waiting(application.leaf, 1);
    if (!known) known = buckets.refusal_at(*ask_set.position);
  }
  return known;
}

void Asks::dequeue(Application& application, AskSet& ask_set) {
  if (!ask_set.position) return;
  buckets_of(application.leaf, ask_set.state).remove(ask_set.position);
  count_waiting(application.leaf, -1);
}

void Asks::count_waiting(std::size_t leaf, int change) {
  for (std::size_t queue = leaf; queue != QueueCache::kRoot; queue = cache_->parent(queue))
    waiting_[queue] += change;
  waiting_[QueueCache::kRoot] += change;
}

std::optional<Asks::Choice> Asks::choose_in(std::size_t queue, ReservationState state) {
  if (waiting_[queue] == 0) return std::nullopt;
  const YuniKornConfig::Queue& config = *(*cache_)[queue].config;
  const YuniKornConfig::Properties& own = config.properties;
  std::optional<Choice> best;
  if (const auto head = config.is_leaf ? buckets_of(queue, state).front() : std::nullopt) {
    const QueueRank& rank = head->position.rank;
    best = {queue, *head, own.sorts_by_priority ? -rank.major : -rank.minor};
  }
  const auto order_of = [&](std::size_t child, const Choice& choice) {
    const auto urgency = static_cast<double>(-choice.priority);
    const double share = cache_->share(child);
    return own.sorts_by_priority ? std::tuple(urgency, share, choice.head.position.rank.tie)
                                 : std::tuple(share, urgency, choice.head.position.rank.tie);
  };
  std::size_t best_child = 0;
  for (const std::size_t child : (*cache_)[queue].children) {
    const auto choice = choose_in(child, state);
    if (!choice || (best && order_of(best_child, *best) <= order_of(child, *choice))) continue;
    best = choice;
    best_child = child;
  }
  if (best) best->priority = own.priority_offset + (own.fences_priority ? 0 : best->priority);
  return best;
}

std::optional<Asks::Ask> Asks::front() {
  for (const ReservationState state : {ReservationState::kHasReserved, ReservationState::kPlain}) {
    if (state != ReservationState::kPlain && reservations_->empty()) continue;
    const auto choice = choose_in(QueueCache::kRoot, state);
    if (!choice) continue;
    const auto& [group, position] = choice->head;
    const AskSet& ask_set = applications_[group].ask_sets[position.rank.serial & 0xffffffffU];
    return Ask{ask_set.pods.back(), group, choice->leaf,
               buckets_of(choice->leaf, state).signature_at(position), position};
  }
  return std::nullopt;
}

void Asks::settle(const Ask& ask) {
  Application& application = applications_[ask.group];
  AskSet& own = application.ask_sets[ask.position.rank.serial & 0xffffffffU];
  own.pods.pop_back();
  const bool is_bound = (*cluster_)[ask.pod].held();
  const bool moves =
      is_bound && (application.is_first || (*cache_)[ask.leaf].config->properties.sorts_fairly);
  if (own.pods.empty()) dequeue(application, own);
  if (is_bound && !moves) return;
  if (moves) {
    for (AskSet& ask_set : application.ask_sets) dequeue(application, ask_set);
  } else {
    ask_set_for(application, ask.pod).pods.push_back(ask.pod);
  }
  enqueue(ask.group);
}

void Asks::mark_unschedulable(const Ask& ask, Refusal why) {
  buckets_of(ask.leaf, ask.signature.state).mark_unschedulable(ask.position, why);
}

void Asks::move_all_to_active() {
  for (std::size_t queue = 0; queue < buckets_.size(); ++queue) {
    if (waiting_[queue] == 0) continue;
    for (EquivalenceQueue<Signature>& buckets : buckets_[queue]) buckets.move_all_to_active();
  }
}

}  // namespace muster::yunikorn
