// The rules of each stage that the recordings do not reach. Expected values follow the source of
// Flyte 1.16.8 and flytekit 1.16.31.

#include "tests/frameworks/flyte/tasks.hpp"

namespace muster::test::flyte {
namespace {

using testing::HasSubstr;

const std::string kDiskAndGpuDefaults =
    "task_resources: {defaults: {cpu: 1, memory: 1Gi, ephemeralStorage: 20Gi, gpu: 1}, limits: "
    "{ephemeralStorage: 30Gi}}";

std::string with_containers(const std::string& containers) {
  return "pod_template: {pod_spec: {containers: [" + containers + "]}}";
}

TEST(Flytekit, MakesAPodTaskOfPyTorchUnlessSharedMemoryIsOtherwiseSettled) {
  const auto master = [](const std::string& own, const std::string& config) {
    return Built(k8s("", kDiskAndGpuDefaults) +
                 task("type: pytorch, " + own + "task_config: {num_workers: 1, " + config + "}"))
        .requests("master");
  };
  const std::string completed = "cpu 1, ephemeral-storage 20Gi, memory 1Gi, nvidia.com/gpu 1";
  EXPECT_EQ(master("", ""), "cpu 1, memory 1Gi");
  EXPECT_EQ(master("", "increase_shared_mem: false"), completed);
  EXPECT_EQ(master("shared_memory: true, ", ""), completed);
  EXPECT_THAT(refusal_of(task("type: pytorch, task_config: {num_workers: 1}, " +
                              with_containers("{name: primary}, {name: b}"))),
              HasSubstr("set increase_shared_mem to false"));
}

TEST(Flytekit, CountsWorkersInOneWayOnly) {
  EXPECT_THAT(refusal_of(task("type: mpi, task_config: {num_workers: 2, worker: {replicas: 3}}")),
              HasSubstr("flytekit refuses"));
  EXPECT_EQ(
      Built(task("type: mpi, task_config: {num_workers: 2, launcher: {replicas: 3}}")).roles(),
      "launcher 1, worker 2");
  EXPECT_EQ(Built(task("type: pytorch, task_config: {worker: {replicas: 0}}")).roles(), "master 1");
  EXPECT_EQ(Built(task("type: pytorch, task_config: {nproc_per_node: 4}")).roles(), "task 1");
  EXPECT_EQ(Built(task("type: pytorch, task_config: {nnodes: '1'}")).roles(), "worker 1");
}

TEST(Flytekit, DropsARayRolesPodForItsResources) {
  const auto head = [](const std::string& resources) {
    return task("type: ray, limits: {gpu: 1}, task_config: {head_node_config: {" + resources +
                ", pod_template: {pod_spec: {node_selector: {a: b}}}}}");
  };
  const Built built(head("limits: {cpu: 3, gpu: 0}"));
  EXPECT_EQ(built.selector("head"), "");
  EXPECT_EQ(built.requests("head"), "cpu 3, memory 200Mi");
  EXPECT_THAT(built.warnings(), HasSubstr("flytekit drops it"));
  EXPECT_THAT(refusal_of(head("requests: {cpu: 3}, limits: {cpu: 3}")),
              HasSubstr("flytekit refuses"));
}

TEST(FlyteAdmin, GivesDefaultsAndLimitsForDiskAndGpus) {
  const std::string platform = k8s("", kDiskAndGpuDefaults);
  EXPECT_EQ(Built(platform + task("limits: {ephemeral_storage: 99Gi, gpu: 8}")).requests("task"),
            "cpu 1, ephemeral-storage 30Gi, memory 1Gi, nvidia.com/gpu 1");
  EXPECT_THAT(refusal_of(platform + task("requests: {ephemeral_storage: 99Gi}")),
              HasSubstr("above the platform's limit of 30Gi"));
}

TEST(FlyteAdmin, ComparesWholeNumbersAndKnowsOnlyItsOwnNameForAGpu) {
  const std::string platform = k8s("", kLimits);
  // Both amounts round up to 1, so the task is registered, and its request is cut at launch.
  EXPECT_EQ(Built(platform + task("requests: {cpu: 900m}, limits: {cpu: 200m}")).requests("task"),
            "cpu 200m, memory 300Mi");
  const auto asking = [&](const std::string& gpu) {
    return platform +
           task(with_containers("{name: primary, resources: {requests: {" + gpu + ": 8}}}"));
  };
  EXPECT_THAT(refusal_of(asking("gpu")), HasSubstr("above the platform's limit of 2"));
  EXPECT_EQ(Built(asking("nvidia.com/gpu")).requests("task"),
            "cpu 500m, memory 300Mi, nvidia.com/gpu 2");
  EXPECT_THAT(refusal_of(task("limits: {gpu: 0.5}")), HasSubstr("part of a GPU"));
  // flytekit drops the number 0, and keeps the text.
  EXPECT_EQ(Built(task("requests: {cpu: 1}, limits: {cpu: 0}")).requests("task"),
            "cpu 1, memory 200Mi");
  EXPECT_THAT(refusal_of(task("requests: {cpu: 1}, limits: {cpu: '0'}")),
              HasSubstr("with a limit of 0"));
}

TEST(FlytePlugins, FindAPodTemplateInTheTasksNamespaceOrInFlytesOwn) {
  const auto in = [](const std::string& name_space) {
    return pod_template("t, namespace: " + name_space, "nodeSelector: {from: " + name_space + "}");
  };
  const std::string job = task_in("ml-production", "pod_template_name: t");
  const std::string propeller =
      "\n---\n{kind: ConfigMap, metadata: {name: flyte-propeller-config, namespace: ops}, data: "
      "{core.yaml: 'propeller: {workers: 4}'}}";
  EXPECT_EQ(Built(job + in("flyte") + in("ml-production")).selector("task"), "from=ml-production");
  EXPECT_EQ(Built(job + in("flyte") + in("ops") + propeller).selector("task"), "from=ops");
  EXPECT_THAT(refusal_of(job + in("flyte") + propeller),
              HasSubstr("copy it to ml-production or to ops"));
  EXPECT_THAT(refusal_of(job + in("flytesnacks-staging")), HasSubstr("does not find"));
  EXPECT_THAT(assumptions_of(Built(job + in("flyte-system"))),
              HasSubstr("runs in the namespace \"flyte-system\""));
  EXPECT_THAT(assumptions_of(Built(task("pod_template_name: t") + in("ml-staging"))),
              HasSubstr("with no namespace can use"));
}

TEST(FlytePlugins, AddTheCoPilotForTheSidesOfTheInterfaceThatThereAre) {
  const auto raw = [](const std::string& sides) {
    return Built(k8s("co-pilot: {cpu: 3, memory: 1Gi}") + task("file: t.json"),
                 {{"t.json", R"({"type": "raw-container", "container": {"dataConfig": {"enabled":
                     true}}, "interface": {)" +
                                 sides + "}}"}});
  };
  const std::string some = R"(: {"variables": {"n": {}}})";
  // The downloader ends before the task begins, and the uploader runs beside it.
  EXPECT_EQ(raw("\"inputs\"" + some).requests("task"), "cpu 3, memory 1Gi");
  EXPECT_EQ(raw("\"outputs\"" + some).requests("task"), "cpu 5, memory 1224Mi");
  EXPECT_EQ(raw("\"outputs\"" + some)["task"].pod.grace_period, kHour);
  EXPECT_EQ(raw("").requests("task"), "cpu 2, memory 200Mi");
}

TEST(FlytePlugins, ReadThePodOfTheOlderSidecarType) {
  const std::string spec =
      R"({"containers": [{"name": "p", "resources": {"limits": {"cpu": "3"}}}]})";
  for (const std::string& fields :
       {R"("custom": {"primaryContainerName": "p", "podSpec": )" + spec + "}",
        R"("config": {"primary_container_name": "p"}, "custom": )" + spec}) {
    EXPECT_EQ(Built(task("file: t.json"), {{"t.json", R"({"type": "sidecar", )" + fields + "}"}})
                  .requests("task"),
              "cpu 3, memory 200Mi");
  }
}

TEST(FlytePlugins, SizeRaysAutoscalerByItsOptions) {
  EXPECT_EQ(Built(task("type: ray, task_config: {enable_autoscaling: true, autoscaler_options: "
                       "{requests: {cpu: 1}}}"))
                .requests("head"),
            "cpu 3, memory 200Mi");
}

TEST(FlytePlugins, MarkPodsAsNotSafeToEvictUnlessTheyAreToldOtherwise) {
  const auto mark = [](const std::string& body, const std::string& role = "task") {
    return Built(body)[role].pod.annotation_or_label(
        "cluster-autoscaler.kubernetes.io/safe-to-evict");
  };
  EXPECT_EQ(mark(task("")), "false");
  EXPECT_EQ(mark(task("type: spark"), "executor"), "false");
  EXPECT_EQ(mark(k8s("default-annotations: {}") + task("")), "false");
  EXPECT_EQ(mark(k8s("default-annotations: {a: b}") + task("")), "");
  EXPECT_EQ(
      mark(one("annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}, flyte: {}")),
      "true");
}

TEST(FlyteApiServer, RefusesWhatKubernetesRefusesWithARemedyInFlytesTerms) {
  const auto sidecar = [](const std::string& resources) {
    return refusal_of(task(with_containers("{name: s, resources: {" + resources + "}}")));
  };
  EXPECT_THAT(sidecar("requests: {cpu: 1}"), HasSubstr("limits as well as requests"));
  EXPECT_THAT(sidecar("limits: {nvidia.com/gpu: 1}"), HasSubstr("requests as well as limits"));
  EXPECT_THAT(sidecar("requests: {example.com/efa: 1}"), HasSubstr("with no limit"));
  EXPECT_THAT(sidecar("limits: {example.com/efa: 500m}"), HasSubstr("whole number"));
  EXPECT_THAT(
      refusal_of(task("pod_template_name: t") +
                 pod_template("t", "containers: [{name: default, resources: {limits: {gpu: 1}}}]")),
      HasSubstr("no resource of Kubernetes"));
  EXPECT_THAT(refusal_of(task("type: mpi, task_config: {num_workers: 1}, " +
                              with_containers("{name: mpi}"))),
              HasSubstr("is there twice"));
  const std::string spread =
      "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: "
      "ScheduleAnyway}]";
  EXPECT_THAT(refusal_of(task("pod_template_name: t, pod_template: {pod_spec: {" + spread + "}}") +
                         pod_template("t", spread)),
              HasSubstr("two topology spread constraints"));
}

TEST(FlyteRetention, IsTheShortestOfTheTasksThePluginsAndTheCollectors) {
  const auto stay = [](const std::string& platform, const std::string& settings) {
    return Built("flyteConfig: {" + platform + "}\n" + task(settings))["worker"]
        .retention_after_job;
  };
  const std::string ray =
      "type: ray, task_config: {worker_node_config: [{group_name: g, replicas: 1}], ";
  const std::string mpi = "type: mpi, task_config: {num_workers: 1, ";
  const std::string deletes = "plugins: {k8s: {delete-resource-on-finalize: true}}";
  // 23 hours, half of the hour that the collector rounds to, and half of its 30 minutes.
  const Millis collected = 23 * kHour + 45 * kMinute;
  EXPECT_EQ(stay("", ray + "}"), kHour);
  EXPECT_EQ(stay("", ray + "shutdown_after_job_finishes: false, ttl_seconds_after_finished: 5}"),
            kHour);
  EXPECT_EQ(stay("", ray + "shutdown_after_job_finishes: true}"), 0);
  EXPECT_EQ(stay("", ray + "shutdown_after_job_finishes: true, ttl_seconds_after_finished: 60}"),
            kMinute);
  EXPECT_EQ(stay("plugins: {ray: {ttlSecondsAfterFinished: 60}}", ray + "}"), kMinute);
  EXPECT_EQ(stay("plugins: {ray: {shutdownAfterJobFinishes: false}}", ray + "}"), collected);
  EXPECT_EQ(stay(deletes, ray + "}"), 0);
  EXPECT_EQ(stay("", mpi + "}"), collected);
  EXPECT_EQ(stay("propeller: {max-ttl-hours: 99}", mpi + "}"), collected);
  EXPECT_EQ(stay("propeller: {max-ttl-hours: 1, gc-interval: 1h}", mpi + "}"), 2 * kHour);
  EXPECT_EQ(stay("propeller: {max-ttl-hours: 0}", mpi + "}"), kNever);
  EXPECT_EQ(stay("", mpi + "run_policy: {ttl_seconds_after_finished: 60}}"), kMinute);
  EXPECT_EQ(stay("", mpi + "run_policy: {clean_pod_policy: RUNNING}}"), 0);
  EXPECT_EQ(stay(deletes, mpi + "}"), 0);
}

}  // namespace
}  // namespace muster::test::flyte
