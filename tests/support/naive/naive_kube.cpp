#include <algorithm>
#include <map>

#include <ranges>
#include <set>
#include "scheduler/core/state/transaction.hpp"
#include "scheduler/kube/backoff.hpp"
#include "scheduler/kube/placement/preemption.hpp"
#include "tests/support/naive/naive.hpp"

namespace muster::naive {
namespace {

class Kube final : public Restless {
 public:
  using Restless::Restless;

 private:
  // What the queue knows of one pod.
  struct Queued {
    PodId pod;
    kube::FailedAttempts attempts;
    // The number of the pod's last refusal among those of all pods.
    std::uint64_t turn = 0;
    bool is_unschedulable = false;
    bool was_nominated = false;
  };

  void decide(Cycle& cycle) override {
    for (const PodId pod : pending()) {
      const Queued entry{.pod = pod,
                         .attempts = {cycle.now},
                         .was_nominated = (*cluster)[pod].nominated != kNo<NodeId>};
      queue_.try_emplace((*cluster)[pod].sequence, entry);
    }
    do {
      std::erase_if(queue_, [&](const auto& each) {
        return !cluster->is({each.second.pod, each.first}, PodPhase::kPending);
      });
      wake(cycle.now);
      run_pass(cycle);
    } while (cluster->room_revision() != room_seen_);
  }

  void wake(Millis now) {
    if (cluster->room_revision() == room_seen_) return;
    const bool registered = cluster->registration_revision() > room_seen_;
    const bool freed =
        cluster->freed_revision() > std::exchange(room_seen_, cluster->room_revision());
    const bool added =
        std::exchange(node_count_, cluster->nodes().count()) < cluster->nodes().count();
    const bool waited =
        std::ranges::any_of(queue_, [](const auto& each) { return each.second.is_unschedulable; });
    const auto last = cluster->nodes().last_change_of_kind();
    const bool nodes_changed = std::exchange(nodes_seen_, last) != last;
    for (auto& [sequence, each] : queue_) {
      const PodClass& cls = cluster->class_of(each.pod);
      const bool is_eligible = std::ranges::any_of(cluster->nodes().slots(), [&](NodeId node) {
        return eligibility_on(node, cls, *cluster).allowed();
      });
      const bool may_preempt =
          cls.may_preempt && cls.priority > cluster->catalog().lowest_priority();
      if (!each.is_unschedulable ||
          !(each.was_nominated || chooser_.checks_inter_pod((*cluster)[each.pod].cls) ||
            (is_eligible &&
             (freed || (registered && (cls.request <= cluster->last_registered()).all()) ||
              (nodes_changed && (may_preempt || best_node(cls, policy_, *cluster)))))))
        continue;
      each.is_unschedulable = false;
      each.attempts.add_flushes_until(now, {});
    }
    if (freed) ++frees_by_instant_[now];
    std::size_t early = 0;
    if (registered && added) {
      early = 1 + cluster->break_tie(4);
    } else if (freed && frees_by_instant_[now] == 2 &&
               std::cmp_less(4 + cluster->break_tie(32), cluster->pending_count())) {
      early = 4 + cluster->break_tie(32);
    }
    if (!waited) return;
    const std::vector<Queued*> order = in_order(now);
    for (Queued* each : order | std::views::take(early)) {
      each->attempts.add(now, {});
      each->turn = ++turns_;
    }
  }

  std::vector<Queued*> in_order(Millis now) {
    std::vector<Queued*> order;
    for (auto& [sequence, each] : queue_) {
      if (!each.is_unschedulable) order.push_back(&each);
    }
    std::ranges::stable_sort(order, {}, [&](const Queued* each) {
      const kube::FailedAttempts& attempts = each->attempts;
      const bool backs_off = attempts.count > 0 && attempts.is_backing_off(now, {});
      return std::tuple(backs_off ? attempts.backoff_end({}) : -1, -priority(each->pod),
                        attempts.last, attempts.count == 0, each->turn);
    });
    return order;
  }

  // Once a pod is refused, so is the rest of its class for the rest of the pass.
  void run_pass(Cycle& cycle) {
    std::set<ClassId> refused;
    for (Queued* each : in_order(cycle.now)) {
      const ClassId cls = (*cluster)[each->pod].cls;
      while ((each->was_nominated || !refused.contains(cls)) && attempt(each->pod, cycle))
        each->was_nominated = true;
      if ((*cluster)[each->pod].phase != PodPhase::kPending) continue;
      if (!each->was_nominated) refused.insert(cls);
      each->attempts.add(cycle.now, {});
      each->turn = ++turns_;
      each->is_unschedulable = true;
    }
  }

  [[nodiscard]] std::int64_t priority(PodId pod) const { return cluster->class_of(pod).priority; }

  [[nodiscard]] std::vector<PodId> pending() const {
    std::vector<PodId> pods;
    for (const PodId pod : cluster->pods().ids()) {
      if ((*cluster)[pod].phase == PodPhase::kPending && cluster->class_of(pod).scheduler == id)
        pods.push_back(pod);
    }
    return pods;
  }

  kube::NodeFilter filter_for(PodId pod) {
    return {*cluster, policy_, chooser_, (*cluster)[pod].cls, pod};
  }

  // Returns whether the pod has preempted.
  bool attempt(PodId pod, Cycle& cycle) {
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
    if (node) {
      Transaction binding(*cluster);
      if (has_nomination) binding.withdraw(pod);
      binding.place(pod, *node);
      binding.commit(cycle);
      return false;
    }
    if (usable && std::ranges::any_of(cluster->pods_on(nominated), is_leaving_lesser)) return false;
    if (has_nomination) cluster->nominate(pod, kNo<NodeId>);
    if (cls.may_preempt) preempt(pod, cycle);
    return (*cluster)[pod].nominated != kNo<NodeId>;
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

  // By Pod::sequence.
  std::map<std::uint64_t, Queued> queue_;
  std::map<Millis, int> frees_by_instant_;
  std::uint64_t turns_ = 0;
  std::size_t node_count_ = 0;
  std::uint64_t room_seen_ = 0;
  ChangeLog::Position nodes_seen_ = ChangeLog::kStart;
  kube::KubePolicy policy_{*cluster};
  NodeChooser chooser_{*cluster, policy_};
};

}  // namespace

std::unique_ptr<Scheduler> make_kube(Cluster& cluster, SchedulerId id) {
  return std::make_unique<Kube>(cluster, id);
}

}  // namespace muster::naive
