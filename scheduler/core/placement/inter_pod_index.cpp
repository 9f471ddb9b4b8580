#include "scheduler/core/placement/inter_pod_index.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace muster {
namespace {

// A topology key under which each node is a separate domain.
const std::string kEachNode;

bool is_left_out(const SpreadConstraint& constraint, const NodeConstraints& constraints,
                 const NodeKind& kind) {
  return (constraint.honours_affinity && !constraints.selects(kind.name, kind.labels)) ||
         (constraint.honours_taints && any_repels(kind.taints, constraints.tolerations));
}

}  // namespace

bool is_own_domain(std::string_view key, const NodeKind& kind) {
  return key == kEachNode || (key == kHostnameLabel && kind.name.empty());
}

bool counts_in_spread(const SpreadConstraint& constraint, const PodTemplate& pod,
                      const NodeKind& kind) {
  return !is_left_out(constraint, pod.constraints, kind) &&
         std::ranges::all_of(pod.spread, [&](const SpreadConstraint& each) {
           return each.hard != constraint.hard || is_own_domain(each.topology_key, kind) ||
                  kind.labels.contains(each.topology_key);
         });
}

bool selects(const SpreadConstraint& constraint, const PodTemplate& owner,
             const PodTemplate& other) {
  return other.name_space == owner.name_space && !constraint.pods.requirements.empty() &&
         constraint.pods.matches(other.labels);
}

bool selects(const PodAffinityTerm& term, const PodTemplate& owner, const PodTemplate& other,
             const SchedulerSettings& settings) {
  if (!term.pods.matches(other.labels)) return false;
  if (!term.namespace_selector.given && term.namespaces.empty())
    return owner.name_space == other.name_space;
  if (std::ranges::find(term.namespaces, other.name_space) != term.namespaces.end()) return true;
  const auto known = settings.namespaces.find(other.name_space);
  Labels labels = known == settings.namespaces.end() ? Labels() : known->second;
  labels["kubernetes.io/metadata.name"] = other.name_space;
  return term.namespace_selector.matches(labels);
}

InterPodIndex::InterPodIndex(const Cluster& cluster, const PodClass& cls,
                             const PreferenceWeights& weights)
    : cluster_(&cluster), pod_(cls.pod), required_affinity_weight_(weights.required_affinity) {
  if (!pod_->host_ports.empty()) ports_ = new_counter(kEachNode);
  for (const PodAffinityTerm& term : pod_->pod_affinity.required)
    required_.push_back(new_counter(term.topology_key));
  for (const SpreadConstraint& each : pod_->spread)
    spread_.push_back(new_counter(each.topology_key, &each));
  catch_up();
}

void InterPodIndex::catch_up() {
  const NodeTable& nodes = cluster_->nodes();
  if (nodes.changes().reaches(seen_)) {
    nodes.changes().since(seen_, [&](NodeId node) { recount(node); });
  } else {
    for (const NodeId node : nodes.slots()) recount(node);
  }
  seen_ = nodes.changes().end();
}

void InterPodIndex::recount(NodeId node) {
  const KindId kind = cluster_->nodes().kind_of(node);
  const bool moved = std::exchange(kinds_.grown_to(node), kind) != kind;
  for (Counter& counter : counters_) {
    counter.add(node, -counter.node_entries.grown_to(node).amount);
    if (moved) locate(counter, node);
  }
  for (const PodId pod : cluster_->pods_on(node)) count((*cluster_)[pod], node, 1);
}

void InterPodIndex::Counter::add(NodeId node, std::int64_t amount) {
  NodeEntry& node_entry = node_entries[node];
  if (amount == 0 || !node_entry.counts) return;
  node_entry.amount += amount;
  domains[node_entry.domain].sum += amount;
  total += amount;
  least.reset();
}

InterPodIndex::Counter* InterPodIndex::new_counter(const std::string& key,
                                                   const SpreadConstraint* spread) {
  Counter& counter = counters_.emplace_back(
      Counter{key, spread, spread != nullptr && spread->pods.matches(pod_->labels)});
  for (const NodeId node : kinds_.ids()) locate(counter, node);
  return &counter;
}

// Domains of a single node get even indices, and domains of a label's value get odd ones.
int InterPodIndex::domain_of(Counter& counter, NodeId node) const {
  const NodeKind& kind = cluster_->nodes().kinds()[kinds_[node]];
  if (kinds_[node] == NodeTable::kVacant) return -1;
  if (is_own_domain(counter.key, kind)) return 2 * static_cast<int>(index_of(node));
  const auto label = kind.labels.find(counter.key);
  if (label == kind.labels.end()) return -1;
  const auto next = static_cast<int>(counter.domain_of_value.size());
  return 2 * counter.domain_of_value.try_emplace(label->second, next).first->second + 1;
}

// Requires: the node adds nothing to the counter.
void InterPodIndex::locate(Counter& counter, NodeId node) const {
  NodeEntry& node_entry = counter.node_entries.grown_to(node);
  if (node_entry.counts) --counter.domains[node_entry.domain].nodes;
  node_entry.domain = domain_of(counter, node);
  node_entry.counts =
      node_entry.domain >= 0 &&
      (counter.spread == nullptr ||
       counts_in_spread(*counter.spread, *pod_, cluster_->nodes().kinds()[kinds_[node]]));
  if (node_entry.domain >= std::ssize(counter.domains))
    counter.domains.resize(node_entry.domain + 1);
  if (node_entry.counts) ++counter.domains[node_entry.domain].nodes;
  counter.least.reset();
}

InterPodIndex::Counter* InterPodIndex::counter_in(Counters& counters, const std::string& key) {
  Counter*& counter = counters[key];
  return counter != nullptr ? counter : counter = new_counter(key);
}

void InterPodIndex::count(const Pod& pod, NodeId node, int sign) {
  auto& effects = effects_.grown_to(pod.cls);
  if (!effects) effects = effects_of(*cluster_->catalog()[pod.cls].pod);
  for (const auto& [counter, amount] : *effects) {
    if (counter->spread == nullptr || pod.phase != PodPhase::kTerminating)
      counter->add(node, sign * amount);
  }
}

std::vector<InterPodIndex::Effect> InterPodIndex::effects_of(const PodTemplate& other) {
  std::vector<Effect> effects;
  for (const HostPort& own : pod_->host_ports) {
    for (const HostPort& theirs : other.host_ports) {
      if (own.clashes_with(theirs)) effects.push_back({ports_, 1});
    }
  }
  for (std::size_t i = 0; i < spread_.size(); ++i) {
    if (selects(pod_->spread[i], *pod_, other)) effects.push_back({spread_[i], 1});
  }
  add_affinity_effects(other, effects);
  return effects;
}

void InterPodIndex::add_affinity_effects(const PodTemplate& other, std::vector<Effect>& effects) {
  const SchedulerSettings& settings = cluster_->catalog().settings();
  const auto add = [&](const std::vector<PodAffinityTerm>& terms, const PodTemplate& owner,
                       const PodTemplate& subject, Counters& counters, int unweighted) {
    for (const PodAffinityTerm& term : terms) {
      if (!selects(term, owner, subject, settings)) continue;
      effects.push_back(
          {counter_in(counters, term.topology_key), term.weight != 0 ? term.weight : unweighted});
    }
  };
  add(pod_->pod_affinity.forbidden, *pod_, other, forbidden_, 1);
  add(pod_->pod_affinity.preferred, *pod_, other, preferred_, 0);
  add(other.pod_affinity.forbidden, other, *pod_, forbidden_by_others_, 1);
  add(other.pod_affinity.preferred, other, *pod_, preferred_, 0);
  add(other.pod_affinity.required, other, *pod_, preferred_, required_affinity_weight_);
  const auto selects_other = [&](const auto& term) {
    return selects(term, *pod_, other, settings);
  };
  if (!std::ranges::all_of(pod_->pod_affinity.required, selects_other)) return;
  for (Counter* counter : required_) effects.push_back({counter, 1});
}

Reason InterPodIndex::check(NodeId node) {
  if (const Reason reason = check_spread(node); reason != Reason::kNone) return reason;
  if (!has_required_affinity(node)) return Reason::kPodAffinity;
  const auto occupied = [&](const auto& entry) { return entry.second->at(node) > 0; };
  if (std::ranges::any_of(forbidden_, occupied)) return Reason::kAntiAffinity;
  return std::ranges::any_of(forbidden_by_others_, occupied) ? Reason::kOthersAntiAffinity
                                                             : Reason::kNone;
}

InterPodIndex::QuickFilter InterPodIndex::quick_filter() {
  QuickFilter made;
  if (ports_ != nullptr) made.limits_.emplace_back(ports_, 0);
  for (Counter* counter : spread_) {
    if (counter->spread->hard) made.limits_.emplace_back(counter, most_allowed(*counter));
  }
  for (const Counters* counters : {&forbidden_, &forbidden_by_others_}) {
    for (const auto& [key, counter] : *counters) made.limits_.emplace_back(counter, 0);
  }
  return made;
}

std::int64_t InterPodIndex::most_allowed(Counter& counter) {
  if (!counter.least) {
    int domains = 0;
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    for (const Domain& domain : counter.domains) {
      if (domain.nodes == 0) continue;
      ++domains;
      least = std::min(least, domain.sum);
    }
    counter.least = domains < std::max(1, counter.spread->min_domains) ? 0 : least;
  }
  return *counter.least + counter.spread->max_skew - (counter.selects_itself ? 1 : 0);
}

Reason InterPodIndex::check_spread(NodeId node) {
  for (Counter* counter : spread_) {
    if (!counter->spread->hard) continue;
    if (!counter->has(node)) return Reason::kSpreadKey;
    if (counter->at(node) > most_allowed(*counter)) return Reason::kSpread;
  }
  return Reason::kNone;
}

// The first of a set of pods with affinity for each other may go to any node that has the topology
// keys.
bool InterPodIndex::has_required_affinity(NodeId node) const {
  const auto for_all = [&](auto test) { return std::ranges::all_of(required_, test); };
  if (for_all([&](const Counter* counter) { return counter->at(node) > 0; })) return true;
  return for_all(
             [&](const Counter* counter) { return counter->has(node) && counter->total == 0; }) &&
         std::ranges::all_of(pod_->pod_affinity.required, [&](const auto& term) {
           return selects(term, *pod_, *pod_, cluster_->catalog().settings());
         });
}

bool InterPodIndex::has_preferences() const {
  return !preferred_.empty() || !std::ranges::all_of(pod_->spread, &SpreadConstraint::hard);
}

void InterPodIndex::score(std::span<RatedNode> nodes) const {
  if (nodes.empty()) return;
  score_spread(nodes);
  score_affinity(nodes);
}

void InterPodIndex::score_spread(std::span<RatedNode> nodes) const {
  std::vector<std::size_t> soft;
  for (std::size_t i = 0; i < spread_.size(); ++i) {
    if (!pod_->spread[i].hard) soft.push_back(i);
  }
  std::vector<std::pair<RatedNode*, double>> scored;
  for (RatedNode& each : nodes) {
    if (std::ranges::all_of(soft, [&](std::size_t i) { return spread_[i]->has(each.node); }))
      scored.emplace_back(&each, 0);
  }
  if (soft.empty() || scored.empty()) return;
  for (const std::size_t i : soft) {
    std::vector<char> seen(spread_[i]->domains.size());
    for (const auto& [each, raw] : scored) seen[spread_[i]->node_entries[each->node].domain] = 1;
    const double weight = std::log(static_cast<double>(std::ranges::count(seen, 1) + 2));
    for (auto& [each, raw] : scored) {
      raw +=
          static_cast<double>(spread_[i]->at(each->node)) * weight + (pod_->spread[i].max_skew - 1);
    }
  }
  const auto rounded = [](const auto& entry) { return std::llround(entry.second); };
  const auto [least, most] = std::ranges::minmax(scored | std::views::transform(rounded));
  for (const auto& entry : scored) {
    entry.first->spread =
        most == 0 ? kMaxScore
                  : static_cast<int>(kMaxScore * (most + least - rounded(entry)) / most);
  }
}

void InterPodIndex::score_affinity(std::span<RatedNode> nodes) const {
  if (preferred_.empty()) return;
  const auto raw = [&](const RatedNode& each) {
    std::int64_t sum = 0;
    for (const auto& [key, counter] : preferred_) sum += counter->at(each.node);
    return sum;
  };
  const auto [least, most] = std::ranges::minmax(nodes | std::views::transform(raw));
  if (least == most) return;
  for (RatedNode& each : nodes) {
    const double share = static_cast<double>(raw(each) - least) / static_cast<double>(most - least);
    each.pod_affinity = static_cast<int>(kMaxScore * share);
  }
}

}  // namespace muster
