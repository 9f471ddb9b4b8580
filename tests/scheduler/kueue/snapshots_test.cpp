#include <gmock/gmock.h>
#include "base/text.hpp"
#include "document/json.hpp"
#include "import/snapshot/contents.hpp"
#include "tests/support/recorded_test.hpp"

namespace muster::test {
namespace {

// By admitted Workload and pod set, the node of the pods. Each node is named after its flavor.
nlohmann::json flavors_in(const nlohmann::json& placement) {
  nlohmann::json flavors = nlohmann::json::object();
  for (const auto& [pod, node] : placement["placements"].items()) {
    // A pod is called default/held-12-main-0.
    const auto parts = split(pod, '-');
    const std::string workload = std::string(parts[0]) + "-" + std::string(parts[1]);
    if (placement["podGroups"][workload]["bound"] > 0)
      flavors[without_namespace(workload)][std::string(parts[2])] = node;
  }
  return flavors;
}

class KueueSnapshots : public RecordedTest {
 protected:
  void expect_the_same_admissions(const std::string& file, std::size_t fewest_cases) {
    const auto cases = recordings(file);
    ASSERT_GE(cases.size(), fewest_cases);
    for (const nlohmann::json& recorded : cases) {
      EXPECT_EQ(flavors_in(ask({"place"}, recorded["objects"])), recorded["expected"]["admitted"])
          << recorded["name"];
    }
  }
};

TEST_F(KueueSnapshots, OrderWorkloadsByTheUsageOfTheirLocalQueuesAsKueueDid) {
  expect_the_same_admissions("snapshots/kueue-usage.jsonl", 40);
}

TEST_F(KueueSnapshots, GetNoVerdictOnUsageWithoutTheConfiguration) {
  nlohmann::json objects = recordings("snapshots/kueue-usage.jsonl").at(1)["objects"];
  ASSERT_THAT(objects.dump(), testing::HasSubstr("consumedResources"));
  const auto doubts = [&] {
    const Reply reply = call({"explain", folder.write("in.json", objects.dump()), "-o", "json"});
    return reply.json()["jobs"].dump();
  };
  const auto names_it = testing::HasSubstr("without Kueue's Configuration");
  EXPECT_THAT(doubts(), testing::Not(names_it));
  objects.erase(0);
  EXPECT_THAT(doubts(), names_it);
}

TEST_F(KueueSnapshots, AdmitAndEvictTheWorkloadsThatKueueDid) {
  expect_the_same_admissions("snapshots/kueue.jsonl", 100);
}

// An evicted Workload is left with no pods.
nlohmann::json decisions_in(const nlohmann::json& placement) {
  nlohmann::json decisions = {{"admitted", nlohmann::json::array()},
                              {"evicted", nlohmann::json::array()},
                              {"domains", nlohmann::json::object()}};
  for (const auto& [name, group] : placement["podGroups"].items()) {
    if (group["phase"] != "Pending") decisions["admitted"].push_back(without_namespace(name));
    if (group["bound"] == 0 && group["pending"] == 0)
      decisions["evicted"].push_back(without_namespace(name));
    if (group.contains("topologyAssignment"))
      decisions["domains"][without_namespace(name)] = group["topologyAssignment"];
  }
  return decisions;
}

TEST_F(KueueSnapshots, AssignTheDomainsThatKueueDid) {
  const auto cases = recordings("snapshots/kueue-topology.jsonl");
  ASSERT_GE(cases.size(), 100);
  for (const nlohmann::json& recorded : cases) {
    nlohmann::json expected = recorded["expected"];
    expected["admitted"] = nlohmann::json::array();
    for (const auto& each : recorded["expected"]["admitted"].items())
      expected["admitted"].push_back(each.key());
    EXPECT_EQ(decisions_in(ask({"place"}, recorded["objects"])), expected) << recorded["name"];
  }
}

TEST_F(KueueSnapshots, CountClaimedDevicesAsKueueDid) {
  const auto cases = recordings("snapshots/kueue-devices.jsonl");
  ASSERT_GE(cases.size(), 20);
  for (const nlohmann::json& recorded : cases) {
    EXPECT_EQ(flavors_in(ask({"place"}, recorded["objects"])), recorded["expected"]["admitted"])
        << recorded["name"];
  }
}

nlohmann::json redacted(const nlohmann::json& object) {
  const std::optional<Value> copy = snapshot_of_object(parse_json(object.dump(), {}).front());
  return nlohmann::json::parse(copy ? json_text(*copy, JsonScalars::kAsQuoted) : "{}");
}

TEST_F(KueueSnapshots, KeepTheirTopologyWhenTheyAreRedacted) {
  const auto cases = recordings("snapshots/kueue-topology.jsonl");
  for (const nlohmann::json& recorded : cases | std::views::take(15)) {
    nlohmann::json objects = recorded["objects"];
    std::transform(objects.begin() + 1, objects.end(), objects.begin() + 1, redacted);
    EXPECT_EQ(decisions_in(ask({"place"}, objects)),
              decisions_in(ask({"place"}, recorded["objects"])))
        << recorded["name"];
  }
  const nlohmann::json annotations = {{"kueue.x-k8s.io/podset-group-name", "g"},
                                      {"kueue.x-k8s.io/podset-slice-required-topology-constraints",
                                       R"([{"topology":"example.com/rack","size":4}])"}};
  const nlohmann::json pod = {{"apiVersion", "v1"},
                              {"kind", "Pod"},
                              {"metadata", {{"name", "p"}, {"annotations", annotations}}}};
  EXPECT_EQ(redacted(pod)["metadata"]["annotations"], annotations);
}

}  // namespace

}  // namespace muster::test
