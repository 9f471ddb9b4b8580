#include "tests/support/initialised.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

// A node for each entry of `places`, whose two letters are its block and its rack.
std::string nodes_at(const std::string& pool, const std::vector<std::string>& places) {
  std::string dump;
  for (const std::string& place : places) {
    dump += dumped_node(
        fmt::format("{}-{}", pool, dump.size()),
        fmt::format("pool: {}, corp.io/hall: {}, corp.io/rack: {}", pool, place[0], place));
  }
  return dump;
}

const std::string kHallsAndRacks = R"(---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: Topology, metadata: {name: fabric}, spec: {levels: [
  {nodeLabel: corp.io/hall}, {nodeLabel: corp.io/rack}, {nodeLabel: kubernetes.io/hostname}]}}
)";

std::string topology_of(const Initialised& first, std::size_t pool = 0) {
  return first.scenario["nodePools"][pool].value("topology", nlohmann::json()).dump();
}

TEST(InitLayout, GivesEvenRacksOneSize) {
  const Initialised first(nodes_at("p", {"bq", "ap", "aq", "ap", "aq", "bp", "bp"}) +
                          kHallsAndRacks);
  EXPECT_THAT(first.pools(), ElementsAre("p 7"));
  EXPECT_EQ(topology_of(first),
            R"([{"label":"corp.io/hall","nodes":4},{"label":"corp.io/rack","nodes":2}])");
}

TEST(InitLayout, ListsUnevenRacksAndFindsThemWithNoTopologyObject) {
  const Initialised first(nodes_at("p", {"ap", "aq", "aq", "aq", "ar", "as", "as", "at"}));
  EXPECT_EQ(topology_of(first), R"([{"label":"corp.io/rack","nodes":[3,2,1]}])");
}

TEST(InitLayout, NamesTheDomainsThatPoolsShare) {
  const Initialised first(nodes_at("p", {"ap", "ap"}) + nodes_at("q", {"aq"}) + kHallsAndRacks);
  EXPECT_EQ(topology_of(first, 1), R"([{"label":"corp.io/hall","nodes":1,"values":["a"]},)"
                                   R"({"label":"corp.io/rack","nodes":1}])");
}

TEST(InitLayout, KeepsNodesThatAreInNoRackApart) {
  const Initialised first(nodes_at("p", {"ap", "ap"}) + dumped_node("loose", "pool: p") +
                          kHallsAndRacks);
  ASSERT_EQ(first.pools().size(), 2);
  for (const auto& pool : first.scenario["nodePools"])
    EXPECT_EQ(pool.contains("topology"), pool["count"] == 2);
}

}  // namespace
}  // namespace muster::test
