// What the real YuniKorn made of clusters with waiting pods (tests/recordings/README.md).

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "tests/support/recorded_test.hpp"

namespace muster::test {
namespace {

using nlohmann::json;

// A pod is named APPLICATION-ROLE-NUMBER.
std::string role_in(const std::string& pod) { return pod.substr(0, pod.rfind('-')); }

bool is_placeholder(const std::string& pod) { return role_in(pod).ends_with("-placeholder"); }

// A recording's form: by application and role, the nodes of the pods that were placed, and those
// that the victims had at the start.
class RoleOutcome {
 public:
  explicit RoleOutcome(const json& objects) {
    for (const json& each : objects) {
      if (each["kind"] == "Pod")
        given_[each["metadata"]["name"]] = each["spec"].value("nodeName", "");
    }
  }

  void place(const std::string& pod, const std::string& node) {
    if (given_.at(pod).empty()) add("placed", pod, node);
  }
  void evict(const std::string& pod) {
    if (!is_placeholder(pod)) add("evicted", pod, given_.at(pod));
  }
  [[nodiscard]] const json& value() const { return value_; }

 private:
  void add(const std::string& field, const std::string& pod, const std::string& node) {
    json& nodes = value_[field][role_in(pod)];
    nodes.push_back(node);
    std::sort(nodes.begin(), nodes.end());
  }

  std::map<std::string, std::string> given_;
  json value_ = {{"placed", json::object()}, {"evicted", json::object()}};
};

class YuniKornSnapshots : public RecordedTest, public testing::WithParamInterface<const char*> {
 protected:
  std::vector<json> cases = recordings(std::string("snapshots/") + GetParam() + ".jsonl");
};

TEST_P(YuniKornSnapshots, AreWhatPlaceDecides) {
  ASSERT_GE(cases.size(), 100);
  for (const json& recorded : cases) {
    const json answer = ask({"place"}, recorded["objects"]);
    RoleOutcome outcome(recorded["objects"]);
    for (const auto& [pod, node] : answer["placements"].items())
      outcome.place(without_namespace(pod), node);
    for (const auto& [pod, preemptor] : answer["evictions"].items())
      outcome.evict(without_namespace(pod));
    EXPECT_EQ(outcome.value(), recorded["expected"]) << recorded["name"];
  }
}

// After an eviction a run goes further than the recorder did, since it has controllers.
TEST_P(YuniKornSnapshots, AreWhatARunHasDecidedAfterTwoMinutes) {
  for (const json& recorded : cases) {
    RoleOutcome outcome(recorded["objects"]);
    std::map<std::string, std::string> nodes;
    std::string first_victim;
    for (const json& event :
         events_of_run(recorded["objects"], {{"horizon", "2m"}, {"drain", "0s"}})) {
      if (event["event"] == "podBound") nodes[event["pod"]] = event["node"];
      if (event["event"] == "podReleased" && event["time"] < 120) nodes.erase(event["pod"]);
      if (event["event"] == "podLost" && first_victim.empty() && !is_placeholder(event["pod"]))
        first_victim = event["pod"];
    }
    if (first_victim.empty()) {
      for (const auto& [pod, node] : nodes) outcome.place(pod, node);
      EXPECT_EQ(outcome.value(), recorded["expected"]) << recorded["name"];
    } else {
      EXPECT_TRUE(recorded["expected"]["evicted"].contains(role_in(first_victim)))
          << recorded["name"] << first_victim;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Recorded, YuniKornSnapshots, testing::Values("yunikorn-1", "yunikorn-2"));

}  // namespace
}  // namespace muster::test
