// The root cause that `explain` names, and the fix that it offers.

#include <gmock/gmock.h>

#include "tests/support/dumps.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string cpu_nodes(int count, int cpus) {
  return fmt::format(
      "nodePools: [{{name: n, count: {}, allocatable: {{cpu: {}, memory: 64Gi}}}}]\n", count, cpus);
}

std::string spark_of(int executors, int cores) {
  return fmt::format(
      "overlays: [{{match: {{workload: '*'}}, runtime: 1h}}]\n---\n{{apiVersion: "
      "sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {{name: j}}, spec: {{type: "
      "Scala, driver: {{cores: 1, memory: 1g}}, executor: {{instances: {}, cores: {}, memory: "
      "1g}}}}}}",
      executors, cores);
}

nlohmann::json first_job_at(const std::string& body, const std::string& time,
                            const std::string& name = "j") {
  return triage_of(body, {"--at", time})["default/" + name + "-1"];
}

TEST(Causes, ARunningJobIsJudgedByThePodsThatItLacks) {
  // Three nodes of 6 hold the driver and one executor each, and have 1 + 2 + 2 left.
  const nlohmann::json split = first_job_at(cpu_nodes(3, 6) + spark_of(4, 4), "2m");
  EXPECT_EQ(gist_of(split), "never fragmented 4/5");
  EXPECT_THAT(split["message"],
              HasSubstr("needs 4 cpu for 1 executor pod; 5 is free on the 3 nodes"));
  EXPECT_EQ(gist_of(first_job_at(cpu_nodes(3, 6) + spark_of(5, 4), "2m")),
            "never insufficient 4/6");
  EXPECT_EQ(gist_of(first_job_at(cpu_nodes(3, 6) + spark_of(3, 4), "2m")), "not listed");
  EXPECT_EQ(
      answer_on(cpu_nodes(3, 6) + spark_of(4, 4), {"explain", "--job", "j"})["verdict"]["outcome"],
      "never");
}

TEST(Causes, ANodePoolsLimitIsNotCalledFragmentation) {
  const std::string pool =
      "\n---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: main}, spec: {limits: "
      "{cpu: 32}, template: {spec: {requirements: [" +
      among("karpenter.sh/capacity-type", "on-demand") + ", " + of_types("m6i.4xlarge") + "]}}}}";
  // Each of the two nodes has under 16 cores to give, and so holds three executors.
  const nlohmann::json job = first_job_at(spark_of(10, 4) + pool, "10m");
  EXPECT_EQ(gist_of(job), "never autoscaler-limit 7/11");
  EXPECT_THAT(job["message"],
              testing::ContainsRegex("limits.cpu: 32.* 32.* in use.* 4 executor pods"));
  EXPECT_EQ(job["fix"], "raise the limits of the NodePool main");
}

TEST(Causes, UnderClusterAutoscalerTheFixIsAHigherMax) {
  const nlohmann::json job = first_job_at(
      "autoscaler: cluster-autoscaler\nnodePools: [{name: n, min: 0, max: 2, allocatable: {cpu: "
      "4}}]\n"
      "workloads: [{name: j, runtime: 1h, " +
          gang(5, "cpu: 4") + "}]",
      "20m");
  EXPECT_EQ(job["cause"], "autoscaler-limit");
  EXPECT_EQ(job["fix"], "raise the max of the pool n to 5");
}

TEST(Causes, TheResourceThatNoNodeHasIsNamedAndNotOneThatIsBusy) {
  const nlohmann::json job = first_job_at(
      "nodePools: [{name: n, count: 1, allocatable: {cpu: 4, ephemeral-storage: "
      "10Gi}}]\nworkloads:\n"
      "- {name: busy, runtime: 1h, " +
          gang(1, "cpu: 4") + "}\n- {name: j, start: 1s, runtime: 1h, " +
          gang(1, "cpu: 4, ephemeral-storage: 50Gi") + "}",
      "1m");
  EXPECT_EQ(gist_of(job), "never too-large 0/1");
  EXPECT_THAT(job["message"],
              testing::AllOf(HasSubstr("50Gi ephemeral-storage"), Not(HasSubstr("cpu"))));
}

TEST(Causes, AMisspeltSelectorIsCorrectedAndAllTaintsAreTolerated) {
  const std::string node =
      dumped_node("n1", 8, "tier: spark",
                  "taints: [{key: a, effect: NoSchedule}, {key: b, effect: NoSchedule}]");
  nlohmann::json jobs =
      triage_of(node +
                DumpedPod{.name = "typo",
                          .spec = "nodeSelector: {tier: spakr}, tolerations: [{operator: Exists}]"}
                    .yaml() +
                DumpedPod{"bare"}.yaml());
  EXPECT_EQ(jobs["ns/typo"]["fix"], "change the node selector tier=spakr of its pods to spark");
  EXPECT_EQ(gist_of(jobs["ns/bare"]), "never taint 0/1");
  EXPECT_EQ(jobs["ns/bare"]["fix"], "let its pods tolerate a:NoSchedule and b:NoSchedule");
}

TEST(Causes, ACordonedNodeIsUncordonedBeforeASelectorIsDropped) {
  nlohmann::json jobs =
      triage_of(dumped_node("n1", 8, "tier: a", "unschedulable: true") + dumped_node("n2", 8) +
                DumpedPod{.name = "p", .spec = "nodeSelector: {tier: a}"}.yaml());
  EXPECT_EQ(gist_of(jobs["ns/p"]), "never taint 0/1");
  EXPECT_EQ(jobs["ns/p"]["fix"], "uncordon the node n1");
}

TEST(Causes, AHostPortIsAMatterOfNeighbours) {
  const auto pod = [](const std::string& name, const std::string& node) {
    return "\n---\n{kind: Pod, metadata: {name: " + name + "}, spec: {nodeName: '" + node +
           "', containers: [{ports: [{containerPort: 80, hostPort: 80}]}]}}";
  };
  EXPECT_EQ(gist_of(triage_of(dumped_node("n1", 8) + pod("first", "n1") +
                              pod("second", ""))["default/second"]),
            "whenJobsEnd neighbours 0/1");
}

TEST(Causes, NoJobIsToldToWaitForOneThatCannotStart) {
  // Volcano admits `a` on the sum of the two GPUs, and it then holds the enqueue gate for good.
  const std::string body =
      "scheduler: volcano\nnodePools: [{name: n, count: 2, allocatable: {nvidia.com/gpu: "
      "1}}]\nworkloads:\n"
      "- {name: a, runtime: 1h, " +
      gang(1, "nvidia.com/gpu: 2") + "}\n- {name: j, start: 5s, runtime: 1h, " +
      gang(1, "nvidia.com/gpu: 1") + "}";
  const nlohmann::json job = first_job_at(body, "1m");
  EXPECT_EQ(gist_of(job), "never queue 0/1");
  EXPECT_THAT(job["message"],
              testing::AllOf(HasSubstr("cannot start: a-1"), Not(HasSubstr("limit")),
                             Not(HasSubstr("capability"))));
  EXPECT_EQ(Play(body).of("j", "jobs.succeeded"), 0);
}

TEST(Causes, AGangThatEmptyNodesCannotHoldIsNotBlamedOnItsQueue) {
  const nlohmann::json job =
      first_job_at("scheduler: volcano\n" + cpu_nodes(2, 4) +
                       "workloads: [{name: j, runtime: 1h, " + gang(3, "cpu: 4") + "}]",
                   "1m");
  EXPECT_EQ(gist_of(job), "never gang 0/3");
  EXPECT_THAT(job["message"],
              HasSubstr("needs 3 pods at once, and the nodes that it may use would hold 2"));
}

TEST(Causes, ALauncherCanWaitForItsOwnGang) {
  const std::string pod =
      "template: {spec: {schedulerName: volcano, containers: [{resources: {limits: {cpu: 1}}}]}}";
  const nlohmann::json job = first_job_at(
      cpu_nodes(1, 16) +
          "overlays: [{match: {workload: j}, runtime: 1h}]\n---\n{apiVersion: "
          "kubeflow.org/v2beta1, "
          "kind: MPIJob, metadata: {name: j}, spec: {launcherCreationPolicy: WaitForWorkersReady, "
          "mpiReplicaSpecs: {Launcher: {replicas: 1, " +
          pod + "}, Worker: {replicas: 2, " + pod + "}}}}",
      "1m");
  EXPECT_EQ(gist_of(job), "never gang 0/3");
  EXPECT_THAT(job["message"], HasSubstr("its launcher pods are created only once the others run"));
  EXPECT_EQ(job["fix"], "lower minMember to 2");
}

TEST(Causes, WhatKeepsVolcanoFromPreemptingIsNamed) {
  const auto under = [](const std::string& actions) {
    return first_job_at("scheduler: volcano\n" + cpu_nodes(1, 8) +
                            "workloads:\n- {name: old, runtime: 9h, priorityClassName: low, " +
                            gang(1, "cpu: 8") +
                            "}\n- {name: j, start: 1m, runtime: 1h, priorityClassName: high, " +
                            gang(1, "cpu: 8") + "}" + priority_classes() +
                            volcano_conf(actions, {{"priority", "gang"}, {"predicates"}}),
                        "2m");
  };
  const nlohmann::json job = under("allocate, preempt");
  EXPECT_EQ(gist_of(job), "whenJobsEnd insufficient 0/1");
  EXPECT_THAT(job["message"],
              HasSubstr("gang plugin keeps each job of lower priority at its minMember"));
  EXPECT_THAT(job["fix"], HasSubstr("enablePreemptable: false"));
  EXPECT_THAT(under("allocate")["message"], HasSubstr("its actions lack preempt"));
}

}  // namespace
}  // namespace muster::test
