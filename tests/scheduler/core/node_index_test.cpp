#include "scheduler/core/placement/node_index.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "scheduler/core/state/transaction.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"
#include "tests/support/naive/naive.hpp"

namespace muster {
namespace {

RC_GTEST_PROP(Tournament, AgreesWithASearchOfEveryScore, (std::uint64_t seed)) {
  RandomStream random(seed);
  std::vector<Score> scores(1 + random() % 600, kNoFit);
  Tournament tournament;
  tournament.build(scores.size(), {}, {});
  for (int step = 0; step < 60; ++step) {
    std::vector<NodeId> nodes = {tournament.best_node(0)};
    for (auto more = random() % (step % 10 == 0 ? 600 : 4); more > 0; --more)
      nodes.push_back(static_cast<NodeId>(random() % scores.size()));
    std::vector<Score> changes;
    changes.reserve(nodes.size());
    for (const NodeId node : nodes)
      changes.push_back(scores[index_of(node)] = static_cast<Score>(random() % 4));
    tournament.set(nodes, changes);

    const Score top = std::ranges::max(scores);
    std::vector<std::size_t> tied;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (scores[i] == top) tied.push_back(i);
    }
    RC_ASSERT(tournament.best().score == top);
    RC_ASSERT(tournament.best().count == tied.size());
    const std::size_t rank = random() % tied.size();
    RC_ASSERT(index_of(tournament.best_node(rank)) == tied[rank]);
  }
}

// A cluster that is changed at random, with more classes than a small index can keep.
class Churn {
 public:
  explicit Churn(std::uint64_t seed) : random_(seed) {
    for (int shape = 1; shape <= 12; ++shape) {
      PodTemplate pod;
      pod.main_container().requests = {{"cpu", Quantity::whole(shape)},
                                       {"memory", Quantity::mebibytes(999 * (13 - shape))}};
      if (shape % 2 == 0) pod.constraints.tolerations.emplace_back();
      classes_.push_back(catalog_.intern(pod, {}));
    }
  }

  ClassId any_class() { return classes_[random_() % classes_.size()]; }

  void bind(ClassId cls, NodeId node) {
    pods_.push_back(cluster.create_pod(cls, kNo<GroupId>, {}));
    Transaction binding(cluster);
    binding.place(pods_.back(), node);
    Cycle cycle;
    binding.commit(cycle);
  }

  void change() {
    const auto dice = random_() % 16;
    if (dice == 0 || cluster.nodes().count() == 0) {
      const ResourceList size = {{"cpu", Quantity::whole(8 + random_() % 3 * 8)},
                                 {"memory", Quantity::mebibytes(32'768)},
                                 {"pods", Quantity::whole(9)}};
      cluster.add_node(any_kind(), catalog_.resources().dense(size));
    } else if (dice == 1) {
      cluster.set_kind(static_cast<NodeId>(random_() % cluster.nodes().slot_count()), any_kind());
    } else if (dice < 8 && !pods_.empty()) {
      std::swap(pods_[random_() % pods_.size()], pods_.back());
      cluster.remove_pod(pods_.back());
      pods_.pop_back();
    }
  }

 private:
  KindId any_kind() {
    NodeKind kind{.cordoned = random_() % 5 == 0};
    for (auto count = random_() % 3; count > 0; --count) {
      kind.taints.push_back({std::to_string(count), "", TaintEffect::kPreferNoSchedule});
    }
    return cluster.intern(kind);
  }

  RandomStream random_;
  Catalog catalog_{ResourceTable({}), {}};
  std::vector<ClassId> classes_;
  std::vector<PodId> pods_;

 public:
  Cluster cluster{catalog_, RandomStream(1)};
};

TEST(NodeIndex, ChoosesAsAScanDoesWhateverItsMemoryBudget) {
  for (const std::size_t budget : {NodeIndex::kDefaultBudget, std::size_t{2000}, std::size_t{0}}) {
    Churn churn(budget);
    const kube::KubePolicy policy(churn.cluster);
    EligibilityTable eligibility(churn.cluster.nodes());
    NodeIndex index(churn.cluster, policy, eligibility, budget);
    int refusals = 0;
    for (int step = 0; step < 1500; ++step) {
      churn.change();
      const ClassId cls = churn.any_class();
      const auto node = index.best_node(cls);
      ASSERT_EQ(node, naive::best_node(churn.cluster.catalog()[cls], policy, churn.cluster))
          << "step " << step;
      if (node) churn.bind(cls, *node);
      refusals += node ? 0 : 1;
    }
    EXPECT_GT(refusals, 100);
    EXPECT_LT(refusals, 1000);
  }
}

TEST(Transaction, LeavesNoTraceUnlessCommitted) {
  Churn churn(1);
  churn.change();
  Cluster& cluster = churn.cluster;
  const NodeId node{0};
  const PodId placed = cluster.create_pod(ClassId{0}, kNo<GroupId>, {});
  const PodId nominated = cluster.create_pod(ClassId{0}, kNo<GroupId>, {});
  const std::uint64_t revision = cluster.revision();
  {
    Transaction trial(cluster);
    trial.place(placed, node);
    trial.nominate(nominated, node);
    EXPECT_EQ(cluster.nodes().requested(node, kCpu), 1000);
  }
  EXPECT_EQ(cluster.nodes().requested(node, kCpu), 0);
  EXPECT_EQ(cluster[placed].phase, PodPhase::kPending);
  EXPECT_FALSE(cluster.has_nominees());
  EXPECT_EQ(cluster.revision(), revision);
  EXPECT_EQ(cluster.bindings(), 0);
}

RC_GTEST_PROP(Scores, PercentEqualsIntegerDivisionAtEveryBoundary, (std::uint64_t seed)) {
  RandomStream random(seed);
  const auto whole = static_cast<std::int64_t>(1 + (random() >> (14 + random() % 40)));
  for (std::int64_t hundredths = 1; hundredths <= 100; ++hundredths) {
    for (const std::int64_t part :
         {(whole * hundredths - 1) / 100, (whole * hundredths + 99) / 100}) {
      RC_ASSERT(percent(part, whole) == part * 100 / whole);
    }
  }
}

TEST(Scores, FollowKubeSchedulersArithmetic) {
  EXPECT_EQ(least_allocated({1000, 4000}, {2, 3}), (75 + 33) / 2);
  EXPECT_EQ(least_allocated({5000, 4000}, {0, 0}), 0);
  EXPECT_EQ(balance({1, 4}, {3, 4}), 75);
  // Shares of 0, 0 and 1 deviate by 0.471.
  EXPECT_EQ(balance({0, 4}, {0, 4}, {8, 8}), 52);
  EXPECT_EQ(taint_score({1, 0}, {3, 0}), 67);
  EXPECT_EQ(affinity_score({0, 10}, {0, 30}), 33);
}

}  // namespace
}  // namespace muster
