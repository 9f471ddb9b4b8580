#include "scheduler/neighbourhood.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace muster {
namespace {

// Gives each node a domain of its own.
const std::string kEachNode;

bool is_left_out(const SpreadConstraint& constraint, const NodeConstraints& wishes,
                 const NodeKind& kind) {
  const auto bars = [&](const Taint& taint) {
    return taint.effect != TaintEffect::kPreferNoSchedule && !tolerated(taint, wishes.tolerations);
  };
  return (constraint.honours_affinity && !wishes.selects(kind.name, kind.labels)) ||
         (constraint.honours_taints && std::ranges::any_of(kind.taints, bars));
}

}  // namespace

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

Neighbourhood::Neighbourhood(const Cluster& cluster, const PodClass& cls,
                             const PreferenceWeights& weights)
    : cluster_(&cluster), pod_(cls.pod), required_affinity_weight_(weights.required_affinity) {
  if (!pod_->host_ports.empty()) ports_ = new_counter(kEachNode);
  for (const PodAffinityTerm& term : pod_->pod_affinity.required)
    required_.push_back(new_counter(term.topology_key));
  add_spread_counters();
  for (const Pod& pod : cluster.pods()) {
    if (pod.node != kNo<NodeId>) count(pod, pod.node, 1);
  }
}

Neighbourhood::Counter* Neighbourhood::new_counter(const std::string& key) {
  const NodeTable& nodes = cluster_->nodes();
  Counter& counter = counters_.emplace_back();
  std::map<std::string_view, int> by_value;
  IdVector<KindId, std::optional<int>> by_kind;
  int domains = 0;
  for (const NodeId node : nodes.slots()) {
    const KindId id = nodes.kind_of(node);
    const NodeKind& kind = nodes.kinds()[id];
    std::optional<int>& domain = by_kind.grown_to(id);
    // A pool's nodes share their labels, all but the hostname.
    if (id != NodeTable::kVacant &&
        (key == kEachNode || (key == kHostnameLabel && kind.name.empty()))) {
      domain = domains++;
    } else if (const auto label = domain ? kind.labels.end() : kind.labels.find(key);
               label != kind.labels.end()) {
      const auto [entry, is_new] = by_value.try_emplace(label->second, domains);
      domains += is_new ? 1 : 0;
      domain = entry->second;
    }
    counter.domains.push_back(domain.value_or(-1));
  }
  counter.sums.resize(domains);
  return &counter;
}

Neighbourhood::Counter* Neighbourhood::counter_in(Counters& counters, const std::string& key) {
  Counter*& counter = counters[key];
  return counter != nullptr ? counter : counter = new_counter(key);
}

// A node counts only if it has the keys of all constraints that are equally hard.
void Neighbourhood::add_spread_counters() {
  const std::vector<SpreadConstraint>& constraints = pod_->spread;
  for (const SpreadConstraint& each : constraints)
    spread_.push_back(new_counter(each.topology_key));
  const NodeTable& nodes = cluster_->nodes();
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    IdVector<KindId, char> left_out;
    for (const NodeKind& kind : nodes.kinds())
      left_out.add(is_left_out(constraints[i], pod_->constraints, kind) ? 1 : 0);
    for (const NodeId node : nodes.slots()) {
      bool ignored = left_out[nodes.kind_of(node)] != 0;
      for (std::size_t j = 0; j < constraints.size(); ++j) {
        ignored |= constraints[j].hard == constraints[i].hard && !spread_[j]->has(node);
      }
      spread_[i]->ignored.push_back(ignored);
    }
  }
}

void Neighbourhood::count(const Pod& pod, NodeId node, int sign) {
  auto& effects = effects_.grown_to(pod.cls);
  if (!effects) effects = effects_of(*cluster_->catalog()[pod.cls].pod);
  for (const auto& [counter, amount] : *effects) {
    const bool spreads = !counter->ignored.empty();
    if (spreads && (counter->ignored[index_of(node)] || pod.phase == PodPhase::kTerminating))
      continue;
    if (!counter->has(node)) continue;
    counter->sums[counter->domains[index_of(node)]] += sign * amount;
    counter->total += sign * amount;
    counter->least.reset();
  }
}

std::vector<Neighbourhood::Effect> Neighbourhood::effects_of(const PodTemplate& other) {
  std::vector<Effect> effects;
  for (const HostPort& own : pod_->host_ports) {
    for (const HostPort& theirs : other.host_ports) {
      if (own.clashes_with(theirs)) effects.push_back({ports_, 1});
    }
  }
  for (std::size_t i = 0; i < spread_.size(); ++i) {
    const LabelSelector& pods = pod_->spread[i].pods;
    if (other.name_space == pod_->name_space && !pods.requirements.empty() &&
        pods.matches(other.labels)) {
      effects.push_back({spread_[i], 1});
    }
  }
  add_affinity_effects(other, effects);
  return effects;
}

void Neighbourhood::add_affinity_effects(const PodTemplate& other, std::vector<Effect>& effects) {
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
  add(pod_->pod_affinity.preferred, *pod_, other, liking_, 0);
  add(other.pod_affinity.forbidden, other, *pod_, forbidden_by_others_, 1);
  add(other.pod_affinity.preferred, other, *pod_, liking_, 0);
  add(other.pod_affinity.required, other, *pod_, liking_, required_affinity_weight_);
  const auto selects_other = [&](const auto& term) {
    return selects(term, *pod_, other, settings);
  };
  if (!std::ranges::all_of(pod_->pod_affinity.required, selects_other)) return;
  for (Counter* counter : required_) effects.push_back({counter, 1});
}

Reason Neighbourhood::check(NodeId node) {
  if (const Reason reason = check_spread(node); reason != Reason::kNone) return reason;
  if (!has_required_company(node)) return Reason::kPodAffinity;
  const auto occupied = [&](const auto& entry) { return entry.second->at(node) > 0; };
  if (std::ranges::any_of(forbidden_, occupied)) return Reason::kAntiAffinity;
  return std::ranges::any_of(forbidden_by_others_, occupied) ? Reason::kOthersAntiAffinity
                                                             : Reason::kNone;
}

Reason Neighbourhood::check_spread(NodeId node) {
  for (std::size_t i = 0; i < spread_.size(); ++i) {
    const SpreadConstraint& constraint = pod_->spread[i];
    Counter& counter = *spread_[i];
    if (!constraint.hard) continue;
    if (!counter.has(node)) return Reason::kSpreadKey;
    if (!counter.least) {
      std::vector<bool> seen(counter.sums.size());
      std::int64_t least = std::numeric_limits<std::int64_t>::max();
      for (std::size_t each = 0; each < counter.domains.size(); ++each) {
        if (counter.ignored[each]) continue;
        seen[counter.domains[each]] = true;
        least = std::min(least, counter.sums[counter.domains[each]]);
      }
      counter.least =
          std::count(seen.begin(), seen.end(), true) < constraint.min_domains ? 0 : least;
    }
    const int itself = constraint.pods.matches(pod_->labels) ? 1 : 0;
    if (counter.at(node) + itself - *counter.least > constraint.max_skew) return Reason::kSpread;
  }
  return Reason::kNone;
}

// The first of a set of pods that ask for each other may go anywhere that has the keys.
bool Neighbourhood::has_required_company(NodeId node) const {
  const auto for_all = [&](auto test) { return std::ranges::all_of(required_, test); };
  if (for_all([&](const Counter* counter) { return counter->at(node) > 0; })) return true;
  return for_all(
             [&](const Counter* counter) { return counter->has(node) && counter->total == 0; }) &&
         std::ranges::all_of(pod_->pod_affinity.required, [&](const auto& term) {
           return selects(term, *pod_, *pod_, cluster_->catalog().settings());
         });
}

void Neighbourhood::score(std::span<RatedNode> nodes) const {
  if (nodes.empty()) return;
  score_spread(nodes);
  score_affinity(nodes);
}

void Neighbourhood::score_spread(std::span<RatedNode> nodes) const {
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
    std::set<int> domains;
    for (const auto& [each, raw] : scored)
      domains.insert(spread_[i]->domains[index_of(each->node)]);
    const double weight = std::log(static_cast<double>(domains.size() + 2));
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

void Neighbourhood::score_affinity(std::span<RatedNode> nodes) const {
  const auto raw = [&](const RatedNode& each) {
    std::int64_t sum = 0;
    for (const auto& [key, counter] : liking_) sum += counter->at(each.node);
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
