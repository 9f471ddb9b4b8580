#include "scheduler/core/topology/gang_placer.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "base/random.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

// Racks a, b, ... whose nodes a0, a1, ... have room for so many pods.
class RackedNodes {
 public:
  using Rooms = std::vector<std::vector<int>>;

  explicit RackedNodes(const Rooms& racks) {
    for (std::size_t rack = 0; rack < racks.size(); ++rack) {
      const std::string name(1, static_cast<char>('a' + rack));
      for (std::size_t node = 0; node < racks[rack].size(); ++node) {
        const NodeKind kind{name + std::to_string(node), {{"rack", name}}};
        nodes_.add(nodes_.intern(kind), Amounts::Ones(resources_.size()));
        pods.push_back(racks[rack][node]);
      }
    }
    const std::vector<std::string> levels = {"rack", std::string(kHostnameLabel)};
    tree_ = DomainTree::by_labels(nodes_, levels, [](const NodeKind&) { return true; });
  }

  // A leader takes the room of one pod.
  void count(GangRoom& room, std::size_t node) const {
    const bool holds = room.has_leader() && pods[node] > 0;
    room.set(tree_.lowest_of(static_cast<NodeId>(node)),
             {.pods = pods[node],
              .pods_with_leader = pods[node] - (holds ? 1 : 0),
              .holds_leader = holds});
  }

  [[nodiscard]] GangRoom room(const std::vector<SliceLayer>& layers, bool has_leader) const {
    GangRoom room(tree_, layers, has_leader);
    for (std::size_t node = 0; node < pods.size(); ++node) count(room, node);
    return room;
  }

  // Such as "a0:2 a1:1+", where + marks the leader.
  [[nodiscard]] std::string place(GangRoom& room, int count, TopologyMode mode) const {
    const int tier = mode == TopologyMode::kUnconstrained ? room.widest_layer().tier : 2;
    std::vector<std::string> parts;
    for (const GangShare& each :
         place_gang(room, count, mode, tier).value_or(std::vector<GangShare>()))
      parts.push_back(
          fmt::format("{}:{}{}", tree_[each.domain].name, each.pods, each.has_leader ? "+" : ""));
    return joined(parts, " ");
  }

  std::vector<int> pods;

 private:
  ResourceTable resources_{{}};
  NodeTable nodes_{resources_};
  DomainTree tree_{nodes_, [](NodeId) { return std::nullopt; }};
};

TEST(GangPlacer, TakesTheTightestDomainAndTheFewestNodes) {
  using enum TopologyMode;
  struct Case {
    std::string_view name;
    RackedNodes::Rooms racks;
    TopologyMode mode;
    int pods;
    std::string shares;
    std::vector<SliceLayer> layers;
    bool has_leader = false;
  };
  const std::vector<Case> cases = {
      {"the fuller rack that will do", {{4, 4}, {3, 2}, {2, 2}}, kRequired, 5, "b0:3 b1:2"},
      {"the last node is the tightest", {{3, 3, 2, 1}}, kRequired, 7, "a0:3 a1:3 a3:1"},
      {"no rack will do", {{2, 2}, {2, 2}}, kRequired, 5, ""},
      {"a preferred rack overflows", {{2, 2}, {3}, {1}}, kPreferred, 5, "a0:2 a1:2 c0:1"},
      {"scraps are filled first", {{3, 3}, {2, 1}}, kUnconstrained, 5, "a0:2 b0:2 b1:1"},
      {"but one node is better", {{3, 6}, {2, 1}}, kUnconstrained, 5, "a1:5"},
      {"slices waste odd room", {{3, 3}, {2, 2, 2}}, kRequired, 6, "b0:2 b1:2 b2:2", {{1, 2}}},
      {"a leader needs room too", {{2, 2}, {3, 2}}, kRequired, 4, "b0:2+ b1:2", {}, true},
  };
  for (const Case& each : cases) {
    const RackedNodes nodes(each.racks);
    GangRoom room = nodes.room(each.layers, each.has_leader);
    EXPECT_EQ(nodes.place(room, each.pods, each.mode), each.shares) << each.name;
  }
}

TEST(GangPlacer, GivesTheSameAnswerFromKeptCountsAsFromFreshOnes) {
  const std::vector<std::vector<SliceLayer>> shapes = {{}, {{1, 2}}, {{2, 3}}, {{2, 4}, {1, 2}}};
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    RandomStream random(seed);
    RackedNodes nodes(RackedNodes::Rooms(4, std::vector<int>(3, 2)));
    const std::vector<SliceLayer>& layers = shapes[seed % shapes.size()];
    const bool has_leader = seed % 8 == 0;
    GangRoom kept = nodes.room(layers, has_leader);
    for (int step = 0; step < 50; ++step) {
      const std::size_t node = random() % nodes.pods.size();
      nodes.pods[node] = static_cast<int>(random() % 6);
      nodes.count(kept, node);
      GangRoom fresh = nodes.room(layers, has_leader);
      const int pods = kept.widest_layer().size * static_cast<int>(1 + random() % 4);
      const auto mode = static_cast<TopologyMode>(random() % 3);
      ASSERT_EQ(nodes.place(kept, pods, mode), nodes.place(fresh, pods, mode)) << seed;
    }
  }
}

}  // namespace
}  // namespace muster
