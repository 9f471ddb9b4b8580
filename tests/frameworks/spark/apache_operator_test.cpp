#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/built.hpp"
#include "tests/support/command.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string apache(const std::string& spec) {
  return object("spark.apache.org/v1 SparkApplication", spec);
}

// One node with room for that many pods of one core, and jobs of an hour.
std::string node_of(int cores) {
  return fmt::format(
      "nodePools: [{{name: p, count: 1, allocatable: {{cpu: {}, memory: 64Gi}}}}]\n"
      "overlays: [{{runtime: 1h}}]\n",
      cores);
}

TEST(ApacheOperator, LeavesSizesToSparkAndTakesTheTypeFromTheMainFile) {
  const std::string conf = "sparkConf: {spark.executor.memory: 10g}, ";
  const Built java(apache(conf + "jars: a.jar, pyFiles: a.py"));
  EXPECT_EQ(java.roles(), "driver 1, executor 2");
  EXPECT_EQ(java.requests("executor"), "cpu 1, memory 11Gi");
  EXPECT_EQ(Built(apache(conf + "pyFiles: a.py")).requests("executor"), "cpu 1, memory 14Gi");
  EXPECT_EQ(Built(apache(conf + "sparkRFiles: a.R")).requests("executor"), "cpu 1, memory 14Gi");
}

TEST(ApacheOperator, PutsItsTemplatesInPlaceOfFiles) {
  const Built built(
      apache("sparkConf: {spark.kubernetes.executor.podTemplateFile: absent.yaml}, executorSpec: "
             "{podTemplateSpec: {spec: {nodeSelector: {pool: spot}, containers: [{name: main}, "
             "{name: log, resources: {requests: {cpu: 2}}}]}}}"));
  EXPECT_EQ(built.selector("executor"), "pool=spot");
  EXPECT_EQ(built.requests("executor"), "cpu 3, memory 1408Mi");
  EXPECT_EQ(built.selector("driver"), "");
}

TEST(ApacheOperator, IsToldFromKubeflowsByItsGroup) {
  EXPECT_THAT(refusal_of(apache("executor: {instances: 3}")), HasSubstr("sparkoperator.k8s.io"));
  EXPECT_THAT(refusal_of(object("sparkoperator.k8s.io/v1beta2 SparkApplication",
                                "executorSpec: {podTemplateSpec: {}}")),
              HasSubstr("spark.apache.org"));
  EXPECT_EQ(
      Built("---\n{kind: SparkApplication, metadata: {name: a}, spec: {executor: {instances: 3}}}")
          .roles(),
      "driver 1, executor 3");
}

TEST(ApacheOperator, RefusesClientMode) {
  EXPECT_THAT(refusal_of(apache("deploymentMode: ClientMode")), HasSubstr("use ClusterMode"));
}

TEST(ApacheOperator, RunsAClusterAsAStandingLoadThatOnlyTemplatesSize) {
  const auto cluster = [](const std::string& counts) {
    return object("spark.apache.org/v1 SparkCluster",
                  "sparkConf: {spark.executor.cores: 8}, clusterTolerations: {instanceConfig: {" +
                      counts + "}}, workerSpec: {statefulSetSpec: {template: " + pod("cpu: 2") +
                      "}}");
  };
  const Built fixed(cluster("initWorkers: 3, minWorkers: 3, maxWorkers: 3"));
  EXPECT_EQ(fixed.roles(), "master 1, worker 3");
  EXPECT_EQ(fixed.requests("worker"), "cpu 2");
  EXPECT_TRUE(requests_of(fixed["master"].pod).empty());
  EXPECT_TRUE(fixed.job().workload->is_background());
  const Built scaled(cluster("initWorkers: 1, minWorkers: 2, maxWorkers: 5"));
  EXPECT_EQ(scaled.roles(), "master 1, worker 2");
  EXPECT_THAT(scaled.warnings(), HasSubstr("is not modelled"));
}

TEST(ApacheOperator, RestartsByItsConfig) {
  const auto restarts = [](const std::string& config) {
    const Built built(apache("applicationTolerations: {restartConfig: {" + config + "}}"));
    const Workload& workload = *built.job().workload;
    return std::pair(workload.retries_after_loss(), workload.delay_after(2));
  };
  EXPECT_EQ(restarts("maxRestartAttempts: 5").first, 0);
  EXPECT_EQ(restarts("restartPolicy: OnFailure"), std::pair(3, 30 * kSecond));
  EXPECT_EQ(restarts("restartPolicy: OnFailure, maxRestartAttempts: 5, maxRestartOnFailure: 4,"
                     " restartBackoffMillis: 1000, restartBackoffMillisForFailure: 2000"),
            std::pair(4, 2 * kSecond));
  const Built built(
      apache("applicationTolerations: {restartConfig: {restartPolicy: OnInfrastructureFailure}}"));
  EXPECT_EQ(built["driver"].on_loss, PodLossPolicy::always(LossAction::kFailJob));
}

TEST(ApacheOperator, GivesUpOnADriverThatWaits) {
  const auto play = [](const std::string& tolerations) {
    return Play(node_of(4) +
                apache("sparkConf: {spark.driver.cores: 8}, applicationTolerations: {" +
                       tolerations + "}"));
  };
  EXPECT_EQ(play("")["jobs.failed"], 1);
  EXPECT_THAT(play("").events("jobEnded", {"time"}), testing::ElementsAre("300"));
  // Four attempts of 300 seconds, with 30 between them.
  EXPECT_THAT(
      play("restartConfig: {restartPolicy: OnInfrastructureFailure}").events("jobEnded", {"time"}),
      testing::ElementsAre("1290"));
  EXPECT_EQ(play("applicationTimeoutConfig: {driverStartTimeoutMillis: -1}")["jobs.failed"], 0);
}

TEST(ApacheOperator, GivesUpOnTooFewInitialExecutors) {
  const std::string application = apache(
      "sparkConf: {spark.executor.instances: 4}, applicationTolerations: {instanceConfig: "
      "{initExecutors: 3}}");
  EXPECT_EQ(Play(node_of(3) + application)["jobs.failed"], 1);
  EXPECT_EQ(Play(node_of(4) + application)["jobs.succeeded"], 1);
}

TEST(ApacheOperator, WarnsThatInstanceConfigAsksForNoExecutors) {
  const std::string counts = "applicationTolerations: {instanceConfig: {maxExecutors: 10}}, ";
  const Built built(apache(counts));
  EXPECT_EQ(built.roles(), "driver 1, executor 2");
  EXPECT_THAT(built.warnings(), HasSubstr("set spark.executor.instances"));
  EXPECT_EQ(Built(apache(counts + "sparkConf: {spark.executor.instances: 10}")).warnings(), "");
}

// A Python application that was submitted at 09:00, and has passed through those states.
std::string dumped_application(const std::vector<std::pair<std::string, std::string>>& states) {
  std::string history;
  std::string state;
  int number = 0;
  for (const auto& [name, time] : states) {
    state = fmt::format(
        "{{currentStateSummary: {}, lastTransitionTime: '2026-03-02T{}:00.123456Z'}}", name, time);
    history += fmt::format("'{}': {}, ", number++, state);
  }
  return fmt::format(
      "{{apiVersion: v1, kind: Node, metadata: {{name: n}}, status: {{allocatable: {{cpu: 8, "
      "memory: "
      "64Gi, pods: 50}}}}}}\n---\n"
      "{{apiVersion: spark.apache.org/v1, kind: SparkApplication, metadata: {{name: etl, uid: u, "
      "creationTimestamp: '2026-03-02T09:00:00Z'}}, spec: {{pyFiles: 's3://hidden/a.py', "
      "driverArgs: "
      "[hidden], sparkConf: {{spark.executor.memory: 10g, spark.password: hidden}}}}, status: "
      "{{currentState: {}, stateTransitionHistory: {{{}}}}}}}\n",
      state, history);
}

TEST(ApacheOperator, ShowsItsTimesAndTypeToInitAndNoSecret) {
  TempFolder folder;
  const std::string ended = dumped_application({{"DriverRequested", "09:00"},
                                                {"DriverStarted", "09:01"},
                                                {"Failed", "09:02"},
                                                {"DriverRequested", "09:03"},
                                                {"DriverReady", "09:05"},
                                                {"RunningHealthy", "09:06"},
                                                {"Succeeded", "09:45"},
                                                {"ResourceReleased", "09:46"}});
  const std::string first = call({"init", folder.write("dump.yaml", ended)}).out;
  EXPECT_THAT(first, HasSubstr("runtime: 40m"));
  EXPECT_THAT(first, Not(HasSubstr("hidden")));
  EXPECT_THAT(call({"render", folder.write("first.yaml", first)}).out, HasSubstr("14Gi"));
  EXPECT_THAT(scenario_of("---\n" + ended).workloads, testing::IsEmpty());
}

TEST(ApacheOperator, CountsOnceInADumpWithItsPods) {
  std::string dump = dumped_application({{"DriverRequested", "09:00"}, {"DriverReady", "09:01"}});
  EXPECT_EQ(scenario_of("---\n" + dump).workloads.size(), 1);
  for (const auto& [name, role, owner] :
       {std::tuple("etl-0-driver", "driver", "kind: SparkApplication, name: etl"),
        {"etl-0-exec-1", "executor", "kind: Pod, name: etl-0-driver"}}) {
    dump += fmt::format(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {}, labels: {{spark-role: {}, "
        "spark.operator/spark-app-name: etl}}, ownerReferences: [{{{}}}]}}, spec: {{nodeName: n, "
        "containers: [{{name: c}}]}}, status: {{phase: Running}}}}\n",
        name, role, owner);
  }
  const Scenario scenario = scenario_of("---\n" + dump);
  EXPECT_THAT(scenario.workloads, testing::IsEmpty());
  EXPECT_EQ(scenario.background.size(), 1);
  TempFolder folder;
  const Reply first = call({"init", folder.write("dump.yaml", dump), "-o", "json"});
  EXPECT_EQ(first.json()["items"][0]["workloads"].size(), 1);
}

}  // namespace
}  // namespace muster::test
