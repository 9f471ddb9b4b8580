#include "scheduler/node_index.hpp"

#include <algorithm>
#include <set>

namespace muster {

std::optional<NodeId> NodeIndex::best_node(ClassId id) {
  const PodClass& cls = cluster_->catalog()[id];
  const Row& row = eligibility_->of(cls);
  Entry& entry = entries_.grown_to(id);
  if (can_catch_up(entry)) {
    catch_up(entry, cls, row);
  } else if (!still_fits_nowhere(entry, cls, row)) {
    rebuild(id, row);
  }
  const auto node = choose(entry, cls);
  entry.seen = cluster_->nodes().changes().end();
  entry.fitted_nowhere = !node;
  entry.asked_lately = true;
  return node;
}

bool NodeIndex::can_catch_up(const Entry& entry) const {
  const NodeTable& nodes = cluster_->nodes();
  return !entry.bands.empty() && nodes.changes().reaches(entry.seen) &&
         entry.kinds == nodes.kinds().size() &&
         entry.bands.front().nodes.size() >= nodes.slot_count();
}

bool NodeIndex::still_fits_nowhere(const Entry& entry, const PodClass& cls, const Row& row) {
  const NodeTable& nodes = cluster_->nodes();
  if (!entry.fitted_nowhere || !entry.bands.empty() || !nodes.changes().reaches(entry.seen)) {
    return false;
  }
  candidates_.clear();
  nodes.changes().since(entry.seen, [&](NodeId node) {
    if (row[nodes.kind_of(node)].allowed()) candidates_.push_back(node);
  });
  rate_candidates(cls);
  return std::ranges::all_of(scores_, [](Score score) { return score == kNoFit; });
}

void NodeIndex::rate_candidates(const PodClass& cls) {
  scores_.resize(candidates_.size());
  policy_->rate(cls, candidates_, scores_);
}

void NodeIndex::catch_up(Entry& entry, const PodClass& cls, const Row& row) {
  const NodeTable& nodes = cluster_->nodes();
  for (Band& band : entry.bands) {
    candidates_.clear();
    nodes.changes().since(entry.seen, [&](NodeId node) {
      const Eligibility& verdict = row[nodes.kind_of(node)];
      if (verdict.allowed() && verdict.preference == band.preference) {
        candidates_.push_back(node);
      } else {
        band.nodes.set(index_of(node), kNoFit);
      }
    });
    rate_candidates(cls);
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      band.nodes.set(index_of(candidates_[i]), scores_[i]);
    }
  }
}

void NodeIndex::rebuild(ClassId id, const Row& row) {
  const NodeTable& nodes = cluster_->nodes();
  Entry& entry = entries_[id];
  std::set<Preference> preferences;
  for (const Eligibility& verdict : row) {
    if (verdict.allowed()) preferences.insert(verdict.preference);
  }
  if (preferences.empty()) preferences.emplace();

  if (entry.bands.empty()) built_.push_back(id);
  entry.bands.resize(preferences.size());
  entry.kinds = row.size();
  auto preference = preferences.begin();
  for (Band& band : entry.bands) {
    band.preference = *preference++;
    candidates_.clear();
    for (const NodeId node : nodes.slots()) {
      const Eligibility& verdict = row[nodes.kind_of(node)];
      if (verdict.allowed() && verdict.preference == band.preference) candidates_.push_back(node);
    }
    rate_candidates(cluster_->catalog()[id]);
    band.nodes.reset(nodes.slot_count());
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      band.nodes.scores()[index_of(candidates_[i])] = scores_[i];
    }
    band.nodes.build();
  }

  bytes_ -= entry.bytes;
  entry.bytes = entry.bands.size() * entry.bands.front().nodes.size() * sizeof(Score);
  bytes_ += entry.bytes;
  stay_within_budget(id);
}

// Second chance: a class that was asked about since its last pass goes to the back of the line.
void NodeIndex::stay_within_budget(ClassId keep) {
  while (bytes_ > budget_ && built_.size() > 1) {
    const ClassId id = built_.front();
    built_.pop_front();
    Entry& entry = entries_[id];
    if (std::exchange(entry.asked_lately, false) || id == keep) {
      built_.push_back(id);
    } else {
      bytes_ -= std::exchange(entry.bytes, 0);
      entry.bands.clear();
    }
  }
}

std::optional<NodeId> NodeIndex::choose(const Entry& entry, const PodClass& cls) const {
  const auto feasible = [](const Band& band) { return band.nodes.best().score != kNoFit; };
  Preference most;
  for (const Band& band : entry.bands) {
    if (feasible(band)) most = largest(most, band.preference);
  }
  const auto total = [&](const Band& band) {
    if (!feasible(band) || entry.bands.size() == 1) return band.nodes.best().score;
    return band.nodes.best().score + preference_score(policy_->weights(cls), band.preference, most);
  };
  Score top = kNoFit;
  for (const Band& band : entry.bands) top = std::max(top, total(band));
  if (top == kNoFit) return std::nullopt;

  const auto tied = [&](const Band& band) {
    return total(band) == top ? band.nodes.best().count : 0;
  };
  std::size_t count = 0;
  for (const Band& band : entry.bands) count += tied(band);
  std::size_t earlier = cluster_->break_tie(count);
  auto band = entry.bands.begin();
  for (; earlier >= tied(*band); ++band) earlier -= tied(*band);
  return static_cast<NodeId>(band->nodes.position_of_best(earlier));
}

}  // namespace muster
