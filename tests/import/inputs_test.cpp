#include "import/inputs.hpp"

#include <gmock/gmock.h>

#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

std::string node_named(const std::string& name) {
  return R"({"metadata": {"name": ")" + name + R"("}, "status": {"capacity": {"cpu": "4"}}})";
}

TEST(Inputs, ComeFromFoldersListsAndIncludesAndCountOnce) {
  TempFolder folder;
  folder.write("in/s.yaml",
               "apiVersion: muster/v1\nkind: Scenario\ninclude: [nodes.json, ../more.yml]\n");
  folder.write("in/nodes.json", R"({"items": [)" + node_named("a") + "," + node_named("b") +
                                    R"(], "kind": "NodeList"})");
  folder.write("in/notes.txt", "not YAML: [");
  folder.write("more.yml", "kind: List\nitems: [{kind: Service}, {kind: Service}, {kind: node}]");

  const Scenario scenario = Inputs::read({folder.path("in")}).scenario();

  EXPECT_EQ(scenario.name, "s");
  ASSERT_EQ(scenario.pools.size(), 2);
  EXPECT_EQ(describe(scenario.pools[1].allocatable), "cpu 4, pods 110");
  EXPECT_EQ(scenario.skipped.at("Service"), 2);
  EXPECT_THAT(scenario.notes.warnings(), testing::ElementsAre(HasSubstr("did you mean Node?")));
}

TEST(Inputs, WarnOfAFileWithNoBytes) {
  TempFolder folder;
  const Inputs inputs =
      Inputs::read({folder.write("pods.json", ""), folder.write("a.yaml", "# off")});
  EXPECT_THAT(inputs.scenario().notes.warnings(),
              testing::ElementsAre(HasSubstr("pods.json: this file is empty")));
}

TEST(Inputs, ThatLackNodesOrWorkloadsNameWhatWasEmptyOrSkipped) {
  TempFolder folder;
  const std::string empty = folder.write("nodes.json", "");
  const std::string misspelt = folder.write("job.yaml", "kind: PytorchJob");
  EXPECT_THAT(call({"run", empty}).err, HasSubstr("there are no nodes (" + empty + " is empty);"));
  EXPECT_THAT(call({"render", misspelt}).err, HasSubstr("no workloads (1 PytorchJob skipped);"));
  EXPECT_THAT(call({"check", misspelt}).out, HasSubstr("did you mean PyTorchJob?"));
}

TEST(Inputs, WarnOfASubfolderThatIsNotRead) {
  TempFolder folder;
  const auto warnings = [&](const std::vector<std::string>& names) {
    std::vector<std::string> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(folder.path(name));
    return Inputs::read(paths).scenario().notes.warnings();
  };
  for (const char* name : {"in/a.yaml", "in/chart/templates/b.yml", "in/.github/c.yaml"})
    folder.write(name, "kind: Service");
  EXPECT_THAT(warnings({"in"}),
              testing::ElementsAre(HasSubstr("chart/templates: this subfolder is not read")));
  EXPECT_THAT(warnings({"in", "in/chart/templates"}), testing::IsEmpty());
  folder.write("in/s.yaml", "apiVersion: muster/v1\nkind: Scenario");
  EXPECT_THAT(warnings({"in"}), testing::IsEmpty());
}

TEST(Inputs, SayThatAFileWhichTheScenarioNamesIsEmpty) {
  TempFolder folder;
  folder.write("a.conf", "");
  folder.write("types.json", "");
  const std::string scenario = folder.write(
      "s.yaml", "{apiVersion: muster/v1, kind: Scenario, workloads: [{name: w, spark: a.conf}]}");
  EXPECT_THAT(call({"render", scenario}).err, HasSubstr("a.conf: this file is empty"));
  EXPECT_THAT(
      call({"render", scenario, "--set", "cloud={catalog: " + folder.path("types.json") + "}"}).err,
      HasSubstr("which is empty"));
}

}  // namespace
}  // namespace muster::test
