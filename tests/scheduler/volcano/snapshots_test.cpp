// Puts the recorded snapshots of Volcano to `place` and to `run`.

#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "tests/support/files.hpp"
#include "tests/support/initialised.hpp"
#include "tests/support/recorded_test.hpp"

namespace muster::test {
namespace {

class VolcanosSnapshots : public RecordedTest, public testing::WithParamInterface<const char*> {
 protected:
  using json = nlohmann::json;

  static std::vector<json> cases() {
    return recordings(std::string("snapshots/") + GetParam() + ".jsonl");
  }
};

TEST_P(VolcanosSnapshots, AreTheDecisionsOfPlace) {
  const std::vector<json> all = cases();
  ASSERT_GE(all.size(), 50);
  for (const json& recorded : all) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    json answer = ask({"place"}, recorded["objects"]);
    for (const auto& [group, fields] : recorded["expected"]["podGroups"].items()) {
      for (const auto& [field, wanted] : fields.items())
        EXPECT_EQ(answer["podGroups"][group][field], wanted) << group << " " << field;
    }
    for (const auto& [pod, node] : recorded["expected"]["placements"].items())
      EXPECT_EQ(answer["placements"][pod], node) << pod;
  }
}

// After an eviction a run goes further than place does, since it has controllers.
TEST_P(VolcanosSnapshots, AreTheDecisionsOfRun) {
  int evicting = 0;
  for (const json& recorded : cases()) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    const json placed = ask({"place"}, recorded["objects"]);
    std::map<std::string, json> nodes;
    std::string first_victim;
    for (const json& event : events_of_run(recorded["objects"])) {
      const std::string pod = event.value("pod", "");
      if (event["event"] == "podBound") nodes.try_emplace(pod, event["node"]);
      if (event["event"] == "podLost" && first_victim.empty()) first_victim = "default/" + pod;
    }
    ASSERT_EQ(first_victim.empty(), placed["evictions"].empty());
    if (!first_victim.empty()) {
      EXPECT_TRUE(placed["evictions"].contains(first_victim)) << first_victim;
      ++evicting;
      continue;
    }
    for (const auto& [pod, node] : placed["placements"].items())
      EXPECT_EQ(nodes[without_namespace(pod)], node) << pod;
    for (const auto& [pod, why] : placed["pending"].items())
      EXPECT_FALSE(nodes.contains(without_namespace(pod))) << pod;
  }
  // Preempt passes over the jobs that have a networkTopology, so fewer of those cases evict.
  EXPECT_GE(evicting, std::string_view(GetParam()).starts_with("volcano-hypernodes") ? 5 : 10);
}

TEST_P(VolcanosSnapshots, GiveTheSameDecisionsOnceRedacted) {
  const std::vector<json> all = cases();
  for (const json& recorded : all | std::views::take(30)) {
    std::string documents;
    for (const json& object : recorded["objects"]) documents += "---\n" + object.dump() + "\n";
    const Reply reply =
        call({"place", folder.write("kept.yaml", snapshot_of_documents(documents)), "-o", "json"});
    ASSERT_EQ(reply.status, 0) << reply.err;
    EXPECT_EQ(reply.json()["placements"], ask({"place"}, recorded["objects"])["placements"])
        << recorded["name"];
  }
}

INSTANTIATE_TEST_SUITE_P(File, VolcanosSnapshots,
                         testing::Values("volcano", "volcano-drawn-1", "volcano-drawn-2",
                                         "volcano-hypernodes-1", "volcano-hypernodes-2",
                                         "volcano-hierarchy"));

}  // namespace
}  // namespace muster::test
