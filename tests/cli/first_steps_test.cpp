// What a new user sees who follows the README.
#include <gmock/gmock.h>

#include "cli/commands/commands.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

TEST(FirstSteps, EveryCommandsHelpHasAnExample) {
  std::vector<std::string> names = {"completion", "manual"};
  for (const CommandDefinition& kind : command_kinds()) names.push_back(kind.name);
  for (const std::string& name : names)
    EXPECT_THAT(call({name, "--help"}).out,
                testing::ContainsRegex("Examples?:\n  .*muster " + name));
}

TEST(FirstSteps, ExplainOffersWhatCouldBeAskedAbout) {
  const Reply dump = call({"explain", in_source_tree("scenarios/tutorial/cluster.yaml")});
  EXPECT_EQ(dump.status, 0);
  EXPECT_THAT(dump.out, HasSubstr("add --job data/backfill"));
  EXPECT_THAT(call({"explain", in_source_tree("scenarios/toleration-change/pools.yaml"),
                    in_source_tree("scenarios/toleration-change/old.yaml"), "--job", "elt"})
                  .err,
              HasSubstr("etl"));
}

TEST(FirstSteps, ExplainSaysOnceThatNoNodeHasAGpuForAGang) {
  const std::string text =
      call({"explain", in_source_tree("scenarios/why-pending.yaml"), "--job", "w", "--set",
            ("workloads=[{name: w, gang: {roles: [{name: a, requests: {nvidia.com/gpu: 1}}, "
             "{name: b, requests: {cpu: 1, nvidia.com/gpu: 1}}]}}]")})
          .out;
  EXPECT_THAT(text, HasSubstr("the a needs nvidia.com/gpu 1, and no node that it may use has any"));
  EXPECT_THAT(text, HasSubstr("no node could take the a or the b, even empty"));
  EXPECT_EQ(text.find("no node could take"), text.rfind("no node could take"));
}

TEST(FirstSteps, CheckStopsAChangeAtTheLineOfItsToleration) {
  const std::string folder = in_source_tree("scenarios/toleration-change/");
  const Reply reply = call({"check", folder + "pools.yaml", folder + "new.yaml", "--base",
                            folder + "old.yaml", "--fail-on", "warning"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.out, HasSubstr("new.yaml:9: warning: etl/driver: it can land on spot"));
  EXPECT_THAT(reply.out, HasSubstr("remove its toleration spot"));
}

}  // namespace
}  // namespace muster::test
