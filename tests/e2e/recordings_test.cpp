#include <gmock/gmock.h>

#include <map>

#include "import/inputs.hpp"
#include "tests/support/recorded_test.hpp"

namespace muster::test {
namespace {

using nlohmann::json;

class Recorded : public RecordedTest {};

json without_zeroes(json scores) {
  for (json& node : scores) {
    const json plugins = node;
    for (const auto& [plugin, score] : plugins.items()) {
      if (score == 0) node.erase(plugin);
    }
  }
  return scores;
}

TEST_F(Recorded, KubeSchedulersDecisionsAreThoseOfExplain) {
  const auto cases = recordings("kube.jsonl");
  ASSERT_GT(cases.size(), 300);
  for (const json& recorded : cases) {
    const json answer = ask({"explain", "--pod", "default/probe"}, recorded["objects"]);
    for (const auto& [field, wanted] : recorded["expected"].items()) {
      const bool by_plugin = field == "pluginScores";
      EXPECT_EQ(by_plugin ? without_zeroes(answer[field]) : answer[field],
                by_plugin ? without_zeroes(wanted) : wanted)
          << recorded["name"] << " " << field;
    }
  }
}

TEST_F(Recorded, KubeSchedulersDecisionsOnVolumesAreThoseOfExplainAndRun) {
  const auto cases = recordings("kube-volumes.jsonl");
  ASSERT_GT(cases.size(), 40);
  for (const json& recorded : cases) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    const json answer = ask({"explain", "--pod", "default/probe"}, recorded["objects"]);
    for (const auto& [field, wanted] : recorded["expected"].items())
      EXPECT_EQ(answer[field], wanted);
    if (!answer["preemption"].is_null()) continue;
    json node;
    for (const json& event : events_of_run(recorded["objects"])) {
      if (event["event"] == "podBound" && event["pod"] == "probe") node = event["node"];
    }
    const json& feasible = recorded["expected"]["feasible"];
    EXPECT_TRUE(feasible.empty() ? node.is_null() : std::ranges::count(feasible, node) == 1)
        << node;
  }
}

TEST_F(Recorded, KubeSchedulersDecisionsAreThoseOfRun) {
  int compared = 0;
  for (const json& recorded : recordings("kube.jsonl")) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    json node;
    bool tainted_off = false;
    std::vector<std::string> victims;
    for (const json& event : events_of_run(recorded["objects"])) {
      if (event["event"] == "podBound" && event["pod"] == "probe" && node.is_null())
        node = event["node"];
      if (event.value("preemptor", "") == "probe") victims.push_back(event["pod"]);
      tainted_off |= event.value("cause", "") == "evicted";
    }
    // The recorder ran no controller to evict the pods that a NoExecute taint bars.
    if (tainted_off) continue;
    ++compared;
    const json& expected = recorded["expected"];
    if (!expected["preemption"].is_null()) {
      std::vector<std::string> wanted;
      for (const std::string name : expected["preemption"]["victims"])
        wanted.push_back(without_namespace(name));
      EXPECT_THAT(victims, testing::UnorderedElementsAreArray(wanted));
      EXPECT_EQ(node, expected["preemption"]["node"]);
    } else {
      const json& best = expected["best"];
      EXPECT_TRUE(best.empty() ? node.is_null() : std::ranges::count(best, node) == 1)
          << node << " " << best;
    }
  }
  EXPECT_GT(compared, 280);
}

// Each step is asked afresh, so every eighth keeps this quick.
TEST_F(Recorded, KubeSchedulersSequencesHaveTheSameBestNodes) {
  int asked = 0;
  for (const json& recorded : recordings("kube-sequences.jsonl")) {
    json objects = json::array();
    std::map<std::string, json> waiting;
    for (const json& object : recorded["objects"]) {
      if (object["kind"] == "Pod" && !object["spec"].contains("nodeName")) {
        waiting[object["metadata"].value("namespace", "") + "/" +
                object["metadata"].value("name", "")] = object;
      } else {
        objects.push_back(object);
      }
    }
    for (const json& step : recorded["expected"]["steps"]) {
      objects.push_back(waiting.at(step["pod"]));
      if (asked++ % 8 == 0) {
        EXPECT_EQ(ask({"explain", "--pod", step["pod"]}, objects)["best"], step["best"])
            << recorded["name"] << step["pod"];
      }
      objects.back()["spec"]["nodeName"] = step["node"];
    }
  }
  EXPECT_GT(asked, 100);
}

}  // namespace
}  // namespace muster::test
