// The part of Queues that says which queues may reclaim, and from which.

#include <algorithm>

#include "scheduler/volcano/session/queues.hpp"

namespace muster::volcano {

bool Queues::yields_before(QueueId first, QueueId second, QueueId own) const {
  const std::size_t of_first = common_ancestors(first, own);
  const std::size_t of_second = common_ancestors(second, own);
  return of_first != of_second ? of_first > of_second : precedes(second, first);
}

bool Queues::may_reclaim(QueueId queue, const PodClass& cls) const {
  if (!checks_preemptive_) return true;
  if (!by_capacity_) return !check_room(queue, cls);
  const auto after = [&](QueueId id, const ResourceNeed& need) {
    return states_[id].allocated[need.resource] +
           static_cast<double>(need.amount) * unit_[need.resource];
  };
  // The limits of its ancestors are not tested.
  const auto passes_limit = [&](const ResourceNeed& need) {
    return need.resource != kPods && after(queue, need) > states_[queue].attr.limit[need.resource];
  };
  if (check_state(queue) || std::ranges::any_of(cls.needs, passes_limit)) return false;
  const auto stays_within_share = [&](QueueId id) {
    return std::ranges::any_of(cls.needs, [&](const ResourceNeed& need) {
      return need.resource != kPods && after(id, need) <= states_[id].attr.deserved[need.resource];
    });
  };
  return stays_within_share(queue) ||
         std::ranges::any_of(near_ancestors(queue), stays_within_share);
}

bool Queues::deserves_any(QueueId queue, const PodClass& cls) const {
  return std::ranges::any_of(cls.needs, [&](const ResourceNeed& need) {
    return need.resource != kPods && states_[queue].attr.deserved[need.resource] >= kTolerance;
  });
}

// A queue that deserves none of the pod's resources counts as above its share.
bool Queues::is_above_share(QueueId queue, const Floats& held, const PodClass& cls) const {
  const Floats& deserved = states_[queue].attr.deserved;
  return !deserves_any(queue, cls) || std::ranges::any_of(cls.needs, [&](const ResourceNeed& need) {
    return need.resource != kPods && deserved[need.resource] >= kTolerance &&
           held[need.resource] > deserved[need.resource];
  });
}

bool Queues::give_up(Claim victim, Claim preemptor, Losses& losses) const {
  const auto lost_by = [&](QueueId id) -> Floats& {
    return losses.try_emplace(id, Floats::Zero(unit_.size())).first->second;
  };
  const auto held_by = [&](QueueId id) -> Floats { return states_[id].allocated - lost_by(id); };
  const QueueAttr& attr = states_[victim.queue].attr;
  const Floats request = victim.cls->request.cast<double>() * unit_;
  if (!by_capacity_) {
    const bool is_above = (held_by(victim.queue) - attr.deserved >= kTolerance).any();
    if (is_above) lost_by(victim.queue) += request;
    return is_above;
  }
  const bool shares_a_resource = std::ranges::any_of(victim.cls->needs, [&](const auto& need) {
    return need.resource != kPods && preemptor.cls->request[need.resource] > 0;
  });
  if (parent_with_jobs_ != nullptr || !shares_a_resource ||
      (attr.guarantee - (held_by(victim.queue) - request) >= kTolerance).any())
    return false;

  // Each of the victim's near ancestors must be above its share too, unless the preemptor has the
  // same one at that level.
  const std::vector<QueueId> victims = near_ancestors(victim.queue);
  const std::vector<QueueId> preemptors = near_ancestors(preemptor.queue);
  std::vector<QueueId> givers = {victim.queue};
  for (std::size_t level = 0; level < victims.size(); ++level) {
    if (level >= preemptors.size() || preemptors[level] != victims[level])
      givers.push_back(victims[level]);
  }
  // Of two related queues that deserve nothing, neither takes from the other.
  const bool are_related = std::ranges::find_first_of(victims, preemptors) != victims.end();
  if (are_related && !deserves_any(victim.queue, *victim.cls) &&
      !deserves_any(preemptor.queue, *preemptor.cls))
    return false;
  const auto can_give = [&](QueueId id) { return is_above_share(id, held_by(id), *victim.cls); };
  if (!std::ranges::all_of(givers, can_give)) return false;
  for (const QueueId id : givers) lost_by(id) += request;
  return true;
}

}  // namespace muster::volcano
