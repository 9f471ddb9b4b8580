#include <gmock/gmock.h>
#include "base/text.hpp"
#include "tests/support/command.hpp"
#include "tests/support/recordings.hpp"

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
      flavors[workload.substr(workload.find('/') + 1)][std::string(parts[2])] = node;
  }
  return flavors;
}

TEST(KueueSnapshots, AdmitAndEvictTheWorkloadsThatKueueDid) {
  const auto cases = recordings("snapshots/kueue.jsonl");
  ASSERT_GE(cases.size(), 100);
  TempFolder folder;
  for (const nlohmann::json& recorded : cases) {
    const Reply reply =
        call({"place", folder.write("in.json", recorded["objects"].dump()), "-o", "json"});
    ASSERT_EQ(reply.status, 0) << reply.err;
    EXPECT_EQ(flavors_in(reply.json()), recorded["expected"]["admitted"]) << recorded["name"];
  }
}

}  // namespace

}  // namespace muster::test
