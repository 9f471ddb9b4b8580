#include <gmock/gmock.h>

#include "tests/support/built.hpp"
#include "tests/support/command.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

const std::string kHeader = "apiVersion: muster/v1\nkind: Scenario\n";
const std::string kPools =
    "nodePools:\n- {name: base, count: 2, allocatable: {cpu: 4, memory: 16Gi}, labels: {pool: "
    "base}}\n"
    "- {name: spot, count: 2, allocatable: {cpu: 8, memory: 32Gi}, labels: "
    "{karpenter.sh/capacity-type: spot}, taints: [{key: spot, effect: NoSchedule}]}\n"
    "- {name: gpu, count: 1, allocatable: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 2}, taints: "
    "[{key: gpu, effect: NoSchedule}]}\n";

Reply checked(const std::string& body, Texts flags = {}) {
  TempFolder folder;
  flags.insert(flags.begin(), {"check", folder.write("s.yaml", kHeader + body)});
  if (std::ranges::count(flags, "-o") == 0) flags.insert(flags.end(), {"-o", "json"});
  return call(flags);
}

// "SEVERITY RULE" for each finding but the notes.
std::string findings_in(const Reply& reply) {
  std::string text;
  const nlohmann::json result = reply.json();
  for (const auto& finding : result["findings"]) {
    EXPECT_NE(finding["remedy"], "");
    EXPECT_THAT(finding["location"].get<std::string>(), HasSubstr(".yaml:"));
    if (finding["severity"] == "note") continue;
    text += (text.empty() ? "" : ", ") + finding["severity"].get<std::string>() + " " +
            finding["rule"].get<std::string>();
  }
  return text;
}

std::string tolerating(const std::string& role, const std::string& key) {
  return "overlays: [{match: {role: " + role + "}, tolerations: [{key: " + key +
         ", operator: Exists}]}]\n";
}

TEST(Check, FindsEachTrapAndNothingInItsSoundTwin) {
  struct Case {
    std::string trap;
    std::string sound;
    std::string findings;
  };
  const std::string spark = one("spark: {}");
  const auto conf = [](const std::string& settings) {
    return one("spark: {conf: {" + settings + "}}");
  };
  const auto term = [](const std::string& requirement) {
    return one(gang(1, "cpu: 1",
                    "nodeSelector: {pool: base}, affinity: {nodeAffinity: "
                    "{requiredDuringSchedulingIgnoredDuringExecution: "
                    "{nodeSelectorTerms: [{matchExpressions: [{key: pool, " +
                        requirement + "}]}]}}}"));
  };
  const std::string daemon = object("apps/v1 DaemonSet", "template: " + pod("cpu: 100m"));
  const std::string quota = object("v1 ResourceQuota", "hard: {pods: 2}");
  const std::string volcano = "scheduler: volcano\n";
  const std::string mpi =
      "mpiReplicaSpecs: {Launcher: {template: {}}, Worker: {replicas: 2, template: {}}}, ";
  const std::string tidy = mpi + "runPolicy: {cleanPodPolicy: All}, ";
  const std::string v2 = "kubeflow.org/v2beta1 MPIJob";
  for (const Case& c : std::vector<Case>{
           {conf("spark.executor.cores: 5"), conf("spark.executor.cores: 4"), "error never-fits"},
           {conf("spark.executor.cores: 4") + daemon, conf("spark.executor.cores: 3") + daemon,
            "error never-fits"},
           {tolerating("driver", "spot") + spark, tolerating("executor", "spot") + spark,
            "warning driver-on-spot"},
           {one("spark: {minResources: {cpu: 3, memory: 4Gi}}"), one("spark: {minResources: auto}"),
            "warning min-resources-too-low"},
           {one("spark: {minResources: {cpu: 4, memory: 4224Mi}}"),
            one("spark: {minResources: {cpu: 3, memory: 4224Mi}}"),
            "warning min-resources-too-high"},
           {one("spark: {minResources: {cpu: 33, memory: 4224Mi}}"), spark,
            "error min-resources-too-high"},
           {one(gang(3, "cpu: 3")), one(gang(2, "cpu: 3")), "error unreachable-minimum"},
           {volcano + one("queue: q, " + gang(2, "cpu: 3")) + queue("q", "capability: {cpu: 5}"),
            volcano + one("queue: q, " + gang(2, "cpu: 3")) + queue("q", "capability: {cpu: 6}"),
            "error unreachable-minimum"},
           {volcano + object(v2, tidy + "launcherCreationPolicy: WaitForWorkersReady"),
            volcano + object(v2, tidy), "error unreachable-minimum"},
           {volcano + one("queue: q, spark: {}") + queue("q", "capability: {cpu: 1}"),
            volcano + one("queue: q, spark: {}") + queue("q", "capability: {cpu: 2}"),
            "error unreachable-minimum"},
           {one(gang(3, "cpu: 1")) + quota, one(gang(2, "cpu: 1")) + quota,
            "error unreachable-minimum"},
           {"scheduler: fifo\n" + conf("spark.executor.instances: 8"),
            "scheduler: fifo\n" + conf("spark.executor.instances: 7"), "error unreachable-minimum"},
           {one("count: 2, spark: {}") + quota,
            one("count: 2, maxConcurrent: 1, spark: {}") + quota, "warning driver-deadlock"},
           // Four drivers fill a node, and there are two nodes.
           {one("count: 8, spark: {}"), one("count: 7, spark: {}"), "warning driver-deadlock"},
           {tolerating("executor", "spott") + spark,
            tolerating("executor", "node.kubernetes.io/unschedulable") + spark,
            "warning unused-toleration"},
           {tolerating("executor", "gpu") + spark,
            tolerating("'*'", "gpu") + one(gang(1, "nvidia.com/gpu: 1")),
            "warning cpu-pod-on-gpu-node"},
           {term("operator: NotIn, values: [base]"), term("operator: NotIn, values: [gpu]"),
            "error contradictory-affinity, error never-fits"},
           {conf("spark.kubernetes.driver.scheduler.name: volcano"),
            conf("spark.kubernetes.scheduler.name: volcano"), "warning split-schedulers"},
           {conf("spark.kubernetes.enablePodGroup: true"), conf("spark.sql.shuffle.partitions: 9"),
            "warning ignored-spark-key"},
           {conf("spark.kubernetes.executor.tolerations: spot"),
            conf("spark.kubernetes.executor.label.affinity: a"), "warning ignored-spark-key"},
           {conf("spark.kubernetes.driver.request.memory: 2g"), conf("spark.driver.memory: 2g"),
            "warning ignored-spark-key"},
           {conf("spark.executor.pyspark.memory: 1g"),
            one("spark: {type: python, conf: {spark.executor.pyspark.memory: 1g}}"),
            "warning ignored-spark-key"},
           {volcano + one("queue: q, batch: {}"), volcano + one("batch: {}"),
            "warning missing-queue"},
           {object(v2, mpi), object(v2, tidy), "warning pods-outlive-job"}}) {
    const Reply reply = checked(kPools + c.trap);
    EXPECT_EQ(findings_in(reply), c.findings) << c.trap;
    EXPECT_EQ(reply.status, c.findings.starts_with("error") ? 1 : 0) << c.trap;
    EXPECT_EQ(findings_in(checked(kPools + c.sound)), "") << c.sound;
  }
}

TEST(Check, LooksAtTheAttemptsThatFallBack) {
  const Reply reply = checked(kPools +
                              "flyteConfig: {plugins: {k8s: {interruptible-tolerations: [{key: "
                              "spot, operator: Exists}]}}}\n" +
                              one("flyte: {interruptible: true, requests: {cpu: 6}}"));
  EXPECT_EQ(findings_in(reply), "error never-fits");
  EXPECT_THAT(reply.out, HasSubstr("from attempt 4, it requests cpu 6"));
}

TEST(Check, PointsAtTheLineOfTheSetting) {
  const Reply reply = checked(
      kPools + "workloads:\n- name: a\n  spark:\n    conf:\n      spark.executor.cores: 5\n",
      {"-o", "table"});
  EXPECT_THAT(reply.out, HasSubstr("s.yaml:11: error: a/executor: it requests cpu 5"));
}

TEST(Check, FailsAtTheSeverityAskedForAndNotForWhatIsWaived) {
  const std::string exposed = kPools + tolerating("driver", "spot") + one("spark: {}");
  EXPECT_EQ(checked(exposed, {"--fail-on", "warning"}).status, 1);
  EXPECT_EQ(checked(exposed, {"--fail-on", "warning", "--waive", "driver-on-spot:a"}).status, 0);
  EXPECT_THAT(checked(exposed, {"--waive", "driver-on-spot:b"}).err,
              HasSubstr("covers no finding"));
  EXPECT_THAT(checked(exposed, {"--waive", "driver-on-spt"}).err,
              HasSubstr("did you mean \"driver-on-spot\""));
  const Reply sarif = checked(exposed + "waivers: [{rule: driver-*, role: driver, reason: cheap}]",
                              {"-o", "sarif", "--fail-on", "note"});
  EXPECT_EQ(sarif.status, 0);
  const nlohmann::json result = sarif.json()["runs"][0]["results"][0];
  EXPECT_EQ(result["ruleId"], "driver-on-spot");
  EXPECT_EQ(result["suppressions"][0]["justification"], "cheap");
  EXPECT_EQ(result["locations"][0]["physicalLocation"]["region"]["startLine"],
            7);  // The toleration.
}

TEST(Check, BesideABaseReportsOnlyWhatChanged) {
  TempFolder folder;
  const auto node = [](const std::string& name, const std::string& labels,
                       const std::string& taints) {
    return "---\n{kind: Node, metadata: {name: " + name +
           "-1, labels: {karpenter.sh/nodepool: " + name + ", " + labels + "}}, spec: {taints: [" +
           taints + "]}, status: {allocatable: {cpu: 4, memory: 16Gi}}}\n";
  };
  const std::string cluster = folder.write(
      "cluster.yaml", node("base", "", "") + node("cheap", "karpenter.sh/capacity-type: spot",
                                                  "{key: spot, effect: NoSchedule}"));
  const std::string jobs =
      "workloads: [{name: a, spark: {}}, {name: wide, " + gang(1, "cpu: 9") + "}]\n";
  const std::string before = folder.write("old.yaml", kHeader + jobs);
  const std::string after = folder.write("new.yaml", kHeader + tolerating("driver", "spot") + jobs);

  const Reply reply = call({"check", cluster, after, "--base", before, "-o", "json"});
  EXPECT_EQ(findings_in(reply), "warning driver-on-spot");
  EXPECT_EQ(reply.status, 0);
  EXPECT_EQ(
      reply.json()["changes"],
      nlohmann::json::parse(
          R"([{"workload": "a", "role": "driver", "fallback": false, "status": "changed", "gained": ["cheap"], "lost": []}])"));
  EXPECT_EQ(call({"check", cluster, after, "--base", before, "--fail-on", "warning"}).status, 1);
  const nlohmann::json undone =
      call({"check", cluster, before, "--base", after, "-o", "json"}).json();
  EXPECT_EQ(undone["changes"][0]["lost"][0], "cheap");
  EXPECT_EQ(undone["resolved"][0]["rule"], "driver-on-spot");
  const std::string broken =
      folder.write("broken.yaml", kHeader + "horizon: soon\n" + one("spark: {}"));
  const Reply mended =
      call({"check", folder.write("mended.yaml", kHeader + one("spark: {}")), "--base", broken});
  EXPECT_EQ(mended.status, 0);
  EXPECT_THAT(mended.err, HasSubstr("the base is refused"));
}

TEST(Explain, CountsAllOfASparkJobThatFifoTakesAtOnce) {
  TempFolder folder;
  const std::string file =
      folder.write("s.yaml", kHeader + kPools + "scheduler: fifo\n" +
                                 one("spark: {conf: {spark.executor.instances: 8}}"));
  EXPECT_THAT(call({"explain", file, "--job", "a"}).out,
              HasSubstr("it needs 9 more pods at once, and 8 would be placed"));
}

}  // namespace
}  // namespace muster::test
