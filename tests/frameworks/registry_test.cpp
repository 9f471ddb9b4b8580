#include <gmock/gmock.h>

#include <set>

#include "base/text.hpp"
#include "import/inputs.hpp"
#include "import/redaction/field_scopes.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "tests/support/files.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(FrameworkRegistry, NoKeyLeadsToTwoScopes) {
  for (const auto list : {&RedactionRules::in_scenario, &RedactionRules::in_fields}) {
    std::vector<ScopedKeys> rows;
    for (const FieldRules* rules : field_rules()) {
      for (const ScopedKeys& row : rules->redaction.*list) rows.push_back(row);
    }
    const ScopeTable table(rows);
    for (const ScopedKeys& row : rows) {
      for (const std::string_view key : words(row.keys))
        EXPECT_EQ(table.find(key), row.scope) << key;
    }
  }
}

TEST(FrameworkRegistry, EachScheduleCreatesAKnownKindOfJob) {
  for (const Framework* framework : frameworks()) {
    if (!framework->inputs.schedule) continue;
    EXPECT_NE(find_job_kind({.kind = std::string(framework->inputs.schedule->job_kind)}), nullptr);
  }
}

TEST(JobObjects, KueueExcusesOnlyItsOwnSuspendedJobOnALine) {
  const std::string spec = "spec: {suspend: true, template: {spec: {containers: [{name: c}]}}}";
  const Scenario scenario =
      Inputs::parse(
          "[{kind: Job, metadata: {name: a}, " + spec +
              "}, {kind: Job, metadata: {name: b, labels: {kueue.x-k8s.io/queue-name: q}}, " +
              spec + "}]",
          "jobs.yaml")
          .scenario();
  EXPECT_THAT(scenario.notes.warnings(), testing::Contains(HasSubstr("suspend is not modelled")));
}

TEST(JobObjects, TheObserverIsToldOfATemplateThatAJobNames) {
  TempFolder folder;
  folder.write("pod.yaml", "spec: {containers: [{name: c}]}");
  const std::string job = folder.write("job.yaml", R"(kind: SparkApplication
metadata: {name: a}
spec: {sparkConf: {spark.kubernetes.driver.podTemplateFile: pod.yaml}}
)");
  std::set<std::string> paths;
  const ReadObserver on_read = [&](const std::string& path, std::string_view) {
    paths.insert(path);
  };
  static_cast<void>(Inputs::read({job}, on_read).scenario({}, {}, on_read));
  EXPECT_THAT(paths, ElementsAre(job, folder.path("pod.yaml")));
}

}  // namespace
}  // namespace muster::test
