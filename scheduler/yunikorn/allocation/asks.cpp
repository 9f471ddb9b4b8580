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
      lines_(cache.size()),
      waiting_(cache.size()) {}

Refusal Asks::file(GroupId id, Millis now) {
  Application& application = applications_.grown_to(id);
  for (Batch& batch : application.batches) delist(application, batch);
  application.batches.clear();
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
    Note& note = notes_.grown_to(each);
    if (note.sequence != pod.sequence) note = {pod.sequence, now};
    batch_for(application, each).pods.push_back(each);
  }
  for (Batch& batch : application.batches) std::ranges::reverse(batch.pods);
  return enlist(id);
}

Asks::ReservationState Asks::state_of(PodId pod) const {
  if (reservations_->node_of(pod) == kNo<NodeId>) return ReservationState::kPlain;
  return notes_[pod].has_preempted ? ReservationState::kHasPreempted
                                   : ReservationState::kHasReserved;
}

Asks::Batch& Asks::batch_for(Application& application, PodId pod) {
  const ClassId cls = (*cluster_)[pod].cls;
  const ReservationState state = state_of(pod);
  for (Batch& batch : application.batches) {
    if (batch.cls == cls && batch.state == state) return batch;
  }
  return application.batches.emplace_back(Batch{cls, state});
}

Rank Asks::rank_of(GroupId id, const Application& application) const {
  const Group& group = (*cluster_)[id];
  const QueueCache::Queue& leaf = (*cache_)[application.leaf];
  std::int64_t priority = std::numeric_limits<std::int32_t>::min();
  for (const Batch& batch : application.batches) {
    if (!batch.pods.empty())
      priority = std::max<std::int64_t>(priority, cluster_->catalog()[batch.cls].priority);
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
  return leaf.config->properties.sorts_by_priority ? Rank{-priority, order, arrival}
                                                   : Rank{order, -priority, arrival};
}

Refusal Asks::enlist(GroupId id) {
  Application& application = applications_[id];
  application.is_first = !has_begun((*cluster_)[id]);
  Rank rank = rank_of(id, application);
  Refusal known;
  for (Batch& batch : application.batches) {
    if (batch.place || batch.pods.empty()) continue;
    // Within an application: by the pod's priority, and then in order of creation.
    const auto lowliness =
        static_cast<std::uint64_t>(std::numeric_limits<std::int32_t>::max() -
                                   std::int64_t{cluster_->catalog()[batch.cls].priority});
    rank.serial =
        (lowliness << 32) + static_cast<std::uint64_t>(&batch - application.batches.data());
    Lines<Signature>& lines = lines_of(application.leaf, batch.state);
    batch.place = lines.add({batch.cls, batch.state, application.is_first}, rank, id);
    count_waiting(application.leaf, 1);
    if (!known) known = lines.refusal_at(*batch.place);
  }
  return known;
}

void Asks::delist(Application& application, Batch& batch) {
  if (!batch.place) return;
  lines_of(application.leaf, batch.state).remove(batch.place);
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
  if (const auto head = config.is_leaf ? lines_of(queue, state).front() : std::nullopt) {
    const Rank& rank = head->place.rank;
    best = {queue, *head, own.sorts_by_priority ? -rank.major : -rank.minor};
  }
  const auto order_of = [&](std::size_t child, const Choice& choice) {
    const auto urgency = static_cast<double>(-choice.priority);
    const double share = cache_->share(child);
    return own.sorts_by_priority ? std::tuple(urgency, share, choice.head.place.rank.tie)
                                 : std::tuple(share, urgency, choice.head.place.rank.tie);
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
    const auto& [group, place] = choice->head;
    const Batch& batch = applications_[group].batches[place.rank.serial & 0xffffffffU];
    return Ask{batch.pods.back(), group, choice->leaf,
               lines_of(choice->leaf, state).signature_at(place), place};
  }
  return std::nullopt;
}

void Asks::settle(const Ask& ask) {
  Application& application = applications_[ask.group];
  Batch& own = application.batches[ask.place.rank.serial & 0xffffffffU];
  own.pods.pop_back();
  const bool is_bound = (*cluster_)[ask.pod].held();
  const bool moves =
      is_bound && (application.is_first || (*cache_)[ask.leaf].config->properties.sorts_fairly);
  if (own.pods.empty()) delist(application, own);
  if (is_bound && !moves) return;
  if (moves) {
    for (Batch& batch : application.batches) delist(application, batch);
  } else {
    batch_for(application, ask.pod).pods.push_back(ask.pod);
  }
  enlist(ask.group);
}

void Asks::put_to_sleep(const Ask& ask, Refusal why) {
  lines_of(ask.leaf, ask.signature.state).put_to_sleep(ask.place, why);
}

void Asks::wake_all() {
  for (std::size_t queue = 0; queue < lines_.size(); ++queue) {
    if (waiting_[queue] == 0) continue;
    for (Lines<Signature>& lines : lines_[queue]) lines.wake_all();
  }
}

}  // namespace muster::yunikorn
