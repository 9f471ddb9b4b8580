// The order of a dump's objects decides nothing.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "analysis/place/placement.hpp"
#include "scheduler/volcano/config.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::Key;

constexpr auto kOneCore =
    "\n---\n{kind: Node, metadata: {name: n}, status: {allocatable: {cpu: 1}}}";

std::string pending_pod(const std::string& metadata, int second) {
  return fmt::format(
      "\n---\n{{kind: Pod, metadata: {{{}, creationTimestamp: 2025-01-01T00:00:0{}Z}}, "
      "spec: {{containers: [{{name: c, resources: {{requests: {{cpu: 1}}}}}}]}}}}",
      metadata, second);
}

Placement placement_of(const std::string& text) {
  return place(CompiledScenario(scenario_of(text), CompiledScenario::Purpose::kSnapshot), 1);
}

TEST(DumpOrder, TheOldestPodGoesFirstAndThenTheFirstByName) {
  for (const char* scheduler : {"kube", "fifo", "yunikorn"}) {
    Texts objects = {pending_pod("name: a", 2), pending_pod("name: b", 1),
                     pending_pod("name: c", 1), kOneCore};
    std::ranges::sort(objects);
    do {
      const std::string text = fmt::format("scheduler: {}{}", scheduler, fmt::join(objects, ""));
      EXPECT_THAT(placement_of(text).placements, ElementsAre(Key("default/b"))) << text;
    } while (std::ranges::next_permutation(objects).found);
  }
}

TEST(DumpOrder, PodsWithoutANameGetTheSameOneInAnyOrder) {
  const std::string early = pending_pod("generateName: x-", 1);
  const std::string late = pending_pod("generateName: x-", 2);
  EXPECT_EQ(placement_of(kOneCore + early + late).placements,
            placement_of(kOneCore + late + early).placements);
}

TEST(DumpOrder, AConfigurationThatIsWrittenByHandReplacesTheClusters) {
  const std::string own = volcano_conf("allocate", {});
  std::string dumped = volcano_conf("enqueue, allocate", {});
  dumped.replace(dumped.find("conf}"), 4, "volcano, uid: u");
  for (const std::string& text : {own + dumped, dumped + own}) {
    EXPECT_THAT(volcano::config_in(scenario_of(text).settings).actions,
                ElementsAre(volcano::VolcanoConfig::Action::kAllocate));
  }
}

}  // namespace
}  // namespace muster::test
