#include <gmock/gmock.h>

#include "analysis/explain/explanation.hpp"
#include "tests/support/initialised.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

std::string capacity_conf(const std::string& actions, bool has_hierarchy = true) {
  return volcano_conf(
      actions,
      {{"gang"}, {"predicates", has_hierarchy ? "capacity, enableHierarchy: true" : "capacity"}});
}

const std::string kResearch = queue("research", "capability: {cpu: 6}") +
                              queue("vision", "parent: research") +
                              queue("speech", "parent: research");

// Two jobs of 4 cores on a node of 16.
std::string two_teams(const std::string& objects, const std::string& second_queue = "speech") {
  return "scheduler: volcano\nnodePools: [{name: n, count: 1, allocatable: {cpu: 16, memory: 8Gi}}]"
         "\nworkloads:\n- {name: first, queue: vision, runtime: 100s, " +
         gang(1, "cpu: 4") + "}\n- {name: second, queue: " + second_queue +
         ", start: 10s, runtime: 100s, " + gang(1, "cpu: 4") + "}" + objects;
}

Explanation why_second_waits(const std::string& scenario) {
  return explain(scenario_of(scenario), {.job = "second-1", .at = 30 * kSecond});
}

Texts objections_in(const Explanation& answer) {
  Texts details;
  for (const Gate& gate : answer.gates) {
    if (gate.blocks) details.insert(details.end(), gate.details.begin(), gate.details.end());
  }
  return details;
}

TEST(QueueHierarchy, AParentsCapabilityHoldsItsChildrenTogether) {
  // The first job runs from 1 s to 101 s. The gate of enqueue costs the second a further cycle.
  EXPECT_EQ(Play(two_teams(kResearch + capacity_conf("allocate"))).of("second", "wait.max"), 91);
  EXPECT_EQ(
      Play(two_teams(kResearch + capacity_conf("enqueue, allocate"))).of("second", "wait.max"), 92);
  const Play flat(two_teams(kResearch + capacity_conf("allocate", false)));
  EXPECT_EQ(flat.of("second", "wait.max"), 1);
  EXPECT_THAT(flat.warnings(), Contains(HasSubstr("does nothing without enableHierarchy")));
}

TEST(QueueHierarchy, ExplainNamesTheAncestorWhoseLimitBinds) {
  for (const char* actions : {"allocate", "enqueue, allocate"}) {
    const Explanation answer = why_second_waits(two_teams(kResearch + capacity_conf(actions)));
    EXPECT_THAT(objections_in(answer),
                Contains(HasSubstr("= 8, above the ancestor queue research's capability of 6")));
    EXPECT_EQ(answer.fix, "lift the capability of the queue research");
  }
}

TEST(QueueHierarchy, AVolcanoJobInAParentIsRefusedAndStopsNoOther) {
  const std::string scenario =
      two_teams(kResearch + capacity_conf("enqueue, allocate"), "research");
  const Play run(scenario);
  EXPECT_EQ(run["pods.bound"], 1);
  EXPECT_THAT(run.main_reason("second"), HasSubstr("child queues"));
  EXPECT_EQ(why_second_waits(scenario).verdict.kind, Verdict::Kind::kNeverFits);
}

TEST(QueueHierarchy, APodGroupInAParentStopsEveryJob) {
  const std::string group =
      "\n---\n{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: g}, "
      "spec: {minMember: 1, queue: research}}";
  const std::string scenario = two_teams(kResearch + capacity_conf("enqueue, allocate") + group);
  EXPECT_EQ(Play(scenario)["pods.bound"], 0);
  EXPECT_THAT(objections_in(why_second_waits(scenario)),
              Contains(HasSubstr("\"research\" has both child queues and a PodGroup")));
}

TEST(QueueHierarchy, AMissingParentWithholdsTheVerdictAndACycleIsAnError) {
  const std::string conf = capacity_conf("allocate") + queue("vision", "");
  const std::string orphan = queue("speech", "parent: research, capability: {cpu: 1}");
  EXPECT_EQ(why_second_waits(two_teams(conf + orphan)).verdict.kind, Verdict::Kind::kUnknown);
  EXPECT_THROW(
      std::ignore = scenario_of(two_teams(conf + orphan + queue("research", "parent: speech"))),
      InputError);
}

TEST(QueueHierarchy, InitKeepsIt) {
  const std::string dump =
      dumped_node("a", "") +
      "---\n{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: research}, "
      "spec: {capability: {cpu: 6}}}\n"
      "---\n{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: vision}, "
      "spec: {parent: research}}" +
      capacity_conf("allocate") + "\n";
  const Initialised first(dump);
  for (const auto& [cores, bound] : {std::pair(6, 1), {7, 0}}) {
    const std::string probe = "workloads=[{name: p, queue: vision, runtime: 9s, " +
                              gang(1, fmt::format("cpu: {}", cores)) + "}]";
    const Reply run = call({"run", first.folder.path("first.yaml"), "-o", "json", "--set", probe});
    EXPECT_EQ(run.json()["metrics"]["pods"]["bound"], bound) << first.text << run.err;
  }
}

}  // namespace
}  // namespace muster::test
