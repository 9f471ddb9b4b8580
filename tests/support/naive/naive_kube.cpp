#include <algorithm>
#include <map>

#include "scheduler/core/state/transaction.hpp"
#include "scheduler/kube/placement/preemption.hpp"
#include "tests/support/naive/naive.hpp"

namespace muster::naive {
namespace {

class Kube final : public Restless {
 public:
  using Restless::Restless;

 private:
  // After any change, starts again from the most important pod.
  void decide(Cycle& cycle) override {
    std::uint64_t before = 0;
    do {
      before = cluster->revision();
      for (const PodId pod : pending()) {
        attempt(pod, cycle);
        if (cluster->revision() != before) break;
      }
    } while (cluster->revision() != before);
  }

  [[nodiscard]] std::int64_t priority(PodId pod) const { return cluster->class_of(pod).priority; }

  [[nodiscard]] std::vector<PodId> pending() const {
    std::vector<PodId> pods;
    for (const PodId pod : cluster->pods().ids()) {
      if ((*cluster)[pod].phase == PodPhase::kPending && cluster->class_of(pod).scheduler == id) {
        pods.push_back(pod);
      }
    }
    std::ranges::sort(
        pods, {}, [&](PodId pod) { return std::pair(-priority(pod), (*cluster)[pod].sequence); });
    return pods;
  }

  kube::NodeFilter filter_for(PodId pod) {
    return {*cluster, policy_, chooser_, (*cluster)[pod].cls, pod};
  }

  void attempt(PodId pod, Cycle& cycle) {
    const PodClass& cls = cluster->class_of(pod);
    const NodeId nominated = (*cluster)[pod].nominated;
    const bool has_nomination = nominated != kNo<NodeId>;
    const kube::Rejection there =
        has_nomination ? filter_for(pod).check(nominated) : kube::Rejection{};
    const bool usable = there.eviction_could_help;
    const auto node = has_nomination && !there ? nominated : best_node(cls, policy_, *cluster);
    const auto is_leaving_lesser = [&](PodId other) {
      return !(*cluster)[other].held() && priority(other) < priority(pod);
    };
    if (!node && usable && std::ranges::any_of(cluster->pods_on(nominated), is_leaving_lesser))
      return;
    if (nominated != kNo<NodeId>) cluster->nominate(pod, kNo<NodeId>);
    if (node) {
      Transaction binding(*cluster);
      binding.place(pod, *node);
      binding.commit(cycle);
    } else if (cls.may_preempt) {
      preempt(pod, cycle);
    }
  }

  void preempt(PodId pod, Cycle& cycle) {
    kube::NodeFilter filter = filter_for(pod);
    const std::vector<int> allowed = kube::disruptions_allowed(*cluster);
    std::map<kube::PreemptionCost, std::vector<NodeId>> candidates;
    for (const NodeId node : cluster->nodes().slots()) {
      const kube::Victims victims = kube::victims_on(node, filter, allowed, *cluster);
      if (!victims.pods.empty()) candidates[victims.cost].push_back(node);
    }
    if (candidates.empty()) return;
    const std::vector<NodeId>& tied = candidates.begin()->second;
    const NodeId node = tied[cluster->break_tie(tied.size())];
    for (const PodId victim : kube::victims_on(node, filter, allowed, *cluster).pods) {
      if (!(*cluster)[victim].held()) continue;
      cluster->terminate_pod(victim);
      cycle.evictions.push_back({victim, pod});
    }
    for (const PodId other : pending()) {
      if ((*cluster)[other].nominated == node && priority(other) < priority(pod)) {
        cluster->nominate(other, kNo<NodeId>);
      }
    }
    cluster->nominate(pod, node);
  }

  kube::KubePolicy policy_{*cluster};
  NodeChooser chooser_{*cluster, policy_};
};

}  // namespace

std::unique_ptr<Scheduler> make_kube(Cluster& cluster, SchedulerId id) {
  return std::make_unique<Kube>(cluster, id);
}

}  // namespace muster::naive
