#include "scheduler/core/placement/node_index.hpp"

#include <algorithm>
#include <utility>

namespace muster {

NodeIndex::Entry& NodeIndex::up_to_date(ClassId id) {
  const PodClass& cls = cluster_->catalog()[id];
  Entry& entry = entries_.grown_to(id);
  entry.asked_lately = true;
  const ChangeLog::Position now = cluster_->nodes().changes().end();
  if (entry.seen == now && (entry.fitted_nowhere || !entry.bands.empty())) return entry;
  if (can_catch_up(entry)) {
    catch_up(entry, cls);
  } else if (const Row& row = eligibility_->of(cls); !still_fits_nowhere(entry, cls, row)) {
    rebuild(id, row);
  }
  entry.seen = now;
  entry.fitted_nowhere = std::ranges::all_of(
      entry.bands, [](const PreferenceBand& band) { return band.nodes.best().score == kNoFit; });
  return entry;
}

std::optional<NodeId> NodeIndex::best_node(ClassId id) {
  const Entry& entry = up_to_date(id);
  if (entry.fitted_nowhere) return std::nullopt;
  if (entry.bands.size() > 1) return choose(entry, cluster_->catalog()[id]);
  const Tournament& nodes = entry.bands.front().nodes;
  return nodes.best_node(cluster_->break_tie(nodes.best().count));
}

std::vector<RatedNode> NodeIndex::nodes_with_room(ClassId id) {
  std::vector<RatedNode> nodes;
  for (const PreferenceBand& band : up_to_date(id).bands) {
    const auto earlier = std::ssize(nodes);
    band.nodes.visit_at_least(
        0, [&](NodeId node, Score score) { nodes.push_back({node, band.preference, score}); });
    std::ranges::inplace_merge(nodes, nodes.begin() + earlier, {}, &RatedNode::node);
  }
  return nodes;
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
  return std::ranges::all_of(rate(cls, candidates_), [](Score score) { return score == kNoFit; });
}

std::span<const Score> NodeIndex::rate(const PodClass& cls, std::span<const NodeId> nodes) {
  if (scores_.size() < nodes.size()) scores_.resize(nodes.size());
  const std::span<Score> scores = std::span(scores_).first(nodes.size());
  policy_->rate(cls, nodes, scores);
  return scores;
}

void NodeIndex::catch_up(Entry& entry, const PodClass& cls) {
  const NodeTable& nodes = cluster_->nodes();
  for (PreferenceBand& band : entry.bands) {
    nodes.changes_of_kind_since(entry.seen, [&](NodeId node) {
      if (band.kinds[nodes.kind_of(node)] == 0) band.nodes.set({&node, 1}, {&kNoFit, 1});
    });
    const auto changed = nodes.changes().list_since(entry.seen, band.kinds, changed_);
    band.nodes.set(changed, rate(cls, changed));
  }
}

const NodeIndex::Layout& NodeIndex::layout_of(const PodClass& cls, const Row& row) {
  const NodeTable& nodes = cluster_->nodes();
  if (nodes_laid_out_ * sizeof(NodeId) > budget_) {
    layouts_.clear();
    nodes_laid_out_ = 0;
  }
  Layout& layout = layouts_.grown_to(cls.constraints);
  const std::pair now(nodes.last_change_of_kind(), row.size());
  if (layout.as_of == now) return layout;
  if (layout.bands.empty()) nodes_laid_out_ += nodes.slot_count();
  layout = {now};
  IdVector<KindId, std::vector<NodeId>*> band_of;
  for (const Eligibility& verdict : row)
    band_of.add(verdict.allowed() ? &layout.bands[verdict.preference] : nullptr);
  if (layout.bands.empty()) layout.bands.try_emplace({});
  for (const NodeId node : nodes.slots()) {
    if (auto* band = band_of[nodes.kind_of(node)]) band->push_back(node);
  }
  return layout;
}

// A class that has not been queried for a long time is unlikely to be queried again soon. It reuses
// the bands of the last such class, whose memory is still in the processor's cache.
void NodeIndex::find_bands(ClassId id) {
  Entry& entry = entries_[id];
  if (entry.seen != ChangeLog::kStart && cluster_->nodes().changes().reaches(entry.seen)) {
    built_.push_back(id);
    return;
  }
  if (transient_ != kNo<ClassId>) entry.bands.swap(entries_[transient_].bands);
  transient_ = id;
}

void NodeIndex::rebuild(ClassId id, const Row& row) {
  const PodClass& cls = cluster_->catalog()[id];
  const Layout& layout = layout_of(cls, row);
  Entry& entry = entries_[id];
  if (entry.bands.empty()) find_bands(id);
  entry.bands.resize(layout.bands.size());
  entry.kinds = row.size();
  auto band = entry.bands.begin();
  for (const auto& [preference, nodes] : layout.bands) {
    band->preference = preference;
    band->kinds.clear();
    for (const Eligibility& verdict : row)
      band->kinds.add(verdict.allowed() && verdict.preference == preference ? 1 : 0);
    band++->nodes.build(cluster_->nodes().slot_count(), nodes, rate(cls, nodes));
  }

  if (id == transient_) return;
  bytes_ -= entry.bytes;
  entry.bytes = entry.bands.size() * entry.bands.front().nodes.size() * sizeof(Score);
  bytes_ += entry.bytes;
  stay_within_budget(id);
}

// Second-chance eviction: a class that was queried since it was last examined moves to the back.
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

NodeId NodeIndex::choose(const Entry& entry, const PodClass& cls) const {
  const auto feasible = [](const PreferenceBand& band) {
    return band.nodes.best().score != kNoFit;
  };
  Preference most;
  for (const PreferenceBand& band : entry.bands) {
    if (feasible(band)) most = largest(most, band.preference);
  }
  const auto total = [&](const PreferenceBand& band) {
    if (!feasible(band)) return band.nodes.best().score;
    return band.nodes.best().score + preference_score(policy_->weights(cls), band.preference, most);
  };
  Score top = kNoFit;
  for (const PreferenceBand& band : entry.bands) top = std::max(top, total(band));

  const auto tied = [&](const PreferenceBand& band) {
    return total(band) == top ? band.nodes.best().count : 0;
  };
  std::size_t count = 0;
  for (const PreferenceBand& band : entry.bands) count += tied(band);
  std::size_t earlier = cluster_->break_tie(count);
  auto band = entry.bands.begin();
  for (; earlier >= tied(*band); ++band) earlier -= tied(*band);
  return band->nodes.best_node(earlier);
}

}  // namespace muster
