#include <gmock/gmock.h>

#include "frameworks/argo/parameters.hpp"
#include "tests/frameworks/argo/workflows.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kArgoRuntime = "overlays: [{runtime: 10m}]\n";

// `main` may call the template `leaf`. Every pod runs for 10 minutes.
Play play_argo(const std::string& main, const std::string& more = "") {
  return Play(kArgoNodes + kArgoRuntime +
              argo_workflow("{name: main, " + main + "}, " + argo_step("leaf"), more));
}

TEST(ArgoSteps, RunInTheirOrder) {
  struct Case {
    std::string name;
    std::string main;
    std::string more;
    int minutes;
    std::size_t pods;
  };
  const auto leaf = [](const std::string& name, const std::string& more = "") {
    return "{name: " + name + ", template: leaf, " + more + "}";
  };
  const auto steps = [](const std::string& group) { return "steps: [[" + group + "]]"; };
  const std::string three = leaf("x") + ", " + leaf("y") + ", " + leaf("z");
  const std::string pair = "inline: {steps: [[" + leaf("x") + "], [" + leaf("y") + "]]}";
  const std::string diamond = "tasks: [" + leaf("d", "depends: 'b && (c.Succeeded || c.Failed)'") +
                              ", " + leaf("a") + ", " + leaf("b", "dependencies: [a]") + ", " +
                              leaf("c", "depends: a") + "]";
  const std::vector<Case> cases = {
      {"a group runs together", steps(three), "", 10, 3},
      {"groups take turns", "steps: [[" + three + "], [" + leaf("w") + "]]", "", 20, 4},
      {"a diamond", "dag: {" + diamond + "}", "", 30, 4},
      {"a target", "dag: {target: b, " + diamond + "}", "", 20, 2},
      {"items", steps(leaf("x", "withItems: [a, b, c]")), "", 10, 3},
      {"a falling sequence", steps(leaf("x", "withSequence: {start: 5, end: 2}")), "", 10, 4},
      {"a known parameter", steps(leaf("x", "withParam: '{{workflow.parameters.p}}'")),
       "arguments: {parameters: [{name: p, value: '[1, 2]'}]}", 10, 2},
      {"an unknown one", steps(leaf("x", "withParam: '{{steps.a.outputs.result}}'")), "", 10, 1},
      {"a condition on the item", steps(leaf("x", "withItems: [1, 2, 3], when: '{{item}} > 1'")),
       "", 10, 2},
      {"a skipped step passes its turn on",
       "steps: [[" + leaf("x") + "], [" + leaf("y", "when: a == b") + "], [" + leaf("z") + "]]", "",
       20, 2},
      {"a loop under parallelism",
       "parallelism: 2, " + steps(leaf("x", "withSequence: {count: 5}")), "", 30, 5},
      {"the workflow's parallelism", steps(three), "parallelism: 2", 20, 3},
      {"a nested template counts as one",
       "parallelism: 2, " + steps("{name: n, withItems: [1, 2, 3], " + pair + "}"), "", 40, 6},
      {"exit handlers", steps(leaf("x", "onExit: leaf")), "hooks: {exit: {template: leaf}}", 30, 3},
      {"no step waits for a daemon",
       "steps: [[{name: d, inline: {daemon: true, container: {}}}], [" + leaf("x") + "]]", "", 10,
       2},
      {"recursion ends", "steps: [[" + leaf("x") + "], [{name: again, template: main}]]", "", 10,
       1},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(each.name);
    const Play play = play_argo(each.main, each.more);
    EXPECT_EQ(play.events("workflowEnded", {"time"}).size(), 1U);
    EXPECT_EQ(std::stod(play.events("workflowEnded", {"time"}).at(0)), each.minutes * 60);
    EXPECT_EQ(play.events("podBound", {"time"}).size(), each.pods);
  }
}

TEST(ArgoSteps, AreJudgedForEachItemThatChangesThePod) {
  EXPECT_THAT(
      argo_findings(argo_workflow(
          "{name: main, steps: [[{name: s, template: leaf, withItems: [{n: 1}, {n: 9}], "
          "arguments: {parameters: [{name: n, value: '{{item.n}}'}]}}]]}, " +
          argo_step("leaf", "{{=inputs.parameters[\"n\"]}}", "inputs: {parameters: [{name: n}]}"))),
      ElementsAre("never-fits a-s-1"));
}

TEST(ArgoSteps, ARecursionThatKeepsChangingThePodIsNotChecked) {
  const auto passing = [](const std::string& value) {
    return "arguments: {parameters: [{name: n, value: '" + value + "'}]}";
  };
  const std::string input = "inputs: {parameters: [{name: n, default: 1}]}";
  EXPECT_THAT(argo_findings(argo_workflow(
                  "{name: main, " + input + ", steps: [[{name: s, template: leaf, " +
                  passing("{{inputs.parameters.n}}") + "}], [{name: r, template: main, " +
                  passing("{{inputs.parameters.n}}0") + "}]]}, " +
                  argo_step("leaf", "{{inputs.parameters.n}}", input))),
              ElementsAre("never-fits a-r-s", "not-checked a-r-r-s"));
}

TEST(ArgoSteps, Conditions) {
  const std::vector<std::pair<std::string, std::optional<bool>>> cases = {
      {"heads == heads", true},
      {"'a b' != 'a b'", false},
      {"10 > 9", true},
      {"2 <= 1", false},
      {"1 == 2 || a == a && true", true},
      {"(1 == 1)", std::nullopt},
      {"a =~ b", std::nullopt},
      {"1 + 1 == 3", std::nullopt},
      {"<redacted> == a", std::nullopt}};
  for (const auto& [text, holds] : cases) EXPECT_EQ(argo::evaluate_condition(text), holds) << text;
}

TEST(ArgoSteps, RetryAsTheirStrategySays) {
  const Built built(argo_workflow(
      argo_step("main"), "retryStrategy: {limit: '3', backoff: {duration: 5, factor: 2}}"));
  EXPECT_EQ(built.job().workload->policy.retries, 3);
  EXPECT_EQ(built.job().workload->delay_after(3), 20 * kSecond);
  // OnFailure does not cover a deleted pod.
  EXPECT_EQ(built["step"].on_loss, (PodLossPolicy{LossAction::kFailJob, LossAction::kFailAttempt}));
}

TEST(ArgoSteps, BadWorkflowsAreRefused) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"steps: [[{name: x, template: lef}]]", "did you mean \"leaf\"?"},
      {"dag: {tasks: [{name: x, template: leaf, depends: x}]}", "in a cycle"},
      {"steps: [[{name: x, template: leaf, withSequence: {count: 2000000}}]]", "too many items"},
      {"steps: [[{name: x, inline: {steps: []}, withSequence: {count: 20000}}]]", "10000 steps"}};
  for (const auto& [main, message] : cases) {
    EXPECT_THAT(refusal_of(argo_workflow("{name: main, " + main + "}, " + argo_step("leaf"))),
                HasSubstr(message));
  }
}

TEST(ArgoObjects, ACronWorkflowSkipsRunsUnderForbid) {
  // A run takes 20 minutes, so of those due at 0, 15, 30 and 45 every second one is skipped.
  const Play play(kArgoNodes + kArgoRuntime + "horizon: 1h\n" +
                  object("argoproj.io/v1alpha1 CronWorkflow",
                         "schedules: ['*/15 * * * *'], concurrencyPolicy: Forbid, workflowSpec: "
                         "{entrypoint: main, onExit: main, templates: [" +
                             argo_step("main") + "]}"));
  std::vector<double> ends;
  for (const std::string& time : play.events("workflowEnded", {"time"}))
    ends.push_back(std::stod(time) / 60);
  EXPECT_THAT(ends, ElementsAre(20, 50));
}

TEST(ArgoObjects, AManifestTakesTheWorkloadsArrivals) {
  const Built built(one("manifest: w.yaml, count: 3, arrivals: {every: 1h}"),
                    {{"w.yaml", argo_workflow(argo_step("main"), "", "name: w, namespace: n")}});
  EXPECT_EQ(built.job().workload->name, "a-main");
  EXPECT_EQ(built.job().workload->name_space, "n");
  EXPECT_EQ(built.job().workload->arrivals.count, 3);
}

TEST(ArgoObjects, ADumpAddsNoLoadTwice) {
  const std::string main = argo_step("main");
  const std::string dump =
      argo_workflow(main, "", "name: live, uid: u") +
      "\n---\n{kind: Pod, metadata: {name: p, uid: u, ownerReferences: [{kind: Workflow, name: "
      "live}]}, spec: {containers: [{name: main}]}}\n" +
      "---\n{kind: Workflow, metadata: {name: over, uid: u}, status: {phase: Error}, spec: "
      "{entrypoint: main, templates: [" +
      main + "]}}\n" + argo_workflow(main, "", "name: stored, uid: u", "WorkflowTemplate") +
      argo_workflow("{name: other}", "", "name: broken, uid: u", "WorkflowTemplate");
  const Scenario scenario = scenario_of(kArgoNodes + kArgoRuntime + dump);
  ASSERT_EQ(scenario.workloads.size(), 1U);
  EXPECT_TRUE(scenario.workloads.front().existing);
  EXPECT_THAT(scenario.left_out, IsEmpty());
  EXPECT_THAT(scenario.notes.warnings(), IsEmpty());
}

TEST(ArgoObjects, ARunNeedsARuntimeForEveryStepOrForNone) {
  const std::string workflow = argo_workflow(argo_step("main"), "onExit: main");
  const std::string other = "workloads: [{name: b, runtime: 1m, " + gang(1, "cpu: 1") + "}]\n";
  EXPECT_THAT(call_with_argo({"run"}, other + workflow).err, HasSubstr("\"a\" is left out"));
  EXPECT_THAT(
      call_with_argo({"run"}, "overlays: [{match: {workload: a-exit}, runtime: 1m}]\n" + workflow)
          .err,
      HasSubstr("\"a-main\" has no runtime"));
}

}  // namespace
}  // namespace muster::test
