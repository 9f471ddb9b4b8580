#include "scheduler/yunikorn/preemption/victim_search.hpp"

#include <algorithm>
#include <utility>

#include "scheduler/yunikorn/preemption/guarantees.hpp"

namespace muster::yunikorn {
namespace {

using Allocation = QueueCache::Allocation;

// The newest goes first, and an application's first pod last.
bool is_taken_before(const Allocation* one, const Allocation* other) {
  return std::pair(one->is_originator, other->pod.sequence) <
         std::pair(other->is_originator, one->pod.sequence);
}

// YuniKorn's test of whether a victim falls short. Of the resources that both ask for, the victim
// has more of none and less of some. Every pod asks for one of `pods`, so two never fall short.
bool falls_short(const PodClass& victim, const PodClass& preemptor) {
  const auto shared = victim.request > 0 && preemptor.request > 0;
  return !(shared && victim.request > preemptor.request).any() &&
         (shared && victim.request < preemptor.request).any();
}

}  // namespace

VictimSearch::VictimSearch(const Cluster& cluster, QueueCache& cache, NodeChooser& chooser,
                           const Reservations& reservations, AskKind ask, PinId pin, Millis now)
    : cluster_(&cluster),
      cache_(&cache),
      chooser_(&chooser),
      reservations_(&reservations),
      ask_(ask),
      pin_(pin),
      cls_(&cluster.catalog()[ask.cls]),
      has_headroom_(cache.has_headroom(ask.leaf, *cls_)),
      is_within_guarantee_(Guarantees(cache, ask.leaf).has_room_for(*cls_)) {
  if (Guarantees(cache, ask.leaf).rule_out(*cls_)) return;
  queues_.emplace(cluster, cache, ask);
  if (queues_->empty() || !(is_within_guarantee_ || is_within_guarantee_without_victims())) {
    queues_.reset();
    return;
  }
  find_best_candidate(now);
}

bool VictimSearch::is_within_guarantee_without_victims() {
  Victims offered;
  for (const NodeId node : cluster_->nodes().slots()) add_offered(node, offered);
  Guarantees guarantees(*cache_, ask_.leaf);
  for (const Allocation* each : offered) guarantees.charge(each->leaf, *each->cls, -1);
  return guarantees.has_room_for(*cls_);
}

void VictimSearch::add_offered(NodeId node, Victims& offered) const {
  for (const Allocation& each : cache_->allocations_on(node)) {
    if (queues_->offers(each)) offered.push_back(&each);
  }
}

Amounts VictimSearch::shortfall_on(NodeId node) const {
  Amounts shortfall = Amounts::Zero(cls_->request.size());
  for (const auto& [resource, amount] : cls_->needs)
    shortfall[resource] = amount - cluster_->nodes().idle(node, resource);
  return shortfall;
}

// Equal nodes race each other in YuniKorn, and the first by name sets out first.
void VictimSearch::find_best_candidate(Millis now) {
  const NodeTable& nodes = cluster_->nodes();
  // A node with room counts only for an ask that lacks headroom.
  for (const bool with_room : {true, false}) {
    if (with_room && has_headroom_) continue;
    for (const NodeId node : nodes.slots()) {
      if (nodes.has_room(node, *cls_) != with_room || !is_open(node, now)) continue;
      std::optional<Candidate> candidate = candidate_on(node);
      if (!candidate || (best_ && best_->key() < candidate->key())) continue;
      best_ = std::move(candidate);
      if (best_->tier == Candidate::Tier::kOrdinary && best_->victims.size() <= 1) return;
    }
  }
}

bool VictimSearch::is_open(NodeId node, Millis now) {
  if (!reservations_->is_reserved(node)) return true;
  if (cluster_->catalog()[reservations_->kind_of(node).cls].priority >= cls_->priority)
    return false;
  const Millis cancellable_at = (*reservations_)[node].cancellable_at;
  if (cancellable_at > now) next_cancellation_ = std::min(next_cancellation_, cancellable_at);
  return cancellable_at <= now;
}

std::optional<VictimSearch::Candidate> VictimSearch::candidate_on(NodeId node) {
  using Tier = Candidate::Tier;
  const NodeTable& nodes = cluster_->nodes();
  if (!cluster_->pins().allows(pin_, node) || !chooser_->eligibility(node, *cls_).allowed() ||
      !nodes.could_hold(node, *cls_))
    return std::nullopt;
  Victims offered;
  add_offered(node, offered);
  const bool has_room = nodes.has_room(node, *cls_);
  if (has_room ? has_headroom_ : offered.empty()) return std::nullopt;
  std::ranges::sort(offered, is_taken_before);
  const std::optional<Victims> victims =
      enough_of(has_room ? Victims() : useful_first(offered, node), node);
  if (!victims) return std::nullopt;
  if (offered.empty()) return Candidate{Tier::kHasNoVictims, {}, node};
  // YuniKorn looks for an originator among the node's first pods, even if others are the victims.
  const bool takes_originator = !victims->empty() && offered[victims->size() - 1]->is_originator;
  return Candidate{takes_originator ? Tier::kTakesOriginator : Tier::kOrdinary, *victims, node};
}

// The pods that lessen the shortfall go before those that do not. Each counts against the ask's
// guarantee as if it moved there, and the first that does not fit ends the list.
VictimSearch::Victims VictimSearch::useful_first(const Victims& offered, NodeId node) {
  Guarantees guarantees(*cache_, ask_.leaf);
  Amounts shortfall = shortfall_on(node);
  Victims useful;
  Victims others;
  for (const Allocation* each : offered) {
    if (!guarantees.can_spare(each->leaf, *cls_)) continue;
    guarantees.charge(each->leaf, *each->cls, -1);
    if (!guarantees.has_room_for(*each->cls)) {
      met_larger_victim_ |= useful.empty();
      break;
    }
    if ((shortfall > 0 && each->cls->request > 0).any()) {
      guarantees.charge(ask_.leaf, *each->cls, 1);
      shortfall -= each->cls->request;
      useful.push_back(each);
    } else {
      guarantees.charge(each->leaf, *each->cls, 1);
      others.push_back(each);
    }
  }
  useful.insert(useful.end(), others.begin(), others.end());
  return useful;
}

// The shim counts the pods for spread and affinity before it takes victims away, so of the
// inter-pod filters only that of host ports sees them go.
std::optional<VictimSearch::Victims> VictimSearch::enough_of(const Victims& ordered, NodeId node) {
  InterPodIndex* inter_pod =
      chooser_->checks_inter_pod(ask_.cls) ? &chooser_->kept_inter_pod_index(ask_.cls) : nullptr;
  if (inter_pod != nullptr && inter_pod->check(node) != Reason::kNone) return std::nullopt;
  const auto count = [&](const Allocation* each, int sign) {
    if (inter_pod != nullptr) inter_pod->count((*cluster_)[each->pod.id], node, sign);
  };
  Guarantees guarantees(*cache_, ask_.leaf);
  Amounts shortfall = shortfall_on(node);
  const auto fits = [&] {
    return (shortfall <= 0).all() && (inter_pod == nullptr || !inter_pod->ports_clash(node));
  };
  Victims victims;
  for (const Allocation* each : ordered) {
    if (!victims.empty() && fits()) break;
    if (!guarantees.can_spare(each->leaf, *cls_)) continue;
    guarantees.charge(each->leaf, *each->cls, -1);
    shortfall -= each->cls->request;
    count(each, -1);
    victims.push_back(each);
  }
  const bool is_enough = fits();
  for (const Allocation* each : victims) count(each, 1);
  return is_enough ? std::optional(std::move(victims)) : std::nullopt;
}

bool VictimSearch::add_victims_for_guarantee(Victims& victims) {
  Guarantees guarantees(*cache_, ask_.leaf);
  for (const Allocation* each : victims) guarantees.charge(each->leaf, *each->cls, -1);
  Victims offered;
  for (const NodeId node : cluster_->nodes().slots()) add_offered(node, offered);
  std::erase_if(offered,
                [&](const Allocation* each) { return std::ranges::count(victims, each) > 0; });
  const auto is_taken_later = [](const Allocation* one, const Allocation* other) {
    return is_taken_before(other, one);
  };
  const std::size_t earlier = victims.size();
  for (std::ranges::make_heap(offered, is_taken_later); !offered.empty(); offered.pop_back()) {
    std::ranges::pop_heap(offered, is_taken_later);
    const Allocation* each = offered.back();
    if (!guarantees.can_spare(each->leaf, *cls_) || !guarantees.covers(*each->cls)) continue;
    guarantees.charge(each->leaf, *each->cls, -1);
    if (!guarantees.has_room_for(*each->cls)) {
      guarantees.charge(each->leaf, *each->cls, 1);
      break;
    }
    guarantees.charge(ask_.leaf, *each->cls, 1);
    victims.push_back(each);
  }
  return victims.size() == earlier || guarantees.has_room_for(*cls_, 0);
}

// YuniKorn takes victims until their sum no longer falls short of the ask, whatever room the node
// has. So it takes the first alone, or the first two, or none if the only one falls short.
Preemption VictimSearch::plan_on(const Candidate& candidate) {
  Victims victims = candidate.victims;
  Preemption plan{.node = candidate.node, .needed = victims.size()};
  const bool is_decided =
      victims.size() > 1 || (victims.size() == 1 && !falls_short(*victims.front()->cls, *cls_));
  if (!(is_decided && is_within_guarantee_) && !add_victims_for_guarantee(victims)) return plan;
  if (plan.needed > 0) {
    std::erase_if(victims, [&](const Allocation* each) {
      return (*cluster_)[each->pod.id].node != candidate.node;
    });
  }
  if (victims.empty()) return plan;
  const std::size_t taken = falls_short(*victims.front()->cls, *cls_) ? 2 : 1;
  if (victims.size() < taken) {
    plan.fault = Preemption::Fault::kSmallerVictim;
    return plan;
  }
  for (std::size_t index = 0; index < taken; ++index)
    plan.victims.push_back(victims[index]->pod.id);
  return plan;
}

Preemption VictimSearch::plan(NodeId own_node) {
  if (!queues_) return {};
  const auto own = own_node == kNo<NodeId> ? std::nullopt : candidate_on(own_node);
  if (own && (!best_ || own->key() < best_->key())) return plan_on(*own);
  if (!best_)
    return {.fault =
                met_larger_victim_ ? Preemption::Fault::kLargerVictim : Preemption::Fault::kNone};
  if (!best_plan_) best_plan_ = plan_on(*best_);
  return *best_plan_;
}

}  // namespace muster::yunikorn
