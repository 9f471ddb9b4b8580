#include <gmock/gmock.h>

#include "document/json.hpp"
#include "document/yaml.hpp"
#include "import/snapshot/contents.hpp"
#include "tests/analysis/check/gate.hpp"

namespace muster::test::gate {
namespace {

// The schedulerName of the first pod.
std::string scheduler_for(const std::string& objects) {
  const Reply reply = reply_to({"render"}, objects);
  if (reply.status != 0) return reply.err;
  const nlohmann::json list = reply.json();
  for (const auto& item : list["items"]) {
    if (item["kind"] == "Pod") return item["spec"].value("schedulerName", "default-scheduler");
  }
  return "";
}

std::string deployment(const std::string& metadata, const std::string& arguments) {
  return object("apps/v1", "Deployment", metadata,
                "spec: {template: {spec: {containers: [{name: c, args: [" + arguments + "]}]}}}");
}

std::string spark_application(const std::string& more = "") {
  return object("sparkoperator.k8s.io/v1beta2", "SparkApplication", "s",
                "spec: {type: Scala, " + more + "}");
}

std::string ray_cluster(const std::string& labels = "") {
  return object("ray.io/v1", "RayCluster", "r, labels: {" + labels + "}",
                "spec: {headGroupSpec: {template: {spec: " + pod_spec(5) + "}}}");
}

std::string kubeflow_job(const std::string& version, const std::string& more = "") {
  return object(
      "kubeflow.org/" + version, "MPIJob", "m",
      "spec: {mpiReplicaSpecs: {Launcher: {template: {spec: " + pod_spec(1, more) + "}}}}");
}

TEST(Routing, FollowsTheFlagsOfTheJobsOperator) {
  struct Case {
    std::string name;
    std::string arguments;
    std::string job;
    std::string scheduler;
  };
  const std::string kube = "default-scheduler";
  const std::string by_default = "--enable-batch-scheduler=true, --default-batch-scheduler=volcano";
  const std::string own = "schedulerName: yunikorn,";
  const std::vector<Case> cases = {
      {"any", by_default, spark_application(), "volcano"},
      {"any", by_default, spark_application("batchScheduler: yunikorn"), "yunikorn"},
      {"any", by_default + ", --namespaces=other", spark_application(), kube},
      {"any", by_default, ray_cluster(), kube},
      {"any", "--default-batch-scheduler=volcano", spark_application(), kube},
      {"spark-operator-controller", "--controller-threads=10",
       spark_application("batchScheduler: volcano"), kube},
      {"spark-operator-webhook", "--namespaces=default",
       spark_application("batchScheduler: volcano"), "volcano"},
      {"any", "--batch-scheduler, yunikorn", ray_cluster(), "yunikorn"},
      {"kuberay-operator", "--enable-batch-scheduler", ray_cluster(), "volcano"},
      {"any", "-gang-scheduling=volcano", kubeflow_job("v2beta1", own), "volcano"},
      {"any", "--gang-scheduling=volcano", kubeflow_job("v1"), kube},
      {"any", "--gang-scheduler-name=volcano", kubeflow_job("v1"), "volcano"},
      {"any", "--gang-scheduler-name=volcano", kubeflow_job("v1", own), "yunikorn"},
  };
  for (const Case& each : cases) {
    EXPECT_EQ(scheduler_for(deployment(each.name, each.arguments) + each.job), each.scheduler)
        << each.name << " " << each.arguments;
  }
}

TEST(Routing, AQueuesLabelCountsUnlessSomethingElseSaysWhereTheJobGoes) {
  const std::string queue =
      object("scheduling.volcano.sh/v1beta1", "Queue", "small", "spec: {capability: {cpu: 4}}");
  const std::string job = ray_cluster("volcano.sh/queue-name: small");
  EXPECT_EQ(errors_of(queue + job), "r unreachable-minimum");
  EXPECT_EQ(scheduler_for(job), "default-scheduler");
  EXPECT_EQ(errors_of(queue + job + deployment("kuberay-operator", "--enable-leader-election")),
            "");
  EXPECT_EQ(
      errors_of(queue + job + "---\n{apiVersion: muster/v1, kind: Scenario, scheduler: kube}\n"),
      "");
}

std::string yunikorn_filter(const std::string& key, const std::string& patterns) {
  return object("v1", "ConfigMap", "yunikorn-configs",
                "data: {admissionController.filtering." + key + ": '" + patterns + "'}");
}

TEST(Routing, FollowsYuniKornsAdmissionController) {
  const std::string job = batch_job("j, namespace: team-1", 1, "schedulerName: volcano,");
  const std::string controller = deployment("yunikorn-admission-controller", "");
  EXPECT_EQ(scheduler_for(job + controller), "yunikorn");
  EXPECT_EQ(scheduler_for(batch_job("j, namespace: kube-system", 1) + controller),
            "default-scheduler");
  EXPECT_EQ(scheduler_for(job + yunikorn_filter("processNamespaces", "^a$, ^team-\\d")),
            "yunikorn");
  EXPECT_EQ(scheduler_for(job + yunikorn_filter("processNamespaces", "^a$")), "volcano");
  EXPECT_EQ(scheduler_for(job + yunikorn_filter("bypassNamespaces", "team")), "volcano");
  EXPECT_EQ(
      scheduler_for(
          job + yunikorn_filter("bypassNamespaces", "team") +
          object("v1", "Namespace",
                 "team-1, annotations: {yunikorn.apache.org/namespace.enableYuniKorn: 'true'}",
                 "spec: {}")),
      "yunikorn");
  EXPECT_EQ(errors_of(job + yunikorn_filter("noLabelNamespaces", "team")), "j not-checked");
  EXPECT_THAT(errors_of(job + yunikorn_filter("bypassNamespaces", "(")),
              testing::HasSubstr("regular expressions"));
}

std::string as_snapshot(const std::string& text) {
  const auto kept = snapshot_of_object(parse_yaml(text, Origin::of("o.yaml")).front());
  return kept ? "---\n{kind: List, items: [" + json_text(*kept) + "]}\n" : "";
}

TEST(Routing, ASnapshotKeepsWhatChoosesTheSchedulerAndNoOtherArgument) {
  const std::string kept =
      as_snapshot(deployment("o, uid: u", "--token=hunter2, --batch-scheduler, volcano"));
  EXPECT_THAT(kept, testing::Not(testing::HasSubstr("hunter2")));
  EXPECT_EQ(scheduler_for(kept + ray_cluster()), "volcano");
  EXPECT_THAT(as_snapshot(deployment("web, uid: u", "--namespace=hunter2")),
              testing::Not(testing::HasSubstr("hunter2")));
  EXPECT_EQ(
      scheduler_for(as_snapshot(yunikorn_filter("processNamespaces", "^default$")) + ray_cluster()),
      "yunikorn");
}

}  // namespace
}  // namespace muster::test::gate
