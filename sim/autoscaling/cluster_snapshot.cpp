#include "sim/autoscaling/cluster_snapshot.hpp"

#include <algorithm>

#include "scheduler/core/placement/inter_pod_index.hpp"

namespace muster {
namespace {

bool shuns(const PodTemplate& pod, const PodTemplate& other, const SchedulerSettings& settings) {
  return std::ranges::any_of(pod.pod_affinity.forbidden, [&](const PodAffinityTerm& term) {
    return selects(term, pod, other, settings);
  });
}

bool share_a_port(const PodTemplate& pod, const PodTemplate& other) {
  return std::ranges::any_of(pod.host_ports, [&](const HostPort& own) {
    return std::ranges::any_of(other.host_ports,
                               [&](const HostPort& theirs) { return own.clashes_with(theirs); });
  });
}

// The node's values of the labels by which the pod, or another that shuns it, tells places apart.
std::vector<std::string> topology_of(const NodePool& node, const PodTemplate& pod,
                                     const Catalog& catalog) {
  std::vector<std::string> values;
  const auto add = [&](const auto& terms) {
    for (const auto& term : terms) values.push_back(node.label(term.topology_key));
  };
  add(pod.spread);
  add(pod.pod_affinity.required);
  for (const PodTemplate* each : catalog.pods_with_affinity()) add(each->pod_affinity.forbidden);
  return values;
}

}  // namespace

bool Suitability::operator()(ClassId id, std::size_t pool) {
  std::vector<bool>& answers = answers_.grown_to(id);
  if (answers.empty()) {
    const PodClass& cls = compiled_->catalog()[id];
    for (const PoolPlan& plan : compiled_->pools()) {
      answers.push_back((cls.request <= plan.room).all() &&
                        eligibility(cls.pod->constraints, plan.pool->kind).allowed());
    }
  }
  return answers[pool];
}

ClusterSnapshot::ClusterSnapshot(const Cluster& cluster, Suitability& suitability)
    : cluster_(&cluster),
      suitability_(&suitability),
      eligibility_(cluster.nodes()),
      bins_(cluster.nodes().slot_count()) {}

void ClusterSnapshot::expect(std::size_t pool) {
  expected_.push_back(pool);
  bins_.emplace_back();
  shortlists_.clear();
}

void ClusterSnapshot::forget_expected() {
  for (Bin& bin : bins_ | std::views::drop(cluster_->nodes().slot_count())) bin.closed = true;
}

ClusterSnapshot::Shortlist& ClusterSnapshot::shortlist_for(ClassId id) {
  const auto [entry, is_new] = shortlists_.try_emplace(id);
  Shortlist& list = entry->second;
  if (std::exchange(list.undoings, undoings_) != undoings_) list.first = 0;
  if (!is_new) return list;

  const PodClass& cls = cluster_->catalog()[id];
  const NodeTable& nodes = cluster_->nodes();
  const EligibilityTable::Row& kinds = eligibility_.of(cls);
  std::optional<InterPodIndex> around;
  if (cluster_->catalog().has_inter_pod_constraints())
    around.emplace(*cluster_, cls, PreferenceWeights());
  for (const NodeId node : nodes.slots()) {
    if (!kinds[nodes.kind_of(node)].allowed() || !nodes.has_room(node, cls)) continue;
    if (around && (around->ports_clash(node) || around->check(node) != Reason::kNone)) continue;
    list.bins.push_back(index_of(node));
  }
  for (std::size_t i = 0; i < expected_.size(); ++i) {
    if (suits(id, expected_[i])) list.bins.push_back(nodes.slot_count() + i);
  }
  return list;
}

bool ClusterSnapshot::has_room(std::size_t index, ClassId cls) const {
  const Bin& bin = bins_[index];
  if (bin.closed) return false;
  if (bin.guests.empty()) return true;
  const NodeTable& nodes = cluster_->nodes();
  const auto idle = [&](ResourceId resource) {
    if (index < nodes.slot_count()) return nodes.idle(static_cast<NodeId>(index), resource);
    return suitability_->compiled().pools()[expected_[index - nodes.slot_count()]].room[resource];
  };
  return std::ranges::all_of(cluster_->catalog()[cls].needs,
                             [&](const Need& need) {
                               return bin.taken[need.resource] + need.amount <= idle(need.resource);
                             }) &&
         !clashes(cls, bin.guests);
}

bool ClusterSnapshot::place(ClassId cls) {
  Shortlist& list = shortlist_for(cls);
  while (list.first < list.bins.size() && !has_room(list.bins[list.first], cls)) ++list.first;
  if (list.first == list.bins.size()) return false;
  put(list.bins[list.first], cls);
  return true;
}

void ClusterSnapshot::put(std::size_t index, ClassId cls) {
  Bin& bin = bins_[index];
  const Amounts& request = cluster_->catalog()[cls].request;
  if (bin.guests.empty()) bin.taken.setZero(request.size());
  bin.taken += request;
  bin.guests.push_back(cls);
  steps_.push_back({index, cls});
}

void ClusterSnapshot::close(NodeId node) {
  if (!std::exchange(bins_[index_of(node)].closed, true))
    steps_.push_back({index_of(node), kNo<ClassId>});
}

std::span<const ClassId> ClusterSnapshot::guests_of(NodeId node) const {
  return bins_[index_of(node)].guests;
}

void ClusterSnapshot::undo_to(std::size_t mark) {
  for (; steps_.size() > mark; steps_.pop_back(), ++undoings_) {
    const auto [index, cls] = steps_.back();
    Bin& bin = bins_[index];
    if (cls == kNo<ClassId>) {
      bin.closed = false;
    } else {
      bin.taken -= cluster_->catalog()[cls].request;
      bin.guests.pop_back();
    }
  }
}

bool ClusterSnapshot::suits(ClassId cls, std::size_t pool) {
  return (*suitability_)(cls, pool) &&
         (!cluster_->catalog().has_inter_pod_constraints() ||
          inter_pod_allows(cls, suitability_->compiled().pools()[pool]));
}

bool ClusterSnapshot::inter_pod_allows(ClassId id, const PoolPlan& plan) {
  const PodClass& cls = cluster_->catalog()[id];
  const auto [entry, is_new] =
      company_.try_emplace({id, topology_of(*plan.pool, *cls.pod, cluster_->catalog())});
  if (!is_new) return entry->second;
  if (!scratch_) scratch_ = *cluster_;
  const NodeId node = scratch_->add_node(scratch_->intern(plan.pool->kind), plan.allocatable);
  entry->second = InterPodIndex(*scratch_, cls, {}).check(node) == Reason::kNone;
  scratch_->remove_node(node);
  return entry->second;
}

bool ClusterSnapshot::clashes(ClassId cls, std::span<const ClassId> others) const {
  const Catalog& catalog = cluster_->catalog();
  if (!catalog.has_inter_pod_constraints()) return false;
  const PodTemplate& pod = *catalog[cls].pod;
  return std::ranges::any_of(others, [&](ClassId id) {
    const PodTemplate& other = *catalog[id].pod;
    return share_a_port(pod, other) || shuns(pod, other, catalog.settings()) ||
           shuns(other, pod, catalog.settings());
  });
}

}  // namespace muster
