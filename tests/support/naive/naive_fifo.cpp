#include <algorithm>

#include "scheduler/core/state/transaction.hpp"
#include "scheduler/fifo/fifo_scheduler.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"
#include "tests/support/naive/naive.hpp"

namespace muster::naive {
namespace {

class Fifo final : public Restless {
 public:
  using Restless::Restless;

 private:
  void decide(Cycle& cycle) override {
    std::vector<GroupId> groups;
    for (const GroupId group : cluster->groups().ids()) {
      if ((*cluster)[group].exists() && cluster->spec_of(group).scheduler == id)
        groups.push_back(group);
    }
    std::ranges::sort(groups, {}, [&](GroupId group) { return (*cluster)[group].age.arrival; });
    for (const GroupId group : groups) {
      const Group& state = (*cluster)[group];
      const int minimum = cluster->spec_of(group).min_member;
      if (state.pending == 0 || (state.held == 0 && state.pending < minimum)) continue;
      Transaction trial(*cluster);
      for (const PodId pod : fifo::pods_to_place(*cluster, group)) {
        const auto node = best_node(cluster->class_of(pod), kube::KubePolicy(*cluster), *cluster);
        if (node) trial.place(pod, *node);
      }
      if (state.held < minimum && state.pending > 0) return;
      trial.commit(cycle);
    }
  }
};

}  // namespace

std::unique_ptr<Scheduler> make_fifo(Cluster& cluster, SchedulerId id) {
  return std::make_unique<Fifo>(cluster, id);
}

}  // namespace muster::naive
