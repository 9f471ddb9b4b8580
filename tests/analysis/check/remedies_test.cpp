#include <gmock/gmock.h>

#include "tests/support/findings.hpp"
#include "tests/support/gangs.hpp"
#include "tests/support/karpenter.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// A finding, the start of its remedy, and that remedy as an edit of the inputs' text.
struct RemedyCase {
  std::string rule;
  std::string body;
  std::string remedy;
  std::string old_text;
  std::string new_text;
};

void expect_remedies_work(bool are_rerun, const std::vector<RemedyCase>& cases) {
  for (const RemedyCase& c : cases) {
    SCOPED_TRACE(c.body);
    const Checked before(c.body);
    EXPECT_THAT(before.faults(), HasSubstr(c.rule));
    if (before.reply.out.empty()) continue;
    EXPECT_THAT(before.remedy(c.rule), StartsWith(c.remedy));
    EXPECT_EQ(before.first(c.rule)["remedyRerun"], are_rerun);
    EXPECT_EQ(before.text.find("(re-run: the finding goes)") < before.text.find("note:"),
              are_rerun);
    EXPECT_EQ(Checked(edited(c.body, c.old_text, c.new_text)).faults(), "");
  }
}

const std::string kOnePool = "nodePools:\n" + small_pool("base", "labels: {pool: base}");
const std::string kGpuPool =
    "- {name: gpu, count: 1, allocatable: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 2}, ";
const std::string kSpotLabel = "labels: {karpenter.sh/capacity-type: spot}";

TEST(Remedy, ForADriverOnSpotNamesWhatLetsItThere) {
  const std::string both =
      "tolerations: [{key: team, operator: Exists}, {key: spot, operator: Exists}]";
  const std::string teams =
      "nodePools:\n" + small_pool("base", tainted_with("team")) +
      small_pool(
          "cheap",
          kSpotLabel +
              ", taints: [{key: team, effect: NoSchedule}, {key: spot, effect: NoSchedule}]");
  const std::string open = "nodePools:\n" +
                           small_pool("base", "labels: {karpenter.sh/capacity-type: on-demand}") +
                           small_pool("cheap", kSpotLabel);
  const std::string by_value = "nodePools:\n" + small_pool("base", tainted_with("team, value: a")) +
                               small_pool("cheap", "spot: {}, " + tainted_with("team, value: b"));
  const std::string rule = "driver-on-spot";
  expect_remedies_work(
      true,
      {
          {rule, teams + spark_application(both, both), "remove its toleration spot",
           ", {key: spot, operator: Exists}", ""},
          {rule, open + spark_application(""),
           "add karpenter.sh/capacity-type=on-demand to its nodeSelector", "driver: {",
           "driver: {nodeSelector: {karpenter.sh/capacity-type: on-demand}"},
          {rule, open + spark_application("nodeSelector: {karpenter.sh/capacity-type: 'spot'}"),
           "change karpenter.sh/capacity-type in its nodeSelector from spot to on-demand", "'spot'",
           "on-demand"},
          {rule, by_value + spark_application(toleration_for("team"), toleration_for("team")),
           "remove its toleration team, and add the toleration team=a:NoSchedule",
           "operator: Exists", "value: a"},
          {rule,
           "nodePools:\n" + small_pool("base") + small_pool("cheap", kSpotLabel) +
               spark_application(""),
           "require karpenter.sh/capacity-type NotIn (spot) in its node affinity", "driver: {",
           "driver: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
           "{nodeSelectorTerms: "
           "[{matchExpressions: [{key: karpenter.sh/capacity-type, operator: NotIn, values: "
           "[spot]}]}]}}}"},
      });
}

TEST(Remedy, ForAPodsPlacementWorks) {
  const std::string gpus = kOnePool + kGpuPool + tainted_with("gpu") + "}\n";
  const std::string kept = "nodePools:\n" + small_pool("kept", tainted_with("kept"));
  const std::string blanket = "tolerations: [{operator: Exists}]";
  const std::string elsewhere =
      "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
      "{nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: NotIn, values: [base]}]}]}}}";
  expect_remedies_work(
      true,
      {
          {"never-fits", kOnePool + one(gang(1, "cpu: 5, memory: 20Gi")),
           "lower the pod's requests to cpu 4, memory 16Gi", "cpu: 5, memory: 20Gi",
           "cpu: 4, memory: 16Gi"},
          // The GPU nodes would hold it, and would bring cpu-pod-on-gpu-node.
          {"never-fits", gpus + one(gang(1, "cpu: 6")), "lower the pod's requests to cpu 4",
           "cpu: 6", "cpu: 4"},
          {"never-fits", gpus + one(gang(1, "nvidia.com/gpu: 1", "labels: {}")),
           "add the toleration gpu:NoSchedule", "labels: {}", toleration_for("gpu")},
          {"never-fits", kOnePool + one(gang(1, "cpu: 1", "nodeSelector: {pool: bsae}")),
           "change pool in its nodeSelector from bsae to base", "bsae", "base"},
          {"contradictory-affinity",
           kOnePool + one(gang(1, "cpu: 1", "nodeSelector: {pool: base}, " + elsewhere)),
           "remove pool NotIn (base) from its node affinity", elsewhere, ""},
          {"cpu-pod-on-gpu-node", gpus + one(gang(1, "cpu: 1", toleration_for("gpu"))),
           "remove its toleration gpu", toleration_for("gpu"), ""},
          {"cpu-pod-on-gpu-node", kOnePool + kGpuPool + "taints: []}\n" + one(gang(1, "cpu: 1")),
           "taint the pool gpu with nvidia.com/gpu:NoSchedule", "taints: []",
           tainted_with("nvidia.com/gpu")},
          // The taint that was meant would put the driver on spot.
          {"unused-toleration",
           kOnePool + small_pool("cheap", "spot: {}, " + tainted_with("cheap")) +
               spark_application(toleration_for("chep")),
           "remove it", toleration_for("chep"), ""},
          {"unused-toleration", kept + one(gang(1, "cpu: 1", toleration_for("kep"))),
           "change it to kept:NoSchedule", "kep,", "kept,"},
          {"tolerates-everything",
           kOnePool + small_pool("kept", tainted_with("kept")) + one(gang(1, "cpu: 1", blanket)),
           "remove it", blanket, ""},
          {"tolerates-everything", kept + one(gang(1, "cpu: 1", blanket)),
           "replace it with kept:NoSchedule", blanket, toleration_for("kept")},
      });
  EXPECT_THAT(Checked(gpus + one(gang(1, "nvidia.com/gpu: 1"))).message("never-fits"),
              "it may use none of the pools that would hold it: gpu has the taint gpu:NoSchedule");
  EXPECT_EQ(Checked(kOnePool + one(gang(1, "cpu: 1", blanket))).faults(), "");
}

TEST(Remedy, ForAGangWorks) {
  const std::string volcano = kOnePool + "scheduler: volcano\n";
  const std::string quota = object("v1 ResourceQuota", "hard: {requests.cpu: 2}");
  const std::string port =
      "{spec: {containers: [{name: c, ports: [{containerPort: 80, hostPort: 80}]}]}}";
  expect_remedies_work(
      true,
      {
          {"unreachable-minimum", kOnePool + one(gang(5, "cpu: 2")),
           "lower the job and its minimum to 4 workers", "replicas: 5", "replicas: 4"},
          {"unreachable-minimum", kOnePool + one(gang(1, "cpu: 3")) + quota,
           "raise requests.cpu in the ResourceQuota a to 3", "cpu: 2}", "cpu: 3}"},
          {"unreachable-minimum",
           kOnePool + one("gang: {roles: [{name: w, replicas: 3, template: " + port + "}]}"),
           "lower the job and its minimum to 2 workers", "replicas: 3", "replicas: 2"},
          {"unreachable-minimum",
           volcano +
               object(
                   "kubeflow.org/v2beta1 MPIJob",
                   "mpiReplicaSpecs: {Launcher: {template: {}}, Worker: {replicas: 2, template: "
                   "{}}}, "
                   "runPolicy: {cleanPodPolicy: All}, launcherCreationPolicy: WaitForWorkersReady"),
           "lower it to 2", "All}", "All, schedulingPolicy: {minAvailable: 2}}"},
          {"host-port-limits-pods",
           kOnePool + spark_application(
                          "", "instances: 3, template: " +
                                  edited(port, "name: c", "name: spark-kubernetes-executor")),
           "let the pool base have 1 more node", "count: 2", "count: 3"},
          // A driver and an executor each take 1 CPU, and 1Gi with 384Mi of overhead.
          {"min-resources-too-low", kOnePool + spark_application("", "", "batchScheduler: volcano"),
           "set batchSchedulerOptions.resources to cpu 2, memory 2816Mi", "batchScheduler:",
           "batchSchedulerOptions: {resources: {cpu: 2, memory: 2816Mi}}, batchScheduler:"},
          {"min-resources-too-high",
           volcano + one("spark: {minResources: {cpu: 33, memory: 4224Mi}}"),
           "set minResources to cpu 3, memory 4224Mi", "33", "3"},
          {"driver-deadlock", kOnePool + one("count: 8, spark: {}"),
           "run at most 7 of its jobs at once", "count: 8", "count: 8, maxConcurrent: 7"},
          {"split-schedulers",
           kOnePool + one("spark: {conf: {spark.kubernetes.driver.scheduler.name: volcano}}"),
           "set spark.kubernetes.scheduler.name to volcano", "conf: {",
           "conf: {spark.kubernetes.scheduler.name: volcano, "},
          {"timeout-too-short", kOnePool + one("runtime: 2h, timeout: 1h, batch: {}"),
           "raise the timeout above 2h", "1h", "3h"},
      });
}

TEST(Remedy, IsWithheldIfNoChangeIsEnough) {
  const Checked all_spot("nodePools:\n" +
                         small_pool("cheap", "spot: {}, " + tainted_with("cheap")) +
                         spark_application(toleration_for("cheap"), toleration_for("cheap")));
  EXPECT_THAT(all_spot.remedy("driver-on-spot"),
              StartsWith("no single change that was tried is enough"));
  EXPECT_EQ(all_spot.first("driver-on-spot")["remedyRerun"], false);
  // The only nodes that would hold the pod have GPUs, and a LimitRange forbids a smaller pod.
  const Checked cornered(kOnePool + kGpuPool + tainted_with("gpu") + "}\n" +
                         one(gang(1, "cpu: 6")) +
                         object("v1 LimitRange", "limits: [{type: Container, min: {cpu: 5}}]"));
  EXPECT_THAT(cornered.remedy("never-fits"),
              HasSubstr("enough without bringing cpu-pod-on-gpu-node"));
}

TEST(Remedy, TaintsNoPartOfANodePool) {
  const Checked mixed(on_demand_pool(of_types("m5.2xlarge, g5.2xlarge")) + lone_pod("cpu: 1"));
  EXPECT_EQ(mixed.remedy("cpu-pod-on-gpu-node"),
            "add node.kubernetes.io/instance-type=m5.2xlarge to its nodeSelector");
}

int jobs_that_succeed(const std::string& body) {
  TempFolder folder;
  const Reply reply = call(
      {"run", "-o", "json",
       folder.write("s.yaml",
                    "apiVersion: muster/v1\nkind: Scenario\noverlays: [{runtime: 1m}]\n" + body)});
  return reply.json()["metrics"]["jobs"]["succeeded"];
}

TEST(Remedy, ForMinResourcesLetsAnAutoscaledJobStart) {
  const std::string scaled =
      "autoscaler: cluster-autoscaler\nscheduler: volcano\n"
      "nodePools: [{name: p, min: 0, max: 6, allocatable: {cpu: 4, memory: 16Gi}}]\n";
  const std::string workers = "replicas: 3, template: " + pod("cpu: 4");
  const std::string spark =
      spark_application("", "instances: 3, cores: 4", "batchScheduler: volcano");
  const std::string first_pods =
      "batchSchedulerOptions: {resources: {cpu: 1, memory: 1408Mi}}, batchScheduler:";
  const std::string volcano_job =
      object("batch.volcano.sh/v1alpha1 Job", "tasks: [{name: t, " + workers + "}]");
  const std::string karpenter = on_demand_pool(of_types("m5.2xlarge"));
  const std::string rule = "min-resources-block-scale-up";
  std::vector<RemedyCase> cases = {
      {rule, scaled + spark, "set batchSchedulerOptions.resources to cpu 1, memory 1408Mi",
       "batchScheduler:", first_pods},
      {rule, karpenter + spark, "set batchSchedulerOptions.resources to cpu 1, memory 1408Mi",
       "batchScheduler:", first_pods},
      {rule, scaled + volcano_job, "raise the min of the pool p to 3 nodes", "min: 0", "min: 3"},
      {rule,
       scaled +
           object("kubeflow.org/v1 PyTorchJob", "pytorchReplicaSpecs: {Worker: {" + workers + "}}"),
       "set runPolicy.schedulingPolicy.minResources to cpu 0", "pytorchReplicaSpecs",
       "runPolicy: {schedulingPolicy: {minResources: {cpu: 0}}}, pytorchReplicaSpecs"},
  };
  expect_remedies_work(true, cases);
  cases.push_back({rule, karpenter + volcano_job + "\n#", "", "\n#",
                   "\n---\n{kind: ConfigMap, metadata: {name: volcano-scheduler-configmap}, data: "
                   "{volcano-scheduler.conf: "
                   "'{actions: \"allocate, backfill\", tiers: [{plugins: [{name: gang}, {name: "
                   "predicates}, {name: proportion}]}]}'}}"});
  EXPECT_THAT(Checked(cases.back().body).remedy(rule), HasSubstr("remove enqueue"));
  for (const RemedyCase& c : cases) {
    const std::string remedied = edited(c.body, c.old_text, c.new_text);
    EXPECT_EQ(jobs_that_succeed(c.body), 0) << c.body;
    EXPECT_EQ(jobs_that_succeed(remedied), 1) << remedied;
    EXPECT_EQ(Checked(remedied).faults(), "") << remedied;
  }
  // All of a Ray cluster's pods exist at once, so the autoscaler sees them.
  const std::string ray =
      scaled +
      object("ray.io/v1 RayJob",
             "shutdownAfterJobFinishes: true, submissionMode: HTTPMode, rayClusterSpec: "
             "{headGroupSpec: {template: " +
                 pod("cpu: 1") + "}, workerGroupSpecs: [{groupName: g, " + workers + "}]}");
  EXPECT_EQ(Checked(ray).faults(), "");
  EXPECT_EQ(jobs_that_succeed(ray), 1);
}

TEST(Remedy, OfAFrameworkWorksByHand) {
  const auto conf = [](const std::string& settings) {
    return one("spark: {conf: {" + settings + "}}");
  };
  const std::string rule = "ignored-spark-key";
  expect_remedies_work(
      false,
      {
          {rule, conf("spark.executor.core: 2"), "did you mean spark.executor.cores?",
           "core:", "cores:"},
          {rule, conf("shuffle: 2"), "remove it", "shuffle: 2", ""},
          {rule, conf("spark.kubernetes.driver.request.memory: 2g"), "set spark.driver.memory",
           "kubernetes.driver.request", "driver"},
          {rule, conf("spark.executor.pyspark.memory: 1g"),
           "remove it, or set the job's type to Python", "conf", "type: python, conf"},
          {rule, conf("spark.memory.offHeap.size: 1g"), "set spark.memory.offHeap.enabled to true",
           "1g", "1g, spark.memory.offHeap.enabled: true"},
          {rule, conf("spark.kubernetes.podgroup.min.cpu: 1"), "remove it",
           "spark.kubernetes.podgroup.min.cpu: 1", ""},
          {rule,
           spark_application(
               "", "", "sparkVersion: 3.5.0, sparkConf: {spark.driver.minMemoryOverhead: 1g}"),
           "set spark.driver.memoryOverhead", "minMemory", "memory"},
          {rule,
           object("spark.apache.org/v1 SparkApplication",
                  "sparkConf: {}, applicationTolerations: {instanceConfig: {initExecutors: 3, "
                  "minExecutors: 3, maxExecutors: 3}}"),
           "set spark.executor.instances in sparkConf", "sparkConf: {",
           "sparkConf: {spark.executor.instances: 3"},
          {"pods-outlive-job",
           object(
               "kubeflow.org/v2beta1 MPIJob",
               "mpiReplicaSpecs: {Launcher: {template: {}}, Worker: {replicas: 2, template: {}}}"),
           "set runPolicy.cleanPodPolicy to Running", "mpiReplicaSpecs",
           "runPolicy: {cleanPodPolicy: Running}, mpiReplicaSpecs"},
          {"pods-outlive-job",
           object("ray.io/v1 RayJob", "rayClusterSpec: {headGroupSpec: {template: {}}}"),
           "set shutdownAfterJobFinishes to true", "rayClusterSpec",
           "shutdownAfterJobFinishes: true, rayClusterSpec"},
          {"never-fits",
           edited(on_demand_pool(of_types("m5.2xlarge")), "spec: {template",
                  "spec: {limits: {cpu: 4}, template") +
               lone_pod("cpu: 1"),
           "raise limits.cpu to at least 8", "cpu: 4", "cpu: 8"},
      });
}

TEST(Remedy, ThatNeedsATemplateFileWorksByHand) {
  TempFolder folder;
  const std::string executors = "spark.kubernetes.executor.podTemplateFile: " +
                                folder.write("pod.yaml",
                                             "{kind: Pod, spec: {terminationGracePeriodSeconds: "
                                             "90, tolerations: [{key: a, operator: Exists}]}}");
  const std::string group =
      "spark.kubernetes.scheduler.volcano.podGroupTemplateFile: " +
      folder.write(
          "group.yaml",
          "{kind: PodGroup, spec: {minMember: 1, minResources: {cpu: 3, memory: 4224Mi}}}");
  const std::string step =
      "spark.kubernetes.driver.pod.featureSteps: "
      "org.apache.spark.deploy.k8s.features.VolcanoFeatureStep, ";
  const auto in_release = [](const std::string& version, const std::string& settings) {
    return object(
        "spark.apache.org/v1 SparkApplication",
        "runtimeVersions: {sparkVersion: " + version + "}, sparkConf: {" + settings + "}");
  };
  const auto conf = [](const std::string& settings) {
    return one("spark: {conf: {" + settings + "}}");
  };
  const std::string grace = "spark.kubernetes.executor.terminationGracePeriodSeconds: 90";
  const std::string tolerations = "spark.kubernetes.executor.tolerations: a";
  const std::string proposed = "spark.kubernetes.enablePodGroup: true";
  const std::string rule = "ignored-spark-key";
  expect_remedies_work(
      false,
      {
          {rule, in_release("4.0.0", tolerations), "put it in a podTemplateFile", tolerations,
           executors},
          {rule, in_release("4.0.0", grace), "set it in the executors' pod template", grace,
           executors},
          {rule, conf(executors),
           "set spark.kubernetes.executor.terminationGracePeriodSeconds to 90", executors,
           grace + ", " + executors},
          {rule, conf(group), "set spark.kubernetes.driver.pod.featureSteps", group, step + group},
          {rule, conf(proposed), "use VolcanoFeatureStep with a podGroupTemplateFile", proposed,
           step + group},
      });
}

TEST(Remedy, OfASchedulerWorksByHand) {
  const std::string flavor = kueue_object("ResourceFlavor", "f", "nodeTaints: []");
  const std::string kueue = kOnePool + "scheduler: kueue\n" +
                            one("queue: q, " + gang(2, "cpu: 1", "annotations: {}")) +
                            cluster_queue("q", "3");
  const std::string yunikorn =
      kOnePool + "scheduler: yunikorn\n" + one("queue: root.q, " + gang(2, "cpu: 1")) +
      queues_yaml(
          "{name: q, resources: {max: {vcore: 3}}, properties: {application.sort.policy: fifo}}");
  const std::string named = ", yunikorn.apache.org/task-group-name: g";
  const std::string groups =
      kOnePool + "scheduler: yunikorn\n" +
      one(gang(
          2, "cpu: 2",
          R"(annotations: {yunikorn.apache.org/task-groups: '[{"name": "g", "minMember": 2, "minResource": {"cpu": "2"}}]')" +
              named + "}"));
  // Each case breaks a sound scenario by one edit, which its remedy undoes.
  const auto broken = [](const std::string& rule, const std::string& sound, const std::string& good,
                         const std::string& bad, const std::string& remedy) {
    return RemedyCase{rule, edited(sound, good, bad), remedy, bad, good};
  };
  const std::string unreachable = "unreachable-minimum";
  expect_remedies_work(
      false,
      {
          broken("missing-queue",
                 kOnePool + "scheduler: volcano\n" + one("queue: q, batch: {}") + queue("q", ""),
                 "queue: q", "queue: x", "add the Queue, or correct the name"),
          broken("missing-queue", kueue + flavor, "queue: q", "queue: x",
                 "add it, or correct the name"),
          {unreachable, kueue + kueue_object("ResourceFlavor", "other", "") + "\n#",
           "add it to the inputs", "\n#", flavor},
          broken(unreachable, kueue + flavor, "nominalQuota: 3", "nominalQuota: 1",
                 "make the job smaller, or raise the quota"),
          broken(unreachable, kueue + flavor, "nodeTaints: []",
                 "nodeTaints: [{key: t, effect: NoSchedule}]", "make its selectors"),
          {unreachable,
           edited(kueue, "namespaceSelector: {}", "stopPolicy: Hold, namespaceSelector: {}") +
               flavor,
           "set that to None", "Hold", "None"},
          broken(unreachable, kueue + flavor, "namespaceSelector: {}",
                 "namespaceSelector: {matchLabels: {a: b}}", "write"),
          {unreachable, edited(kueue, "cpu: 1}", "cpu: 1, memory: 1Gi}") + flavor,
           "add it to coveredResources", "[cpu], flavors: [{name: f, resources: [",
           "[cpu, memory], flavors: [{name: f, resources: [{name: memory, nominalQuota: 2Gi}, "},
          broken("missing-queue", yunikorn, "{name: q,", "{name: x,", "add the queue"),
          broken(unreachable, yunikorn, "policy: fifo", "policy: fair",
                 "set its application.sort.policy to fifo"),
          broken(unreachable, yunikorn, "vcore: 3", "vcore: 1", "make the job smaller"),
          broken("placeholder-mismatch", groups, R"("cpu": "2")", R"("cpu": "1")",
                 "make minResource at least cpu 2"),
          broken("placeholder-mismatch", groups, named, ", other: g", "annotate them"),
      });
}

TEST(Check, PrintsAFaultOfThePlatformOnce) {
  const Checked checked(
      "flyteConfig: {plugins: {k8s: {default-annotations: {a: b}}}}\n"
      "workloads: [{name: a, flyte: {}}, {name: b, flyte: {}}, {name: c, flyte: {}}]\n");
  EXPECT_EQ(checked.faults(), "flyte-evictable flyte-evictable flyte-evictable");
  EXPECT_THAT(checked.text, HasSubstr("a and 2 other workloads: default-annotations"));
  EXPECT_EQ(checked.text.find("[flyte-evictable]"), checked.text.rfind("[flyte-evictable]"));
}

TEST(Check, CountsAlikeNodesAndTellsApartOneThatAPodNames) {
  std::string nodes;
  for (const char* name : {"a", "b", "c"}) {
    nodes += fmt::format(
        "\n---\n{{kind: Node, metadata: {{name: {0}, labels: {{kubernetes.io/hostname: {0}}}}}, "
        "status: {{allocatable: {{cpu: 1}}}}}}",
        name);
  }
  const std::string pinned = "nodeSelector: {kubernetes.io/hostname: b}";
  EXPECT_EQ(Checked(one(gang(3, "cpu: 1")) + nodes).faults(), "");
  EXPECT_EQ(Checked(one(gang(4, "cpu: 1")) + nodes).faults(), "unreachable-minimum");
  EXPECT_EQ(Checked(one(gang(1, "cpu: 1", pinned)) + nodes).faults(), "");
  EXPECT_EQ(Checked(one(gang(2, "cpu: 1", pinned)) + nodes).faults(), "unreachable-minimum");
}

}  // namespace
}  // namespace muster::test
