#include "scheduler/kube/placement/preemption.hpp"

#include <algorithm>

namespace muster::kube {
namespace {

constexpr std::size_t kMostHarmsKept = 500'000;

}  // namespace

std::optional<Preemption> PreemptionSearch::find(ClassId id) {
  const PodClass& cls = cluster_->catalog()[id];
  if (!cls.may_preempt || !policy_->profile(cls).preempts ||
      cls.priority <= cluster_->catalog().lowest_priority()) {
    return std::nullopt;
  }
  if (harms_kept_ > kMostHarmsKept) {
    surveys_.clear();
    harms_kept_ = 0;
  }
  NodeFilter filter(*cluster_, *policy_, *chooser_, id);
  const std::vector<int> allowed = allowances(*cluster_);
  Survey& survey = surveys_.grown_to(id);
  if (!allowed.empty() || chooser_->checks_inter_pod(id)) survey.seen = ChangeLog::kStart;
  bring_up_to_date(survey, filter, allowed);
  if (survey.harms.empty()) return std::nullopt;

  Harm least = survey.harms.begin()->second;
  std::vector<NodeId> tied;
  for (const auto& [node, harm] : survey.harms) {
    if (harm < least) tied.clear();
    least = std::min(least, harm);
    if (harm == least) tied.push_back(node);
  }
  const NodeId node = tied[cluster_->break_tie(tied.size())];
  return Preemption{node, victims_on(node, filter, allowed, *cluster_).pods};
}

void PreemptionSearch::bring_up_to_date(Survey& survey, NodeFilter& filter,
                                        const std::vector<int>& allowed) {
  const NodeTable& nodes = cluster_->nodes();
  const auto look_at = [&](NodeId node) {
    harms_kept_ -= survey.harms.erase(node);
    const Victims victims = victims_on(node, filter, allowed, *cluster_);
    if (victims.pods.empty()) return;
    survey.harms.emplace(node, victims.harm);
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
