#include <gmock/gmock.h>
#include "base/text.hpp"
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

class KueueSnapshots : public RecordedTest {};

TEST_F(KueueSnapshots, OrderWorkloadsByTheUsageOfTheirLocalQueuesAsKueueDid) {
  const auto cases = recordings("snapshots/kueue-usage.jsonl");
  ASSERT_GE(cases.size(), 40);
  for (const nlohmann::json& recorded : cases) {
    EXPECT_EQ(flavors_in(ask({"place"}, recorded["objects"])), recorded["expected"]["admitted"])
        << recorded["name"];
  }
}

TEST_F(KueueSnapshots, GetNoVerdictOnUsageWithoutTheConfiguration) {
  nlohmann::json objects = recordings("snapshots/kueue-usage.jsonl").front()["objects"];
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
  const auto cases = recordings("snapshots/kueue.jsonl");
  ASSERT_GE(cases.size(), 100);
  for (const nlohmann::json& recorded : cases) {
    EXPECT_EQ(flavors_in(ask({"place"}, recorded["objects"])), recorded["expected"]["admitted"])
        << recorded["name"];
  }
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

}  // namespace

}  // namespace muster::test
