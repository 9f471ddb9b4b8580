#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;
using ObjectiveVerdicts = Experiment;

// One job succeeds. The other is too large for the node, or in the variants runs past the drain or
// loses its node for good.
const std::string kOneJobOfTwo = R"(horizon: 1h
drain: 1d
nodePools: [{name: n, count: 1, allocatable: {cpu: 2}, pricePerHour: 1}]
workloads:
- {name: fits, runtime: 10m, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
- {name: other, runtime: 9d, retries: 1, gang: {roles: [{name: w, requests: {cpu: 3}}]}}
)";

TEST_F(ObjectiveVerdicts, FollowOneRuleInEveryCommand) {
  const Texts runs = {"--set", "workloads.other.gang.roles.w.requests.cpu=1"};
  const Texts loses_node = runs + Texts{"--set", "events=[{at: 30m, lose: {}}]"};
  const std::vector<std::tuple<std::string, Texts, bool>> cases = {
      {"jobs.failedFraction, atMost: 1%", {}, false},
      {"turnaround.max, atMost: 1h", {}, false},
      {"makespan, atMost: 1h", {}, false},
      {"queued.p50, atMost: 1h", {}, false},
      {"goodput, atLeast: 90%", {}, false},
      {"turnaround.max, atMost: 1h, workload: fits", {}, true},
      {"turnaround.max, atMost: 1h", runs, false},
      {"turnaround.p50, atMost: 1h", runs, true},
      {"queued.max, atMost: 1h", runs, true},
      {"wait.max, atMost: 1h", loses_node, true},
      {"queued.max, atMost: 1h", loses_node, false}};
  for (const auto& [objective, settings, met] : cases) {
    SCOPED_TRACE(objective + testing::PrintToString(settings));
    const Texts flags = settings + Texts{"--set", "objectives=[{metric: " + objective + "}]"};
    EXPECT_EQ(ask("run", kOneJobOfTwo, flags).status, met ? 0 : 1);
    EXPECT_EQ(answer("compare", kOneJobOfTwo,
                     flags + Texts{"--variant",
                                   "v:drain=2d"})["variants"]["base"]["objectives"][0]["met"],
              met);
    EXPECT_EQ(
        answer("plan", kOneJobOfTwo, flags + Texts{"--vary", "nodePools.n.count=1"})["feasible"],
        met);
  }
}

// One job of the two times out.
TEST_F(ObjectiveVerdicts, OnTurnaroundAreNotMetByLosingTheSlowJobs) {
  const std::vector<std::pair<std::string, bool>> cases = {
      {"turnaround.p95, atMost: 1h", false},
      {"turnaround.mean, atMost: 1h", false},
      {"turnaround.p50, atMost: 1h", true},
      {"turnaround.p95, atMost: 1h, workload: fits", true},
      {"turnaround.p95, atMost: 1h}, {metric: jobs.failed, atMost: 0, workload: fits", false},
      {"turnaround.p95, atMost: 1h}, {metric: jobs.failedFraction, atMost: 50%", true}};
  for (const auto& [objectives, met] : cases) {
    const Reply reply = ask("run", kOneJobOfTwo,
                            {"--set", "workloads.other.timeout=2h", "--set",
                             "objectives=[{metric: " + objectives + "}]"});
    EXPECT_EQ(reply.status, met ? 0 : 1) << objectives;
  }
}

TEST_F(ObjectiveVerdicts, ThatAreMetDoNotMakeAPassOfJobsThatFail) {
  const Texts flags = {"--set", "workloads.jobs.timeout=50m"};
  for (const std::string command : {"run", "plan"}) {
    const Reply reply = ask(command, kSixSlots, flags + Texts{"--out", folder.path(command)});
    EXPECT_EQ(reply.status, 0);
    EXPECT_THAT(reply.out, HasSubstr("24 timed out"));
    const std::string page = folder.read(command + "/report.html");
    EXPECT_THAT(page, HasSubstr("24 of 24 jobs do not succeed (24 timed out)"));
    EXPECT_THAT(page, testing::Not(HasSubstr(R"(class="answer good")")));
  }
  EXPECT_THAT(folder.read("run/jobs.csv"), HasSubstr(",0,timeout,"));
  ask("run", kSixSlots, {"--out", folder.path("all")});
  EXPECT_THAT(folder.read("all/report.html"), HasSubstr(R"(class="answer good")"));
}

// The jobs need one node, and the service three.
TEST_F(ObjectiveVerdicts, KeepAServiceUpUnlessOneSaysOtherwise) {
  const std::string body = R"(horizon: 4h
nodePools: [{name: p, count: 6, allocatable: {cpu: 1}, pricePerHour: 1}]
workloads:
- {name: jobs, arrivals: {every: 1h}, runtime: 1m, gang: {roles: [{name: w, requests: {}}]}}
- {name: chat, service: {replicas: 3}, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
objectives: [{metric: wait.max, atMost: 1m}]
plan: {vary: {nodePools.p.count: {from: 1, to: 6}}}
)";
  EXPECT_EQ(answer("plan", body)["best"]["set"]["nodePools.p.count"], 3);
  const Texts sizes = {"--variant", "one:nodePools.p.count=1",
                       "--variant", "three:nodePools.p.count=3",
                       "--runs",    "2"};
  EXPECT_EQ(answer("compare", body, sizes)["recommended"], "three");
  const Texts lax = {"--set", "objectives=[{metric: services.chat.lackingFraction, atMost: 70%}]"};
  EXPECT_EQ(answer("compare", body, sizes + lax)["recommended"], "one");
}

}  // namespace
}  // namespace muster::test
