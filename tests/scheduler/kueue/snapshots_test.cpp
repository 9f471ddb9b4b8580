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

TEST_F(KueueSnapshots, AdmitAndEvictTheWorkloadsThatKueueDid) {
  const auto cases = recordings("snapshots/kueue.jsonl");
  ASSERT_GE(cases.size(), 100);
  for (const nlohmann::json& recorded : cases) {
    EXPECT_EQ(flavors_in(ask({"place"}, recorded["objects"])), recorded["expected"]["admitted"])
        << recorded["name"];
  }
}

}  // namespace

}  // namespace muster::test
