#include <gmock/gmock.h>

#include "tests/support/findings.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

std::string job_with(const std::string& in_job, const std::string& in_pod = "",
                     const std::string& in_container = "") {
  return object("batch/v1 Job", in_job + "template: {spec: {" + in_pod + "containers: [{name: c, " +
                                    in_container + "}]}}");
}

std::string torch_job_with(const std::string& in_spec, const std::string& in_replicas = "") {
  return object("kubeflow.org/v1 PyTorchJob", in_spec + "pytorchReplicaSpecs: {Worker: {" +
                                                  in_replicas + "template: " + pod("cpu: 1") +
                                                  "}}");
}

std::string ray_cluster_with(const std::string& in_group) {
  return object("ray.io/v1 RayCluster", "headGroupSpec: {template: " + pod("cpu: 1") +
                                            "}, workerGroupSpecs: [{groupName: g, " + in_group +
                                            ", template: " + pod("cpu: 1") + "}]");
}

std::string workflow_with(const std::string& in_template) {
  return object("argoproj.io/v1alpha1 Workflow",
                "entrypoint: t, templates: [{name: t, " + in_template +
                    "container: {resources: {requests: {cpu: 1}}}}]");
}

TEST(MisspeltKey, IsFoundInEachKindAndGoesWithItsRemedy) {
  struct Case {
    std::string wrong;
    std::string remedy;
    std::string remedied;
  };
  const auto renamed = [](const std::string& sound, const std::string& key,
                          const std::string& typo) {
    return Case{edited(sound, key + ":", typo + ":"), "did you mean \"" + key + "\"?", sound};
  };
  const std::string selector = "nodeSelector: {a: b}, ";
  const std::string requests = "requests: {cpu: 1}";
  const std::string spec = "spec: {" + selector + "containers: [{name: c}]}";
  const std::string volcano =
      object("batch.volcano.sh/v1alpha1 Job",
             "minAvailable: 1, tasks: [{name: t, replicas: 2, template: " + pod("cpu: 1") + "}]");
  for (const Case& c : std::vector<Case>{
           renamed(job_with("", toleration_for("a") + ", "), "tolerations", "tolarations"),
           renamed(job_with("", selector), "nodeSelector", "node_selector"),
           renamed(job_with("", selector), "nodeSelector", "nodeselector"),
           renamed(job_with("", "priorityClassName: p, "), "priorityClassName", "priorityClass"),
           renamed(job_with("parallelism: 2, "), "parallelism", "paralellism"),
           renamed(job_with("", "", "resources: {" + requests + "}"), "resources", "resource"),
           renamed(job_with("", "", "resources: {requests: {memory: 1Gi}}"), "memory", "memroy"),
           renamed(job_with("", "", "resources: {" + requests + "}"), "requests", "request"),
           renamed(job_with("", "affinity: {nodeAffinity: {}}, "), "nodeAffinity", "nodeAfinity"),
           renamed(job_with("", toleration_for("a") + ", "), "operator", "operater"),
           renamed(spark_application("", selector), "nodeSelector", "nodeSelectors"),
           renamed(spark_application("", "instances: 2"), "instances", "instance"),
           renamed(spark_application("", "", "dynamicAllocation: {maxExecutors: 2}"),
                   "maxExecutors", "maxExecutor"),
           renamed(volcano, "minAvailable", "minAvaliable"),
           renamed(torch_job_with("runPolicy: {backoffLimit: 1}, "), "runPolicy", "runpolicy"),
           renamed(ray_cluster_with("minReplicas: 1"), "minReplicas", "minReplica"),
           renamed(object("kubernetes.dask.org/v1 DaskCluster",
                          "scheduler: {" + spec + "}, worker: {replicas: 2, " + spec + "}"),
                   "replicas", "replica"),
           renamed(object("spark.apache.org/v1 SparkApplication",
                          "driverSpec: {podTemplateSpec: {" + spec + "}}"),
                   "nodeSelector", "NodeSelector"),
           renamed(object("batch/v1 CronJob",
                          "schedule: '@daily', concurrencyPolicy: Forbid, jobTemplate: {spec: "
                          "{template: {" +
                              spec + "}}}"),
                   "concurrencyPolicy", "concurencyPolicy"),
           renamed(one("batch: {template: {" + spec + "}}"), "nodeSelector", "nodeSelecter"),
           renamed(workflow_with(selector), "nodeSelector", "nodeSelectors"),
           renamed(workflow_with(""), "resources", "resource"),
           {edited(workflow_with(""), "container: {", "container: {" + selector),
            "move it to spec.templates.nodeSelector", workflow_with(selector)},
           renamed(object("v1 Pod", selector + "containers: [{name: c}]"), "nodeSelector",
                   "nodeSelect"),
           {job_with(selector), "move it to spec.template.spec.nodeSelector",
            job_with("", selector)},
           {job_with("", "", selector), "move it to spec.nodeSelector", job_with("", selector)},
           {job_with("", "", requests), "move it to spec.containers.resources.requests",
            job_with("", "", "resources: {" + requests + "}")},
           {job_with("", "nodeAffinity: {}, "), "move it to spec.affinity.nodeAffinity",
            job_with("", "affinity: {nodeAffinity: {}}, ")},
           {job_with("", "parallelism: 2, "),
            "move it to where the job's kind has it, or remove it", job_with("parallelism: 2, ")},
           {object("batch/v1 Job", "template: {containers: [{name: c}]}"),
            "move it to spec.template.spec.containers", job_with("")},
           {spark_application("", "", toleration_for("a")),
            "move it to spec.driver and to spec.executor",
            spark_application(toleration_for("a"), toleration_for("a"))},
           {spark_application("", "replicas: 3"), "state the number in spec.executor.instances",
            spark_application("", "instances: 3")},
           {torch_job_with("schedulingPolicy: {}, "), "move it to spec.runPolicy.schedulingPolicy",
            torch_job_with("runPolicy: {schedulingPolicy: {}}, ")},
           {ray_cluster_with("nodeSelector: {a: b}"),
            "move it to spec.workerGroupSpecs.template.spec.nodeSelector",
            ray_cluster_with("replicas: 1")},
       }) {
    const Checked wrong(c.wrong);
    ASSERT_THAT(wrong.faults(), HasSubstr("misspelt-key")) << c.wrong;
    EXPECT_EQ(wrong.remedy("misspelt-key"), c.remedy) << c.wrong;
    EXPECT_THAT(wrong.reply.err, testing::Not(HasSubstr("has no field"))) << "it is said twice";
    EXPECT_EQ(Checked(c.remedied).faults(), "") << c.remedied;
  }
}

TEST(MisspeltKey, IsNoRealFieldAndNoKeyThatSchedulingIgnores) {
  for (const std::string& sound : {
           job_with("selector: {}, ttlSecondsAfterFinished: 1, ",
                    "hostname: h, hostPID: true, readinessGates: [], os: {name: linux}, ",
                    "restartPolicyRules: [], resizePolicy: [], imagePullPolicy: Always"),
           job_with("aFieldOfTheFuture: 1, ", "serviceAcountName: s, ", "imag: i"),
           job_with("", "", "resources: {limits: {example.com/gpus: 1, hugepages-2Mi: 2Mi}}"),
           spark_application("serviceLabels: {a: b}, podName: p", "ports: []", "sparkConfigMap: m"),
           ray_cluster_with("resources: {GPU: 1}, labels: {a: b}, rayStartParams: {memory: 1}"),
       })
    EXPECT_EQ(Checked(sound).faults(), "") << sound;
}

TEST(MisspeltKey, BelongsToItsOwnJobAndIsNewInASecondRole) {
  const std::string daemon =
      object("apps/v1 DaemonSet", "template: " + pod("cpu: 1", "toleration: []"));
  const Checked beside(daemon + job_with(""));
  EXPECT_EQ(beside.faults(), "");
  EXPECT_THAT(beside.reply.err, HasSubstr("has no field \"toleration\""));

  const auto tasks = [](const std::string& second) {
    return object("batch.volcano.sh/v1alpha1 Job",
                  "tasks: [{name: s, replicas: 1, template: " + pod("cpu: 1", "toleration: []") +
                      "},\n {name: t, replicas: 1, template: " + pod("cpu: 1", second) + "}]");
  };
  EXPECT_EQ(Checked(tasks("toleration: []"), tasks("")).faults(), "misspelt-key");
  EXPECT_EQ(Checked(tasks(""), tasks("")).faults(), "");
}

}  // namespace
}  // namespace muster::test
