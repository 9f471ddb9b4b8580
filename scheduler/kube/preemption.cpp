#include "scheduler/kube/preemption.hpp"

#include <algorithm>
#include <tuple>

namespace muster::kube {
namespace {

constexpr std::size_t kMostHarmsKept = 500'000;

void sort_by_importance(std::vector<PodId>& pods, const Cluster& cluster) {
  std::ranges::sort(pods, {}, [&](PodId pod) {
    return std::tuple(-std::int64_t{cluster.class_of(pod).priority}, cluster[pod].bound_at,
                      cluster[pod].sequence);
  });
}

}  // namespace

std::vector<PodId> victims_on(NodeId node, const PodClass& cls, const Cluster& cluster,
                              const KubePolicy& policy) {
  std::vector<PodId> lower;
  for (const PodId pod : cluster.pods_on(node)) {
    if (cluster.class_of(pod).priority < cls.priority) lower.push_back(pod);
  }
  if (lower.empty()) return {};

  std::vector<Need> spare;
  for (const auto& [resource, amount] : cls.needs) {
    std::int64_t left = policy.room(node, resource, cls) - amount;
    for (const PodId pod : lower) left += cluster.class_of(pod).request[resource];
    if (left < 0) return {};
    spare.push_back({resource, left});
  }

  sort_by_importance(lower, cluster);
  std::vector<PodId> victims;
  for (const PodId pod : lower) {
    const Amounts& request = cluster.class_of(pod).request;
    const bool reprieved = std::ranges::all_of(
        spare, [&](const Need& left) { return request[left.resource] <= left.amount; });
    if (!reprieved) victims.push_back(pod);
    for (Need& left : spare) left.amount -= reprieved ? request[left.resource] : 0;
  }
  return victims;
}

Harm harm_of(std::span<const PodId> victims, const Cluster& cluster) {
  Harm harm{.highest_priority = cluster.class_of(victims.front()).priority,
            .seniority = -cluster[victims.front()].bound_at};
  for (const PodId pod : victims) {
    harm.priority_sum += cluster.class_of(pod).priority + (std::int64_t{1} << 31);
  }
  return harm;
}

std::optional<Preemption> PreemptionSearch::find(ClassId id) {
  const PodClass& cls = cluster_->catalog()[id];
  if (!cls.may_preempt || cls.priority <= cluster_->catalog().lowest_priority())
    return std::nullopt;
  if (harms_kept_ > kMostHarmsKept) {
    surveys_.clear();
    harms_kept_ = 0;
  }
  Survey& survey = surveys_.grown_to(id);
  bring_up_to_date(survey, cls);
  if (survey.harms.empty()) return std::nullopt;

  Harm least = survey.harms.begin()->second;
  std::vector<NodeId> tied;
  for (const auto& [node, harm] : survey.harms) {
    if (harm < least) tied.clear();
    least = std::min(least, harm);
    if (harm == least) tied.push_back(node);
  }
  const NodeId node = tied[cluster_->break_tie(tied.size())];
  return Preemption{node, victims_on(node, cls, *cluster_, *policy_)};
}

void PreemptionSearch::bring_up_to_date(Survey& survey, const PodClass& cls) {
  const NodeTable& nodes = cluster_->nodes();
  const EligibilityTable::Row& row = eligibility_->of(cls);
  const auto look_at = [&](NodeId node) {
    harms_kept_ -= survey.harms.erase(node);
    if (!row[nodes.kind_of(node)].allowed()) return;
    const std::vector<PodId> victims = victims_on(node, cls, *cluster_, *policy_);
    if (victims.empty()) return;
    survey.harms.emplace(node, harm_of(victims, *cluster_));
    ++harms_kept_;
  };
  if (nodes.changes().reaches(survey.seen)) {
    nodes.changes().since(survey.seen, look_at);
  } else {
    for (const NodeId node : nodes.slots()) look_at(node);
  }
  survey.seen = nodes.changes().end();
}

}  // namespace muster::kube
