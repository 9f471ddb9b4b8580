#include "scheduler/core/placement/score_batch.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "scheduler/core/state/transaction.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"
#include "scheduler/volcano/config.hpp"
#include "scheduler/volcano/session/volcano_policy.hpp"

namespace muster {
namespace {

// Nodes and pods of odd sizes, with some that have or ask for none of a resource, or a petabyte.
class OddCluster {
 public:
  explicit OddCluster(std::uint64_t seed) : random_(seed) {
    for (int shape = 0; shape < 8; ++shape) {
      PodTemplate pod;
      pod.main_container().requests = sizes(1);
      classes.push_back(catalog.intern(pod, {}));
    }
    Transaction binding(cluster);
    for (int count = 0; count < 150; ++count) {
      ResourceList size = sizes(4);
      size["pods"] = Quantity::whole(4);
      if (random_() % 16 == 0) size["memory"] = Quantity::mebibytes(1 << 30);
      nodes.push_back(cluster.add_node(cluster.intern({}), catalog.resources().dense(size)));
      // A dump can show a node with more than it holds.
      for (auto pods = random_() % 5; pods > 0; --pods)
        binding.place(cluster.create_pod(classes[random_() % classes.size()], kNo<GroupId>, {}),
                      nodes.back());
    }
    Cycle cycle;
    binding.commit(cycle);
  }

  // Requires `policy` to rate every node as `score_of` does.
  template <typename ScoreOf>
  void check(const NodePolicy& policy, ScoreOf score_of) const {
    std::vector<Score> scores(nodes.size());
    for (const ClassId id : classes) {
      const PodClass& cls = catalog[id];
      policy.rate(cls, nodes, scores);
      for (const NodeId node : nodes)
        RC_ASSERT(scores[index_of(node)] ==
                  (cluster.nodes().has_room(node, cls) ? score_of(node, cls) : kNoFit));
    }
  }

 private:
  ResourceList sizes(std::uint64_t scale) {
    ResourceList list;
    if (random_() % 8 != 0) list["cpu"] = Quantity::thousandths(250 * (random_() % (16 * scale)));
    if (random_() % 8 != 0) list["memory"] = Quantity::whole(random_() % (scale << 33));
    if (random_() % 4 == 0) list["nvidia.com/gpu"] = Quantity::whole(random_() % (2 * scale));
    return list;
  }

  SchedulerSettings any_settings() {
    const auto weight = [&] { return static_cast<int>(random_() % 4); };
    SchedulerSettings settings;
    KubeProfile& profile = settings.profiles.front();
    if (random_() % 2 == 0) profile.strategy.type = FitStrategy::Type::kMostAllocated;
    volcano::VolcanoConfig& volcano = settings.plugins.edit<volcano::VolcanoConfig>();
    for (int* each :
         {&profile.fit_weight, &profile.balance_weight, &volcano.least_requested_weight,
          &volcano.most_requested_weight, &volcano.balance_weight, &volcano.binpack_weight,
          &volcano.binpack_resources["cpu"], &volcano.binpack_resources["memory"]}) {
      *each = weight();
    }
    return settings;
  }

  RandomStream random_;

 public:
  Catalog catalog{ResourceTable({"nvidia.com/gpu"}), any_settings()};
  Cluster cluster{catalog, random_};
  std::vector<ClassId> classes;
  std::vector<NodeId> nodes;
};

RC_GTEST_PROP(ScoreBatch, GivesTheSameBitsAsOneNodeAtATime, (std::uint64_t seed)) {
  const OddCluster odd(seed);
  const kube::KubePolicy kube(odd.cluster);
  odd.check(kube, [&](NodeId node, const PodClass& cls) -> Score {
    return kube.profile(cls).fit_weight * kube.fit_score(node, cls) +
           kube.profile(cls).balance_weight * kube.balance_score(node, cls);
  });
  const volcano::VolcanoPolicy volcano(odd.cluster, {});
  odd.check(volcano, [&](NodeId node, const PodClass& cls) { return volcano.score(node, cls); });
}

}  // namespace
}  // namespace muster
