#include "scheduler/volcano/actions/victims.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace muster::volcano {
namespace {

constexpr double kShareTolerance = 1e-6;

// One plugin's PreemptableFn or ReclaimableFn. It must see the candidates in order, because it
// counts the victims that it has already allowed.
class VictimFilter {
 public:
  VictimFilter(Session& session, Plugin plugin, PodId preemptor)
      : session_(&session), cluster_(&session.cluster()), plugin_(plugin), preemptor_(preemptor) {}

  static bool has_opinion(Plugin plugin, bool reclaiming) {
    if (plugin == Plugin::kGang || plugin == Plugin::kConformance) return true;
    return reclaiming ? plugin == Plugin::kProportion || plugin == Plugin::kCapacity
                      : plugin == Plugin::kPriority || plugin == Plugin::kDrf;
  }

  bool allows(PodId pod) {
    switch (plugin_) {
      case Plugin::kPriority:
        return has_lower_priority(pod);
      case Plugin::kGang:
        return is_above_minimum(pod);
      case Plugin::kConformance:
        return !is_critical(*cluster_->class_of(pod).pod);
      case Plugin::kDrf:
        return keeps_larger_share(pod);
      default:
        return queue_can_spare(pod);
    }
  }

 private:
  [[nodiscard]] GroupId group_of(PodId pod) const { return (*cluster_)[pod].group; }

  static bool is_critical(const PodTemplate& pod) {
    return pod.name_space == "kube-system" ||
           pod.priority_class_name == "system-cluster-critical" ||
           pod.priority_class_name == "system-node-critical";
  }

  [[nodiscard]] bool has_lower_priority(PodId pod) const {
    if (group_of(pod) == group_of(preemptor_)) {
      return cluster_->class_of(pod).priority < cluster_->class_of(preemptor_).priority;
    }
    return cluster_->spec_of(group_of(pod)).priority <
           cluster_->spec_of(group_of(preemptor_)).priority;
  }

  // The resources of the victims allowed so far from the group with this index.
  Amounts& given_by(std::uint32_t index) {
    return given_.try_emplace(index, Amounts::Zero(cluster_->catalog().resources().size()))
        .first->second;
  }

  bool is_above_minimum(PodId pod) {
    const Group& group = (*cluster_)[group_of(pod)];
    return group.held + group.succeeded - given_by(index_of(group_of(pod)))[kPods]++ >
           cluster_->spec_of(group_of(pod)).min_member;
  }

  bool keeps_larger_share(PodId pod) {
    const Amounts change = -(given_by(index_of(group_of(pod))) += cluster_->class_of(pod).request);
    return dominant_share(*cluster_, group_of(preemptor_),
                          &cluster_->class_of(preemptor_).request) <=
           dominant_share(*cluster_, group_of(pod), &change) + kShareTolerance;
  }

  bool queue_can_spare(PodId pod) {
    const auto claim_of = [&](PodId each) {
      return Queues::Claim{cluster_->spec_of(group_of(each)).queue, &cluster_->class_of(each)};
    };
    return session_->queues().give_up(claim_of(pod), claim_of(preemptor_), losses_);
  }

  Session* session_;
  const Cluster* cluster_;
  Plugin plugin_;
  PodId preemptor_;
  std::map<std::uint32_t, Amounts> given_;
  Queues::Losses losses_;
};

}  // namespace

void sort_for_eviction(std::span<PodId> pods, PodId preemptor, Session& session) {
  const Cluster& cluster = session.cluster();
  const PluginTiers& rules = session.rules();
  const auto rank_of = [&](PodId pod) {
    const GroupId group = cluster[pod].group;
    return std::tuple(cluster.spec_of(group).queue, rules.key_of(group).ranks,
                      rules.task_order(pod), pod);
  };
  std::vector<decltype(rank_of({}))> ranked(pods.size());
  std::ranges::transform(pods, ranked.begin(), rank_of);
  const QueueId own = cluster.spec_of(cluster[preemptor].group).queue;
  std::ranges::stable_sort(ranked, [&](const auto& first, const auto& second) {
    if (std::get<QueueId>(first) == std::get<QueueId>(second)) return second < first;
    return session.queues().yields_before(std::get<QueueId>(first), std::get<QueueId>(second), own);
  });
  std::ranges::copy(ranked | std::views::elements<3>, pods.begin());
}

std::vector<PodId> choose_victims(Session& session, const Voters& voters, bool reclaiming,
                                  PodId preemptor, std::vector<PodId> candidates) {
  sort_for_eviction(candidates, preemptor, session);
  for (const auto& tier : voters) {
    std::vector<PodId> victims;
    for (const Plugin plugin : tier) {
      if (!VictimFilter::has_opinion(plugin, reclaiming)) continue;
      VictimFilter filter(session, plugin, preemptor);
      std::vector<PodId> allowed;
      for (const PodId pod : candidates) {
        if (filter.allows(pod)) allowed.push_back(pod);
      }
      if (allowed.empty()) {
        victims.clear();
        break;
      }
      if (victims.empty()) {
        victims = std::move(allowed);
      } else {
        std::erase_if(victims, [&](PodId pod) { return std::ranges::count(allowed, pod) == 0; });
      }
    }
    if (!victims.empty()) return victims;
  }
  return {};
}

}  // namespace muster::volcano
