#include <gmock/gmock.h>

#include "import/inputs.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/recordings.hpp"

namespace muster {
namespace {

using nlohmann::json;

JobTemplate template_of(json scenario, const std::string& kind, const json& job) {
  scenario.update({{"apiVersion", "muster/v1"}, {"kind", "Scenario"}});
  scenario["workloads"] = json::array({{{"name", "job"}, {kind, job}}});
  return Inputs::parse(scenario.dump(), "s.json").scenario().workloads.at(0).templates.at(0);
}

void expect_driver_as_recorded(const PodTemplate& driver, const json& recorded) {
  for (const auto& [resource, text] : recorded.items()) {
    EXPECT_EQ(amount_of(requests_of(driver), resource), Quantity::parse(text.get<std::string>()))
        << resource;
  }
}

// Spark's own recordings vouch for `wanted`, which is built from the library's conf.
void expect_executors_as_recorded(const JobTemplate& built, const JobTemplate& wanted,
                                  const json& conf) {
  const Role& executor = built.roles.at(1);
  EXPECT_EQ(executor.replicas, wanted.roles.at(1).replicas);
  EXPECT_EQ(describe(requests_of(executor.pod)), describe(requests_of(wanted.roles.at(1).pod)));
  EXPECT_EQ(describe(limits_of(executor.pod)), describe(limits_of(wanted.roles.at(1).pod)));
  EXPECT_EQ(executor.pod.constraints.node_selector,
            wanted.roles.at(1).pod.constraints.node_selector);
  const bool is_dynamic = conf["spark.dynamicAllocation.enabled"] == "true";
  EXPECT_EQ(json(std::to_string(built.full_size())),
            conf[is_dynamic ? "spark.dynamicAllocation.maxExecutors" : "spark.executor.instances"]);
  if (conf.contains("spark.scheduler.maxRegisteredResourcesWaitingTime")) {
    EXPECT_EQ(built.allocation->start_wait, wanted.allocation->start_wait);
  }
}

void expect_actions_as_recorded(const std::string& file, std::size_t count) {
  const auto cases = test::recordings(file);
  ASSERT_EQ(cases.size(), count);
  for (const json& recorded : cases) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    const json& expected = recorded["expected"];
    const auto action = [&] {
      return template_of({{"paastaConfig", recorded["paastaConfig"]}}, "tron", recorded["tron"]);
    };
    const auto spark = [&] {
      return template_of(json::object(), "spark", {{"conf", expected["conf"]}});
    };
    // The library passes on some confs that Spark then refuses.
    if (expected.contains("error") || test::error_of(spark).find("spark.") != std::string::npos) {
      EXPECT_THAT(test::error_of(action), testing::HasSubstr(": spark."));
      continue;
    }
    const JobTemplate built = action();
    expect_driver_as_recorded(built.roles.at(0).pod, expected["driver"]);
    expect_executors_as_recorded(built, spark(), expected["conf"]);
  }
}

TEST(Tron, BuildsWhatPaastasLibraryBuiltAndRefusesWhatItRefused) {
  expect_actions_as_recorded("paasta.jsonl", 40);
}

TEST(Tron, FollowsTheLibraryAtOtherSitesAndWithRarerKeys) {
  expect_actions_as_recorded("paasta-sites.jsonl", 150);
}

}  // namespace
}  // namespace muster
