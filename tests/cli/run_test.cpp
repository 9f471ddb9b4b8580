#include <gmock/gmock.h>

#include <filesystem>

#include "cli/progress_bar.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

std::string preemption_file() { return in_source_tree("tests/known_answers/preemption.yaml"); }

TEST(Run, PrintsJsonWithTheFixedFields) {
  const Reply reply = call({"run", preemption_file(), "-o", "json"});
  const auto result = reply.json();
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(result["apiVersion"], "muster/v1");
  EXPECT_EQ(result["metrics"]["roles"]["worker"]["pods"]["preempted"], 1);
  EXPECT_EQ(result["workloads"]["batch"]["metrics"]["turnaround"]["max"], 5400);
  EXPECT_TRUE(result["ci95"]["wait"].at("mean").is_null());
  EXPECT_EQ(result["waiting"][0]["seconds"], 1200);
  EXPECT_EQ(reply.err, "warning: " + result["warnings"][0].get<std::string>() + "\n");
}

TEST(Run, SummarisesForATerminal) {
  const std::string text =
      call({"run", "--set", "nodePools.one.pricePerHour=2", preemption_file()}).out;
  EXPECT_THAT(text, HasSubstr("2 submitted, 2 succeeded"));
  EXPECT_THAT(text, HasSubstr("3.00 over 1h30m, 2.00 an hour"));
  EXPECT_THAT(text, testing::ContainsRegex("not enough free cpu[a-z ]+100% +20m +batch"));
  EXPECT_THAT(call({"run", in_source_tree("tests/known_answers/spark-deadlock.yaml")}).out,
              HasSubstr("etl-2 holds 1 driver (cpu 1, memory 1408Mi) on small-1"));
}

// One executor of ten does a minute's work in ten.
TEST(Run, NamesWhatHeldAJobBelowFullSize) {
  TempFolder folder;
  const std::string file = folder.write("s.yaml", R"(
apiVersion: muster/v1
kind: Scenario
nodePools: [{name: p, count: 1, allocatable: {cpu: 64, memory: 64Gi}}]
workloads: [{name: etl, runtime: 1m, spark: {conf: {spark.executor.instances: 10}}}]
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {requests.cpu: 2}}}
)");
  EXPECT_THAT(call({"run", file}).out,
              testing::ContainsRegex("etl +10m +9 +a ResourceQuota refuses its pods"));
  for (const std::string runs : {"1", "3"}) {
    const auto result = call({"run", file, "--runs", runs, "-o", "json"}).json();
    EXPECT_EQ(result["workloads"]["etl"]["belowFullSize"], nlohmann::json::parse(R"([{
        "reason": "quota", "resource": null, "message": "a ResourceQuota refuses its pods",
        "seconds": 600, "share": 1, "podsLacking": 9}])"));
  }
}

TEST(Run, ExitsWithOneForAMissedObjective) {
  const Reply reply =
      call({"run", preemption_file(), "--set", "objectives=[{metric: makespan, atMost: 1h}]"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.out, testing::ContainsRegex("makespan <= 1h +all +1h30m +MISSED"));
}

TEST(Run, WritesEveryJobPlacementAndEvent) {
  TempFolder folder;
  const Reply reply = call({"run", preemption_file(), "-o", "json", "--out", folder.path("out")});
  EXPECT_THAT(folder.list("out"), testing::ElementsAre("events.jsonl", "jobs.csv", "pods.csv",
                                                       "report.html", "summary.json"));
  EXPECT_EQ(folder.read("out/summary.json"), reply.out);
  EXPECT_EQ(folder.read("out/pods.csv"),
            "pod,job,workload,role,attempt,node,pool,bound,started,released,ending\n"
            "batch-1-worker-0,batch-1,batch,worker,1,one-1,one,0,0,600,preempted\n"
            "urgent-1-worker-0,urgent-1,urgent,worker,1,one-1,one,600,600,1800,succeeded\n"
            "batch-1-worker-0,batch-1,batch,worker,2,one-1,one,1800,1800,5400,succeeded\n");
  EXPECT_THAT(folder.read("out/jobs.csv"),
              HasSubstr("\nbatch-1,batch,default,default,1,succeeded,false,false,2,0,0,5400,0,5400,"
                        "3600,600,,1200,,3600,0,0,600,0\n"));
  EXPECT_THAT(
      folder.read("out/events.jsonl"),
      HasSubstr(R"("pod":"batch-1-worker-0","role":"worker","node":"one-1","cause":"preempted",)"
                R"("preemptor":"urgent-1-worker-0","preemptorJob":"urgent-1","workLost":600})"));
}

TEST(Run, LeavesNothingBehindAfterBadInput) {
  TempFolder folder;
  const std::string earlier = call({"run", preemption_file(), "-o", "json"}).out;
  folder.write("kept/summary.json", earlier);
  const std::vector<std::string> fails_midway = {
      "--set",
      "timing={podStartup: 1s}",
      "--set",
      "workloads.*.retries=1000000",
      "--set",
      "nodePools.one.taints=[{key: k, effect: NoExecute}]",
      "--set",
      "overlays=[{tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: 0}]}]"};
  std::vector<std::string> arguments = {"run", preemption_file(), "--out", folder.path("kept")};
  arguments.insert(arguments.end(), fails_midway.begin(), fails_midway.end());
  const Reply reply = call(arguments);
  EXPECT_EQ(reply.status, 2);
  EXPECT_EQ(reply.out, "");
  EXPECT_THAT(reply.err, HasSubstr("without end"));
  EXPECT_THAT(folder.list("kept"), testing::ElementsAre("summary.json"));
  EXPECT_EQ(folder.read("kept/summary.json"), earlier);
}

TEST(CommandLine, RefusesMisuseWithStatusTwo) {
  for (const auto& [arguments, message] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{}, "--help"},
           {{"rnu"}, "did you mean \"run\"?"},
           {{"run"}, "INPUT"},
           {{"run", "absent.yaml"}, "absent.yaml: cannot read it"},
           {{"run", preemption_file(), "--runs", "0"}, "--runs"},
           {{"run", preemption_file(), "-o", "xml"}, "xml"},
           {{"run", preemption_file(), "--out", preemption_file() + "/out"}, "cannot write it"}}) {
    const Reply reply = call(arguments);
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(reply.err, HasSubstr(message));
  }
  EXPECT_EQ(call({"run", preemption_file(), "--seed", "010", "-o", "json"}).json()["seed"], 10);
}

TEST(ProgressBar, ShowsOnlyOnATerminalAndWipesItself) {
  for (const bool interactive : {true, false}) {
    std::ostringstream err;
    ProgressBar({nullptr, &err, interactive})
        .show(0.5, ProgressBar::Clock::now() + std::chrono::hours(1));
    EXPECT_EQ(
        err.str(),
        interactive ? "\r\x1b[K[###############               ]  50%, about 1h left\r\x1b[K" : "");
  }
}

TEST(Examples, AllRunWithoutAWarning) {
  int examples = 0;
  for (const auto& entry : std::filesystem::directory_iterator(in_source_tree("scenarios"))) {
    if (entry.path().extension() != ".yaml") continue;
    const Reply reply = call({"run", entry.path(), "-o", "json"});
    EXPECT_EQ(reply.status, 0) << entry.path();
    EXPECT_EQ(reply.err, "") << entry.path();
    EXPECT_GT(reply.json()["metrics"]["pods"]["bound"], 0) << entry.path();
    ++examples;
  }
  EXPECT_GE(examples, 4);
}

}  // namespace
}  // namespace muster::test
