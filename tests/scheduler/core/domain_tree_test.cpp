#include <gmock/gmock.h>

#include "scheduler/core/state/cluster.hpp"
#include "scheduler/core/state/transaction.hpp"
#include "scheduler/core/topology/domain_room.hpp"

namespace muster {
namespace {

using testing::ElementsAre;

class Domains : public testing::Test {
 protected:
  Domains() {
    PodTemplate pod;
    pod.main_container().requests = {{"cpu", Quantity::whole(3)}};
    cls = catalog.intern(pod, SchedulerId{0});
  }

  NodeId add(const Labels& labels) {
    const ResourceList room = {{"cpu", Quantity::whole(8)}, {"pods", Quantity::whole(9)}};
    return cluster.add_node(cluster.intern({.labels = labels}), catalog.resources().dense(room));
  }
  [[nodiscard]] DomainTree tree() const {
    const std::vector<std::string> levels = {"block", "rack"};
    return DomainTree::by_labels(cluster.nodes(), levels, [](const NodeKind&) { return true; });
  }

  Catalog catalog{ResourceTable({}), {}};
  Cluster cluster{catalog, RandomStream(1)};
  ClassId cls{};
};

TEST_F(Domains, AreToldApartByTheirWholePathAndLeaveOutUnlabelledNodes) {
  add({{"block", "b"}, {"rack", "1"}});
  const NodeId first = add({{"block", "a"}, {"rack", "1"}});
  const NodeId loose = add({{"block", "a"}});
  const DomainTree domains = tree();
  std::vector<std::string> paths;
  for (const DomainId rack : domains.widest_up_to(1))
    paths.push_back(domains[domains[rack].parent].name + domains[rack].name);
  EXPECT_THAT(paths, ElementsAre("a1", "b1"));
  EXPECT_EQ(domains.lowest_of(loose), kNo<DomainId>);
  EXPECT_EQ(domains[domains.widest_up_to(2, domains.lowest_of(first))].name, "a");
  EXPECT_TRUE(domains.is_current(cluster.nodes()));
  cluster.remove_node(loose);
  EXPECT_FALSE(domains.is_current(cluster.nodes()));
}

TEST_F(Domains, CountWholePodsOnEachNodeAsPodsComeAndGo) {
  const NodeId node = add({{"block", "a"}, {"rack", "1"}});
  add({{"block", "a"}, {"rack", "1"}});
  add({{"block", "a"}, {"rack", "2"}});
  const DomainTree domains = tree();
  DomainRoom room(cluster.nodes(), domains,
                  [&](NodeId each) { return pods_that_fit(cluster.nodes(), each, catalog[cls]); });
  // Two nodes of 8 cores hold four pods of 3, and not five.
  EXPECT_EQ(room[domains.lowest_of(node)], 4);
  {
    Transaction trial(cluster);
    trial.place(cluster.create_pod(cls, kNo<GroupId>, {}), node);
    room.catch_up();
    EXPECT_EQ(room[domains.lowest_of(node)], 3);
    EXPECT_EQ(room[DomainTree::kRoot], 5);
  }
  room.catch_up();
  EXPECT_EQ(room[DomainTree::kRoot], 6);
}

}  // namespace
}  // namespace muster
