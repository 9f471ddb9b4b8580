#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/frameworks/spark/log_writer.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

const nlohmann::json kTwoExecutors = {{"spark.executor.instances", "2"}};

// 10 s of set-up, four maps of 60 s, a gap of 5 s, two reducers of 30 s, and 3 s to end.
LogWriter map_and_reduce(const nlohmann::json& conf = kTwoExecutors,
                         const std::string& name = "app", int began = 0) {
  LogWriter log(conf, name, began);
  log.stage({0, 10, 130, {60, 60, 60, 60}}).skipped(1, 0).stage({2, 135, 165, {30, 30}, {1}});
  return log;
}

class EventLogs : public testing::Test {
 protected:
  // The driver has a node of its own, and each executor takes a node of the pool n.
  static std::string replay_of(const std::string& path, const std::string& conf = "",
                               const std::string& more = "") {
    return fmt::format(R"(nodePools:
- {{name: d, count: 1, allocatable: {{cpu: 8, memory: 64Gi}}, labels: {{d: y}}}}
- {{name: n, count: 8, allocatable: {{cpu: 1, memory: 4Gi}}, labels: {{n: y}}, provisionDelay: 0s}}
workloads:
- name: w
  trace: {{file: '{}', format: spark-events, conf: {{spark.kubernetes.driver.node.selector.d: y,
          spark.kubernetes.executor.node.selector.n: y, {}}}}}
{})",
                       path, conf, more);
  }
  std::string logged(const std::string& text) { return folder.write("log", text); }

  TempFolder folder;
};

TEST_F(EventLogs, RunTimeFollowsTheExecutors) {
  const std::string log = logged(map_and_reduce().end(168));
  for (const auto& [executors, time] :
       {std::pair(1, 18 + 300), {2, 168}, {3, 168}, {4, 108}, {8, 108}}) {
    EXPECT_EQ(
        Play(replay_of(log, fmt::format("spark.executor.instances: {}", executors)))["makespan"],
        time)
        << executors;
  }
}

TEST_F(EventLogs, StagesThatOverlappedStillMayAndTheirGapsAreNotSerial) {
  // Stage 2 came 4 s after stage 0 ended, while stage 1 ran.
  const std::string log = logged(LogWriter(kTwoExecutors)
                                     .stage({0, 2, 12, {10}})
                                     .stage({2, 16, 36, {20}})
                                     .stage({1, 2, 52, {50}})
                                     .end(53));
  EXPECT_EQ(Play(replay_of(log))["makespan"], 2 + 50 + 1);
  EXPECT_EQ(Play(replay_of(log, "spark.executor.instances: 1"))["makespan"], 2 + 80 + 1);
}

TEST_F(EventLogs, CountsOnlyTheFirstSuccessOfATask) {
  LogWriter log(nlohmann::json{{"spark.executor.instances", "1"}});
  log.task(0, 0, 0, 40, "ExecutorLostFailure")
      .stage({0, 0, 50, {10}})
      .task(0, 0, 60, 10, "Success");
  EXPECT_EQ(Play(replay_of(logged(log.end(50))))["makespan"], 10);
}

TEST_F(EventLogs, SlotsAreCoresOverTaskCpus) {
  const std::string log = logged(map_and_reduce().end(168));
  const std::string wide =
      "spark.executor.instances: 1, spark.executor.cores: 4, "
      "spark.kubernetes.executor.request.cores: 1";
  EXPECT_EQ(Play(replay_of(log, wide))["makespan"], 108);
  EXPECT_EQ(Play(replay_of(log, wide + ", spark.task.cpus: 2"))["makespan"], 168);
}

TEST_F(EventLogs, ALostExecutorCostsItsTasksAndTheShuffleOutputThatIsStillNeeded) {
  const std::string log = logged(map_and_reduce().end(168));
  const auto losing_all_at = [&](const std::string& time) {
    return Play(replay_of(log, "spark.executor.instances: 1",
                          fmt::format("events: [{{at: {}, lose: {{pool: n, for: 1s}}}}]\n", time)));
  };
  // The nodes are away for a second. One map is done and another half done.
  EXPECT_EQ(losing_all_at("100s")["makespan"], 318 + 90 + 1);
  // All maps and a third of a reducer. The skipped stage 1 stands for stage 0.
  EXPECT_EQ(losing_all_at("265s")["makespan"], 318 + 250 + 1);
  EXPECT_EQ(losing_all_at("316s")["makespan"], 318);
}

TEST_F(EventLogs, DynamicAllocationFollowsTheTasks) {
  const nlohmann::json conf = {{"spark.dynamicAllocation.enabled", "true"},
                               {"spark.dynamicAllocation.shuffleTracking.timeout", "1s"},
                               {"spark.dynamicAllocation.executorIdleTimeout", "10s"}};
  LogWriter log(conf);
  log.stage({0, 20, 120, {30, 30, 100}});
  const Play run(replay_of(logged(log.end(200))));
  // None before the stage; then 1 after a second of backlog, and 2 more after another.
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "21", "22", "22"));
  EXPECT_EQ(run["wait.max"], 0);
  // The long task runs from 22 to 122. The short ones end at 51 and 52, and each executor goes
  // 10 s later.
  EXPECT_EQ(run["makespan"], 202);
  EXPECT_THAT(run.events("podReleased", {"time"}), ElementsAre("61", "62", "132", "202"));
}

TEST_F(EventLogs, InitialExecutorsAreKeptUntilTheyHaveIdled) {
  LogWriter log({{"spark.dynamicAllocation.enabled", "true"},
                 {"spark.dynamicAllocation.initialExecutors", "1"},
                 {"spark.shuffle.service.enabled", "true"}});
  const Play run(replay_of(logged(log.stage({0, 100, 110, {10}}).end(110))));
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "0", "101"));
  EXPECT_THAT(run.events("podReleased", {"time"}), ElementsAre("60", "111", "111"));
}

TEST_F(EventLogs, OnlyShuffleOutputAndCachedDataKeepAnIdleExecutor) {
  // Two tasks of 10 s, and then one of 300 s.
  const auto first_release = [&](LogWriter::Stage first, const std::string& conf = "",
                                 bool unpersists = false) {
    LogWriter log(nlohmann::json{{"spark.dynamicAllocation.enabled", "true"},
                                 {"spark.dynamicAllocation.initialExecutors", "2"}});
    first.completed = 10;
    first.tasks = {10, 10};
    log.stage(first);
    if (unpersists) log.add("UnpersistRDD", {{"RDD ID", 0}});
    const Play run(replay_of(logged(log.stage({1, 10, 310, {300}}).end(310)), conf));
    return run.events("podReleased", {"time"}).front();
  };
  EXPECT_EQ(first_release({}), "70");
  EXPECT_EQ(first_release({.is_map = true}), "310");
  EXPECT_EQ(first_release({.is_map = true}, "spark.shuffle.service.enabled: true"), "70");
  EXPECT_EQ(first_release({.caches = true}), "310");
  EXPECT_EQ(
      first_release({.caches = true}, "spark.dynamicAllocation.cachedExecutorIdleTimeout: 2m"),
      "130");
  EXPECT_EQ(first_release({.caches = true}, "", /*unpersists=*/true), "70");
}

TEST_F(EventLogs, ANarrowStageIsSpreadOverTheExecutorsAndKeepsThemAll) {
  LogWriter log({{"spark.dynamicAllocation.enabled", "true"},
                 {"spark.dynamicAllocation.initialExecutors", "2"},
                 {"spark.executor.cores", "2"}});
  const Play run(replay_of(logged(log.stage({0, 5, 305, {300, 300}}).end(305)),
                           "spark.kubernetes.executor.request.cores: 1"));
  EXPECT_THAT(run.events("podReleased", {"time"}), ElementsAre("305", "305", "305"));
}

TEST_F(EventLogs, LostOutputIsRecomputedOnlyWhenAStageComesToReadIt) {
  LogWriter log(nlohmann::json{{"spark.executor.instances", "1"}});
  log.stage({0, 0, 60, {60}}).stage({1, 200, 210, {10}, {0}});
  // The loss falls in the driver's gap, which is of no use for the rerun.
  const Play run(
      replay_of(logged(log.end(210)), "", "events: [{at: 70s, lose: {pool: n, for: 1s}}]\n"));
  EXPECT_EQ(run["makespan"], 210 + 60);
}

TEST_F(EventLogs, AnyKindOfSparkJobTakesItsStagesFromALog) {
  const std::string log = logged(map_and_reduce().end(168));
  const std::string manifest = folder.write("app.yaml", R"(apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: a}
spec: {type: Scala, driver: {}, executor: {instances: 4, cores: 1}})");
  const std::string conf =
      "{spark.executor.instances: 4, spark.executor.cores: 1, spark.executor.memory: 1g, "
      "spark.driver.cores: 1, spark.driver.memory: 1g, spark.dynamicAllocation.enabled: false}";
  for (const std::string& job :
       {"manifest: {file: '" + manifest + "'",
        "flyte: {type: spark, task_config: {spark_conf: " + conf + "}",
        "tron: {executor: spark, deploy_group: prod, pool: stable, spark_args: " + conf}) {
    const Play run(fmt::format(
        "nodePools: [{{name: n, count: 1, allocatable: {{cpu: 16, memory: 64Gi}}, labels: "
        "{{yelp.com/pool: stable}}}}]\nworkloads: [{{name: w, {}, eventLog: '{}'}}}}]",
        job, log));
    // The job's own four executors count, and not the log's two.
    EXPECT_EQ(run["makespan"], 108) << job;
  }
}

TEST_F(EventLogs, AFolderIsATraceAndARolledLogIsReadInOrder) {
  const std::string rolled = map_and_reduce(kTwoExecutors, "b", 1000).end(168);
  std::filesystem::create_directory(folder.path("eventlog_v2_b"));
  std::size_t from = 0;
  for (int part = 1; from < rolled.size(); ++part) {
    const std::size_t to = rolled.find('\n', from) + 1;
    folder.write(fmt::format("eventlog_v2_b/events_{}_b", part), rolled.substr(from, to - from));
    from = to;
  }
  folder.write("eventlog_v2_b/appstatus_b", "");
  folder.write("z", map_and_reduce(kTwoExecutors, "a").end(168));
  folder.write(".z.crc", "crc");
  folder.write("y.inprogress", map_and_reduce().unfinished());
  folder.write("killed", map_and_reduce().unfinished() + R"({"Event":"SparkListenerTaskEnd","Sta)");
  const Play run(replay_of(folder.path()), {"workloads.w.trace.groupBy=name"});
  EXPECT_EQ(run.of("w-a", "makespan"), 168);
  EXPECT_EQ(run.of("w-b", "makespan"), 1168);
  EXPECT_THAT(run.warnings(),
              Contains(HasSubstr("y.inprogress: skipped as it is still in progress")));
  EXPECT_THAT(run.warnings(), Contains(HasSubstr("killed: skipped as it lacks")));

  std::filesystem::remove(folder.path("eventlog_v2_b/events_2_b"));
  EXPECT_THAT(error_of([&] { Play(replay_of(folder.path())); }),
              HasSubstr("part 2 of this rolled log is missing"));
}

TEST_F(EventLogs, OneLogServesAsAWorkloadAndARuntimeStretchesIt) {
  const std::string scenario = fmt::format(
      "nodePools: [{{name: n, count: 1, allocatable: {{cpu: 16, memory: 64Gi}}}}]\n"
      "workloads: [{{name: w, arrivals: {{at: [0s, 1h]}}, spark: {{eventLog: '{}'}}}}]",
      logged(map_and_reduce().end(168)));
  EXPECT_EQ(Play(scenario)["makespan"], 3600 + 168);
  EXPECT_EQ(Play(scenario, {"workloads.w.runtime=336s"})["turnaround.max"], 336);
}

TEST_F(EventLogs, BadLogsAreRefusedWithTheirCause) {
  const auto error_for = [&](const std::string& name, const std::string& text) {
    return error_of([&] { Play(replay_of(folder.write(name, text))); });
  };
  EXPECT_THAT(error_for("a", "name,time\n"), HasSubstr("a: it is no Spark event log"));
  EXPECT_THAT(error_for("b.lz4", "LZ4Block"), HasSubstr("cannot unpack Spark's lz4"));
  EXPECT_THAT(error_for("c", LogWriter(kTwoExecutors).add("TaskEnd", {{"Stage ID", "x"}}).end(1)),
              HasSubstr("c:3: this TaskEnd event is damaged"));
}

TEST(StageGraphs, BundlesKeepTheSumOfAVeryWideStage) {
  const StageGraph graph =
      graph_of({{.completed = 10, .tasks = std::vector<Millis>(100'000, 3)}}, 0, 10, 4);
  EXPECT_EQ(graph.task_times.size(), 4096);
  EXPECT_EQ(std::accumulate(graph.task_times.begin(), graph.task_times.end(), Millis{0}), 300'000);
}

}  // namespace
}  // namespace muster::test
