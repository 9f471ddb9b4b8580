#include <gmock/gmock.h>

#include "document/json.hpp"
#include "document/yaml.hpp"
#include "import/snapshot/contents.hpp"
#include "tests/analysis/check/gate.hpp"
#include "tests/support/initialised.hpp"

namespace muster::test::train_jobs {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kVersion = "trainer.kubeflow.org/v1alpha1 ";

std::string step(const std::string& name, const std::string& ancestor, const std::string& more = "",
                 const std::string& pod_fields = "") {
  return fmt::format(
      "{{name: {}, {} template: {{metadata: {{labels: "
      "{{trainer.kubeflow.org/trainjob-ancestor-step: "
      "'{}'}}}}, spec: {{template: {{spec: {{{} containers: [{{name: node, resources: {{requests: "
      "{{cpu: 1, memory: 1Gi}}}}}}]}}}}}}}}}},",
      name, more, ancestor, pod_fields);
}

std::string runtime(const std::string& steps = step("node", "trainer"),
                    const std::string& more = "mlPolicy: {numNodes: 2, torch: {}}") {
  return object(kVersion + "ClusterTrainingRuntime",
                "template: {spec: {replicatedJobs: [" + steps + "]}}, " + more, "name: r");
}

std::string train_job(const std::string& more = "", const std::string& metadata = "name: a") {
  return object(kVersion + "TrainJob", "runtimeRef: {name: r}, " + more, metadata);
}

std::string with_initializer() {
  return step("data", "dataset-initializer") +
         step("node", "trainer", "dependsOn: [{name: data, status: Complete}],");
}

TEST(TrainJobs, PutTheirSizeOverTheRuntimes) {
  EXPECT_EQ(Built(runtime() + train_job()).roles(), "node 2");
  const Built job(runtime() +
                  train_job("trainer: {numNodes: 3, resourcesPerNode: {requests: {cpu: 4}}}"));
  EXPECT_EQ(job.roles(), "node 3");
  EXPECT_EQ(job.requests("node"), "cpu 4, memory 1Gi");
}

TEST(TrainJobs, ShareTheirNodesAmongTheReplicasOfTheTrainer) {
  const std::string sliced = runtime(step("node", "trainer", "replicas: 2,"));
  EXPECT_EQ(Built(sliced + train_job("trainer: {numNodes: 6}")).roles(), "node 6");
  EXPECT_THAT(refusal_of(sliced + train_job("trainer: {numNodes: 5}")), HasSubstr("multiple"));
}

TEST(TrainJobs, CountTheLauncherAsANodeOnlyIfItIsOne) {
  const auto mpi = [](const std::string& policy, int nodes) {
    return runtime(step("node", "") + step("launcher", "trainer"),
                   "mlPolicy: {numNodes: 1, mpi: {" + policy + "}}") +
           train_job(fmt::format(
               "trainer: {{numNodes: {}, resourcesPerNode: {{requests: {{cpu: 4}}}}}}", nodes));
  };
  const Built apart(mpi("", 4));
  EXPECT_EQ(apart.roles(), "node 4, launcher 1");
  EXPECT_EQ(apart.requests("launcher"), "cpu 1, memory 1Gi");
  EXPECT_EQ(apart.requests("node"), "cpu 4, memory 1Gi");
  const Built as_node(mpi("runLauncherAsNode: true", 4));
  EXPECT_EQ(as_node.roles(), "node 3, launcher 1");
  EXPECT_EQ(as_node.requests("launcher"), "cpu 4, memory 1Gi");
  EXPECT_EQ(Built(mpi("runLauncherAsNode: true", 1)).roles(), "node 1, launcher 1");
}

std::string patch_of(const std::string& job, const std::string& pod_spec) {
  return fmt::format(
      "runtimePatches: [{{manager: example.com/me, trainingRuntimeSpec: {{template: {{spec: "
      "{{replicatedJobs: [{{name: {}, template: {{spec: {{template: {{spec: "
      "{{{}}}}}}}}}}}]}}}}}}}}]",
      job, pod_spec);
}

TEST(TrainJobs, MergeSelectorsAndReplaceTolerationsInEveryReleasesWords) {
  const std::string base =
      runtime(step("node", "trainer", "", "nodeSelector: {a: x}, tolerations: [{key: old}],"));
  const std::string edit = "nodeSelector: {b: z}, tolerations: [{key: new}]";
  for (const std::string& field :
       {patch_of("node", edit),
        "podTemplateOverrides: [{targetJobs: [{name: node}], spec: {" + edit + "}}]",
        "podSpecOverrides: [{targetJobs: [{name: node}], " + edit + "}]"}) {
    const Built job(base + train_job(field));
    EXPECT_EQ(job["node"].pod.constraints.node_selector, (Labels{{"a", "x"}, {"b", "z"}}));
    EXPECT_THAT(job.tolerations("node"), testing::AllOf(HasSubstr("new"), Not(HasSubstr("old"))));
  }
  EXPECT_THAT(refusal_of(base + train_job(patch_of("nodes", edit))), HasSubstr("did you mean"));
}

TEST(TrainJobs, NeedTheirRuntimeInTheirOwnNamespace) {
  EXPECT_THAT(refusal_of(train_job()), HasSubstr("no such ClusterTrainingRuntime"));
  EXPECT_EQ(gate::errors_of(train_job() + gate::batch_job("b", 1)), "a not-checked");
  const auto local = [](const std::string& name_space) {
    return object(kVersion + "TrainingRuntime",
                  "template: {spec: {replicatedJobs: [" + step("node", "trainer") + "]}}",
                  "name: r, namespace: " + name_space) +
           object(kVersion + "TrainJob", "runtimeRef: {name: r, kind: TrainingRuntime}",
                  "name: a, namespace: ml");
  };
  EXPECT_EQ(gate::errors_of(local("ml")), "");
  EXPECT_EQ(gate::errors_of(local("other") + gate::batch_job("b", 1)), "a not-checked");
}

TEST(TrainJobs, AreAGangUnderAPodGroupPolicy) {
  for (const std::string scheduler : {"volcano", "coscheduling"}) {
    const auto bound = [&](const std::string& policy) {
      return Play("scheduler: " + scheduler + "\noverlays: [{runtime: 1h}]\n" + gate::kNode +
                  runtime(step("node", "trainer"), "mlPolicy: {numNodes: 9}, " + policy) +
                  train_job())["pods.bound"];
    };
    EXPECT_EQ(bound(""), 8);
    EXPECT_EQ(bound("podGroupPolicy: {" + scheduler + ": {}}"), 0);
  }
}

// The PodGroup counts the trainer's pods, which wait for an initializer that waits for the group.
TEST(TrainJobs, NeverStartWithBothAnInitializerAndAPodGroup) {
  const std::string steps = step("data", "dataset-initializer", "", "schedulerName: volcano,") +
                            step("node", "trainer", "dependsOn: [{name: data, status: Complete}],",
                                 "schedulerName: volcano,");
  EXPECT_EQ(gate::errors_of(runtime(steps, "podGroupPolicy: {volcano: {}}") + train_job()),
            "a unreachable-minimum");
  EXPECT_EQ(gate::errors_of(runtime(steps) + train_job()), "");
}

std::string owned_by(const std::string& kind, const std::string& name) {
  return fmt::format(", uid: u, ownerReferences: [{{kind: {}, name: {}}}]", kind, name);
}

std::string pod_of(const std::string& role, int index, int cores, const std::string& phase) {
  return gate::object(
      "v1", "Pod",
      fmt::format("a-{0}-0-{1}-abcde, labels: {{jobset.sigs.k8s.io/jobset-name: a, "
                  "jobset.sigs.k8s.io/replicatedjob-name: {0}}}{2}",
                  role, index, owned_by("Job", "a-" + role + "-0")),
      fmt::format("spec: {}, status: {{phase: {}}}",
                  gate::pod_spec(cores, phase == "Pending" ? "" : "nodeName: n1,"), phase));
}

// A TrainJob of two nodes, and all that it owns but its pods.
std::string stored_job() {
  std::string steps = with_initializer();
  steps.replace(steps.rfind("template: {spec"), 0, "parallelism: 2, ");
  return gate::kNode + train_job("", "name: a, uid: u") +
         object("jobset.x-k8s.io/v1alpha2 JobSet", "replicatedJobs: [" + steps + "]",
                "name: a" + owned_by("TrainJob", "a")) +
         gate::batch_job("a-node-0" + owned_by("JobSet", "a"), 5);
}

std::string waiting_in(const std::string& dump) {
  std::string jobs;
  const nlohmann::json answer = gate::reply_to({"explain"}, dump).json();
  for (const auto& job : answer["jobs"])
    jobs += fmt::format("{} {} of {};", job["job"].get<std::string>(), job["running"].get<int>(),
                        job["wanted"].get<int>());
  return jobs;
}

TEST(TrainJobs, CountOnceInADumpWithOrWithoutTheirRuntime) {
  for (const std::string& dump : {stored_job(), stored_job() + runtime(with_initializer())}) {
    const std::string pods = pod_of("node", 0, 5, "Running") + pod_of("node", 1, 5, "Pending");
    EXPECT_EQ(waiting_in(dump + pods + pod_of("data", 0, 1, "Succeeded")), "default/a 1 of 2;");
    EXPECT_EQ(waiting_in(dump + pods), "default/a 1 of 2;");
    EXPECT_EQ(waiting_in(dump + pod_of("data", 0, 1, "Running")), "default/a 1 of 3;");
    EXPECT_EQ(waiting_in(dump), "default/a 0 of 3;");
    const std::string running = pod_of("node", 0, 1, "Running") + pod_of("node", 1, 1, "Running");
    EXPECT_EQ(waiting_in(dump + running), "");
    EXPECT_EQ(Play("overlays: [{runtime: 1h}]\n" + dump + running)["jobs.submitted"], 1);
  }
}

TEST(TrainJobs, SurviveASnapshotWithoutTheirSecrets) {
  const std::string objects =
      runtime(step("node", "") + step("launcher", "trainer"),
              "mlPolicy: {mpi: {runLauncherAsNode: true, sshAuthMountPath: /hush}}, "
              "podGroupPolicy: {volcano: {}}") +
      train_job(
          "initializer: {dataset: {storageUri: 's3://hush'}}, trainer: {numNodes: 4, image: "
          "hush, env: [{name: A, value: hush}], resourcesPerNode: {requests: {cpu: 4}}}, " +
          patch_of("node", "nodeSelector: {a: x}, serviceAccountName: hush"));
  std::string kept;
  for (Value& each : parse_yaml(objects, Origin::of("o.yaml"))) {
    if (each.is_map())
      kept += "---\n" + json_text(snapshot_of_object(std::move(each)).value_or(Value())) + "\n";
  }
  EXPECT_THAT(kept, Not(HasSubstr("hush")));
  const Built job(kept);
  EXPECT_EQ(job.roles(), "node 3, launcher 1");
  EXPECT_EQ(job.requests("launcher"), "cpu 4, memory 1Gi");
  EXPECT_EQ(job["node"].pod.constraints.node_selector, (Labels{{"a", "x"}}));
  EXPECT_EQ(job.job().job_template.group.min_member, 4);
}

TEST(TrainJobs, AreReplayedOnceEachWithTheirRuntime) {
  // With room for all, no job holds a pod while it waits for the other.
  std::string dump = dumped_node("n", "", "cpu: 64, memory: 64Gi") +
                     dumped_node("m", "", "cpu: 64, memory: 64Gi") + runtime();
  for (int index = 0; index < 30; ++index) {
    dump += gate::object(
        "trainer.kubeflow.org/v1alpha1", "TrainJob",
        fmt::format("a-{0}, uid: u, creationTimestamp: '2026-03-02T09:{0:02}:00Z'", index),
        fmt::format("spec: {{runtimeRef: {{name: r}}}}, status: {{jobsStatus: [{{name: node}}], "
                    "conditions: [{{type: Complete, status: 'True', lastTransitionTime: "
                    "'2026-03-02T10:{:02}:00Z'}}]}}",
                    index));
  }
  const nlohmann::json metrics = Initialised(dump).result["metrics"];
  EXPECT_EQ(metrics["jobs"]["succeeded"], 30);
  EXPECT_EQ(metrics["resourceHours"]["cpu"]["allocated"], 30 * 2);
}

TEST(TrainJobs, BringTheirRuntimeIntoAFirstScenario) {
  const Initialised first(stored_job() + runtime(with_initializer()) +
                          pod_of("node", 0, 1, "Running"));
  ASSERT_EQ(first.scenario["workloads"].size(), 1U);
  EXPECT_EQ(first.scenario["workloads"][0]["manifest"]["kind"], "TrainJob");
  EXPECT_GT(first.result["metrics"]["jobs"]["succeeded"], 0);
  EXPECT_EQ(first.result["metrics"]["pods"]["bound"].get<double>(),
            3 * first.result["metrics"]["jobs"]["succeeded"].get<double>());
}

}  // namespace
}  // namespace muster::test::train_jobs
