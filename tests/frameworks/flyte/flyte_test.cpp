#include "tests/frameworks/flyte/tasks.hpp"

namespace muster::test::flyte {
namespace {

using testing::HasSubstr;

TEST(FlyteResources, AreCompletedAndClampedByOneRule) {
  const auto requests = [](const std::string& platform, const std::string& settings) {
    return Built(k8s("", platform) + task(settings)).requests("task");
  };
  EXPECT_EQ(requests("", ""), "cpu 2, memory 200Mi");
  EXPECT_EQ(requests("", "requests: {cpu: 64}"), "cpu 64, memory 200Mi");
  EXPECT_EQ(requests(kLimits, "requests: {cpu: 0}"), "cpu 500m, memory 300Mi");
  EXPECT_EQ(requests(kLimits, "limits: {mem: 2Gi, gpu: 1}"),
            "cpu 500m, memory 2Gi, nvidia.com/gpu 1");
  EXPECT_EQ(requests("task_resources: {limits: {cpu: 8}}", ""), "cpu 2, memory 200Mi");
  EXPECT_EQ(requests(kLimits, "overrides: {requests: {cpu: 16}, limits: {cpu: 16}}"),
            "cpu 4, memory 300Mi");
  // The task's own limit, which took its request, holds an override of the request down.
  EXPECT_EQ(requests(kLimits, "requests: {cpu: 1}, overrides: {requests: {cpu: 3}}"),
            "cpu 1, memory 300Mi");
  EXPECT_THAT(refusal_of(k8s("", kLimits) + task("requests: {cpu: 5}")),
              HasSubstr("above the platform's limit of 4"));
  EXPECT_THAT(refusal_of(task("requests: {gpu: 1}, limits: {gpu: 2}")), HasSubstr("Flyte refuses"));
}

TEST(FlyteResources, ComeFromAPodTemplateOnlyForPodTasks) {
  const std::string platform = k8s("default-pod-template-name: t");
  const std::string base =
      pod_template("t",
                   "containers: [{name: default, resources: {requests: {cpu: "
                   "3}, limits: {cpu: 3}}}, {name: extra, resources: {requests: {cpu: 9}}}]");
  EXPECT_EQ(Built(platform + task("") + base).requests("task"), "cpu 2, memory 200Mi");
  EXPECT_EQ(Built(platform + task("pod_template: {}") + base).requests("task"),
            "cpu 3, memory 200Mi");
  // A sidecar takes the template's CPU, and no default memory.
  EXPECT_EQ(Built(platform + task("pod_template: {pod_spec: {containers: [{name: side}]}}") + base)
                .requests("task"),
            "cpu 6, memory 200Mi");
}

TEST(FlytePods, TakeTolerationsAndSelectorsInFlytesOrder) {
  const Built built(k8s(kSpot +
                        "resource-tolerations: [{nvidia.com/gpu: {key: gpu, operator: Exists}}], "
                        "default-tolerations: {key: all, operator: Exists}, "
                        "default-node-selector: [{a: default}, {b: default}, {c: default}], "
                        "interruptible-node-selector: {c: spot}, scheduler-name: volcano") +
                    task("interruptible: true, limits: {gpu: 1}, pod_template_name: t, "
                         "pod_template: {pod_spec: {tolerations: [{key: own, operator: Exists}], "
                         "node_selector: {b: own, c: own}}}") +
                    pod_template("t",
                                 "tolerations: [{key: base, operator: Exists}], nodeSelector: {a: "
                                 "base, d: base}, schedulerName: other"));
  EXPECT_EQ(built.tolerations("task"), "base gpu spot all own");
  EXPECT_EQ(built.selector("task"), "a=default b=own c=spot d=base");
  EXPECT_EQ(built["task"].scheduler, "volcano");
  EXPECT_EQ(built["task"].provenance.source_of({PlacementField::Kind::kNodeSelector, "c"}).setting,
            "interruptible-node-selector");
  EXPECT_EQ(built["task"].provenance.source_of({PlacementField::Kind::kToleration, "base"}).setting,
            "PodTemplate t");
  EXPECT_THAT(refusal_of(task("pod_template_name: t")), HasSubstr("no PodTemplate \"t\""));
}

TEST(FlytePods, LetATemplatesTermUndoTheNonInterruptibleRequirement) {
  const std::string platform =
      k8s("non-interruptible-node-selector-requirement: {key: spot, operator: DoesNotExist}");
  EXPECT_EQ(
      Built(platform + task("pod_template: {pod_spec: {" + requiring("a") + "}}")).affinity("task"),
      "a Exists and spot DoesNotExist");
  EXPECT_EQ(Built(platform + task("pod_template_name: t") + pod_template("t", requiring("a")))
                .affinity("task"),
            "a Exists or spot DoesNotExist");
}

TEST(FlytePods, ChooseAnAcceleratorOnlyWithAGpu) {
  const std::string platform = k8s("gpu-device-node-label: d, gpu-partition-size-node-label: p");
  const Built part(platform +
                   task("requests: {gpu: 1}, accelerator: {device: a100, partition_size: 1g.5gb}"));
  EXPECT_EQ(part.affinity("task"), "d In (a100) and p In (1g.5gb)");
  EXPECT_EQ(part.tolerations("task"), "d=a100:NoSchedule p=1g.5gb:NoSchedule");
  EXPECT_EQ(
      Built(platform + task("requests: {gpu: 1}, accelerator: {device: a100, unpartitioned: true}"))
          .affinity("task"),
      "d In (a100) and p DoesNotExist");
  EXPECT_EQ(Built(platform + task("accelerator: a100")).affinity("task"), "");
}

TEST(FlyteRoles, AReplicasResourcesHideTheTasksButForItsGpu) {
  const auto mpi = [](const std::string& own, const std::string& worker) {
    return Built(k8s("", kLimits) + task("type: mpi, requests: {cpu: 3, mem: 2Gi, " + own +
                                         "}, task_config: {worker: {replicas: 2, " + worker + "}}"))
        .requests("worker");
  };
  EXPECT_EQ(mpi("", ""), "cpu 3, memory 2Gi");
  EXPECT_EQ(mpi("", "limits: {gpu: 1}"), "cpu 500m, memory 300Mi, nvidia.com/gpu 1");
  EXPECT_EQ(mpi("gpu: 1", "requests: {cpu: 1, gpu: 0}"), "cpu 1, memory 300Mi, nvidia.com/gpu 1");
}

// The roles that tolerate spot.
std::string on_spot(const std::string& settings, const std::string& platform = "") {
  const Built built(k8s(kSpot, platform) + task("interruptible: true, " + settings));
  std::string names;
  for (const Role& role : built.job().roles)
    names += built.tolerations(role.name) == "spot" ? role.name + " " : "";
  return names;
}

TEST(FlyteRoles, AreKeptOffSpotByFlytesDefaultsOrTheUsers) {
  const std::string mpi = "type: mpi, task_config: {num_workers: 2}";
  EXPECT_EQ(on_spot("type: spark"), "executor ");
  EXPECT_EQ(on_spot("type: dask"), "worker ");
  EXPECT_EQ(on_spot("type: ray, task_config: {worker_node_config: [{group_name: g, replicas: 2}]}"),
            "head worker submitter ");
  EXPECT_EQ(on_spot("type: tensorflow, task_config: {ps: {replicas: 1}, worker: {replicas: 2}}"),
            "ps worker ");
  EXPECT_EQ(on_spot(mpi), "launcher worker ");
  EXPECT_EQ(on_spot(mpi + ", keepOffSpot: [launcher]"), "worker ");
  EXPECT_EQ(on_spot(mpi, "muster: {keepOffSpot: {mpi: [launcher]}}"), "worker ");
  EXPECT_EQ(on_spot("type: spark", "muster: {keepOffSpot: {spark: []}}"), "driver executor ");
  EXPECT_THAT(refusal_of(task(mpi + ", keepOffSpot: [master]")), HasSubstr("no role of mpi"));
}

TEST(FlyteRoles, EarnNoResourceTolerationForAGpuThatComesLate) {
  const std::string platform =
      k8s("resource-tolerations: {nvidia.com/gpu: [{key: gpu, operator: Exists}]}");
  const Built dask(
      platform +
      task("type: dask, task_config: {workers: {number_of_workers: 3, limits: {gpu: 1}}}"));
  EXPECT_EQ(dask.roles(), "runner 1, scheduler 1, worker 3");
  EXPECT_EQ(dask.requests("worker"), "cpu 2, memory 200Mi, nvidia.com/gpu 1");
  EXPECT_EQ(dask.tolerations("worker"), "");
  // A Spark task's own resources size nothing, but do earn it.
  const Built spark(platform + task("type: spark, limits: {gpu: 1, cpu: 8}"));
  EXPECT_EQ(spark.requests("driver"), "cpu 1, memory 1433Mi");
  EXPECT_EQ(spark.tolerations("driver"), "gpu");
  EXPECT_EQ(Built(task("type: ray, limits: {gpu: 1}")).requests("submitter"),
            "cpu 2, memory 200Mi, nvidia.com/gpu 1");
}

TEST(FlyteRoles, FollowPyTorchsThreeShapes) {
  EXPECT_EQ(Built(task("type: pytorch, task_config: {num_workers: 3}")).roles(),
            "master 1, worker 3");
  EXPECT_EQ(Built(task("type: pytorch, task_config: {nnodes: 1}")).roles(), "task 1");
  const Built elastic(task("type: pytorch, task_config: {nnodes: '2:4'}"));
  EXPECT_EQ(elastic.roles(), "worker 4");
  EXPECT_EQ(elastic.job().job_template.min_workers, 2);
  EXPECT_THAT(refusal_of(task("type: pytorch")), HasSubstr("no workers"));
}

TEST(FlyteSpark, LayersItsConfAndTakesTheProposedNames) {
  const Built built(
      "flyteConfig: {plugins: {spark: {spark-config-default: [{spark.executor.cores: 2}, "
      "{spark.executor.instances: 5}]}}}\n" +
      task("type: spark, driver_pod_template_name: t, task_config: {spark_conf: "
           "{spark.executor.instances: 3, spark.batchScheduler: volcano}, "
           "executor_pod_template: {pod_spec: {node_selector: {k: e}}}}") +
      pod_template("t", "nodeSelector: {k: d}"));
  EXPECT_EQ(built.group(), "1: cpu 7");
  EXPECT_EQ(describe(limits_of(built["executor"].pod)), "cpu 2, memory 1433Mi");
  EXPECT_EQ(built.selector("driver") + " " + built.selector("executor"), "k=d k=e");
  EXPECT_THAT(built.warnings(), HasSubstr("never released"));
  EXPECT_THAT(
      refusal_of(task("type: spark, task_config: {driver_pod: {primary_container_name: x}}")),
      HasSubstr("no container \"x\""));
}

TEST(FlyteRetries, DecideWhichAttemptsLeaveSpot) {
  // S for each attempt on spot, and D for each on demand.
  const auto attempts = [](const std::string& config, const std::string& settings) {
    const Built built(k8s(kSpot, "propeller: {node-config: {" + config + "}}") +
                      task("interruptible: true, " + settings));
    const Workload& workload = *built.job().workload;
    std::string letters;
    for (int failures = 0; failures <= workload.retries_after_loss(); ++failures) {
      const JobTemplate& job_template =
          workload.templates[workload.falls_back_after(failures) ? 1 : 0];
      letters += job_template.roles.back().pod.constraints.tolerations.empty() ? 'D' : 'S';
    }
    return letters;
  };
  EXPECT_EQ(attempts("", "retries: 9"), "SSSD");
  EXPECT_EQ(attempts("interruptible-failure-threshold: 1", ""), "SDDD");
  EXPECT_EQ(
      attempts("interruptible-failure-threshold: -2, max-node-retries-system-failures: 4", ""),
      "SSSDD");
  EXPECT_EQ(attempts("interruptible-failure-threshold: 0", ""), "SSSS");
  EXPECT_EQ(attempts("interruptible-failure-threshold: -4", ""), "DDDD");
  EXPECT_EQ(attempts("interruptible-failure-threshold: -5", ""), "SSSS");
  EXPECT_EQ(attempts("", "type: spark, retries: 2"), "SSS");
  EXPECT_EQ(attempts("default-max-attempts: 2", "type: spark"), "SS");
  EXPECT_EQ(attempts("ignore-retry-cause: true", "type: spark, retries: 2"), "SSD");
  EXPECT_EQ(attempts("ignore-retry-cause: true", ""), "S");
}

TEST(FlyteFiles, GiveOnePlatformAsConfigConfigMapOrHelmValues) {
  const std::string plugins = "{plugins: {k8s: {" + kSpot + "}}}";
  for (const std::string& file :
       {plugins, "kind: ConfigMap\ndata:\n  k8s.yaml: |\n    " + plugins,
        "configmap: {k8s: " + plugins + "}", "configuration: {inline: " + plugins + "}"}) {
    EXPECT_EQ(Built("flyteConfig: f.yaml\n" + task("interruptible: true"), {{"f.yaml", file}})
                  .tolerations("task"),
              "spot")
        << file;
  }
  const std::string among_inputs =
      "\n---\n{kind: ConfigMap, metadata: {name: flyte-propeller-config}, data: {k8s.yaml: '" +
      plugins + "'}}";
  EXPECT_EQ(Built(task("interruptible: true") + among_inputs).tolerations("task"), "spot");
  EXPECT_THAT(refusal_of("flyteConfig: f.yaml\n" + task(""), {{"f.yaml", "a: b"}}),
              HasSubstr("has none of plugins"));
  EXPECT_THAT(Built(k8s("interruptible-toleration: []") + task("")).warnings(),
              HasSubstr("did you mean \"interruptible-tolerations\""));
}

TEST(FlyteFiles, ReadTasksAsFlytectlPrintsThem) {
  const Files files = {
      {"t1.json",
       R"({"closure": {"compiledTask": {"template": {"id": {"name": "train", "project": "ml", "domain": "dev"}, "type": "mpi",
        "metadata": {"interruptible": true, "retries": {"retries": 2}, "timeout": "3600s"},
        "container": {"resources": {"requests": [{"name": "CPU", "value": "2"}]}},
        "custom": {"workerReplicas": {"replicas": 9, "common": {"replicas": 4.0, "resources": {"limits": [{"name": "GPU", "value": "1"}]}}}}}}}})"},
      {"t2.json",
       R"([{"id": {"name": "old"}, "type": "tensorflow", "custom": {"workers": 2, "psReplicas": 1}},
        {"id": {"name": "query"}, "type": "snowflake"},
        {"id": {"name": "pod"}, "type": "python-task", "config": {"primary_container_name": "p"},
         "k8sPod": {"podSpec": {"containers": [{"name": "s"}, {"name": "p", "resources": {"limits": {"cpu": "3"}}}]}}}])"}};
  const Built built(k8s(kSpot) + task("file: 't*.json'"), files);
  EXPECT_EQ(built.roles(), "launcher 1, worker 4");
  EXPECT_EQ(built.requests("worker"), "cpu 2, memory 200Mi, nvidia.com/gpu 1");
  EXPECT_EQ(built.tolerations("worker"), "spot");
  const std::vector<Workload>& all = built.scenario().workloads;
  ASSERT_EQ(all.size(), 3);
  EXPECT_EQ(all[0].name + " " + all[0].name_space, "a-train ml-dev");
  EXPECT_EQ(all[0].policy.retries, 2);
  EXPECT_EQ(all[0].templates[0].retry.attempt_timeout, kHour);
  EXPECT_EQ(all[1].templates[0].pods(), 3);
  EXPECT_EQ(describe(requests_of(all[2].templates[0])), "cpu 3, memory 200Mi");
  EXPECT_THAT(built.warnings(), HasSubstr("\"snowflake\" is left out"));
  EXPECT_THAT(refusal_of(task("file: 'x*.json'")), HasSubstr("matches no file"));
}

TEST(FlyteRoles, TakeTheSizesThatTaskConfigGivesOrSayWhyNot) {
  for (const std::string side : {"requests", "limits"}) {
    EXPECT_EQ(
        Built(task("type: ray, task_config: {worker_node_config: [{group_name: g, replicas: 2, " +
                   side + ": {cpu: 8, mem: 16Gi}}]}"))
            .requests("worker"),
        "cpu 8, memory 16Gi");
  }
  EXPECT_EQ(Built(task("type: pytorch, task_config: {nnodes: 3, worker: {limits: {cpu: 8}}}"))
                .requests("worker"),
            "cpu 8, memory 200Mi");
  EXPECT_THAT(
      Built(task("type: tensorflow, task_config: {num_workers: 1, ps: {requests: {cpu: 2}}}"))
          .warnings(),
      HasSubstr("does nothing without replicas"));
  EXPECT_THAT(refusal_of(task(
                  "type: mpi, task_config: {worker: {replicas: 1, restart_policy: OnFaliure}}")),
              HasSubstr("restartPolicy is"));
  EXPECT_THAT(Built("flyteConfig: {plugins: {scheduler-name: v}}\n" + task("")).warnings(),
              HasSubstr("move it under k8s"));
}

TEST(FlyteRetries, GiveWayToTheWorkloadsOwn) {
  const Built built(one("retries: 1, flyte: {interruptible: true}"));
  EXPECT_EQ(built.job().workload->retries_after_loss(), 1);
  EXPECT_TRUE(built.job().workload->falls_back_after(1));
}

TEST(FlyteTasks, FailAnAttemptAtTheEarlierOfTheirTimeoutAndTheOperatorsDeadline) {
  const auto timeout = [](const std::string& deadline) {
    const Built built(
        task("type: mpi, timeout: 1h, task_config: {worker: {replicas: 1}, "
             "run_policy: {active_deadline_seconds: " +
             deadline + "}}"));
    return built.job().workload->templates[0].retry.attempt_timeout;
  };
  EXPECT_EQ(timeout("86400"), kHour);
  EXPECT_EQ(timeout("60"), kMinute);
  EXPECT_EQ(timeout("0"), kHour);
}

TEST(FlyteTasks, GiveYuniKornsPlaceholdersTheirPlacement) {
  const Built built(k8s(kSpot + "default-node-selector: {pool: batch}") +
                    task("type: spark, interruptible: true, task_config: {spark_conf: "
                         "{spark.batchScheduler: yunikorn, spark.executor.instances: '2'}}"));
  const std::vector<TaskGroup>& groups = built.job().job_template.group.task_groups;
  ASSERT_EQ(groups.size(), 2);
  const auto& driver = groups[0].placeholder.constraints;
  const auto& executor = groups[1].placeholder.constraints;
  EXPECT_EQ(executor.node_selector, (Labels{{"pool", "batch"}}));
  ASSERT_EQ(executor.tolerations.size(), 1);
  EXPECT_EQ(executor.tolerations.front().key, "spot");
  EXPECT_TRUE(driver.tolerations.empty());
}

TEST(FlyteTasks, WarnOfWhatFlyteDrops) {
  const std::string sized =
      "{pod_spec: {containers: [{name: primary, resources: {limits: {cpu: 8}}}]}}";
  for (const auto& [settings, warning] : std::vector<std::pair<std::string, std::string>>{
           {"accelerator: nvidia-tesla-t4", "accelerator does nothing"},
           {"type: dask, task_config: {scheduler: {replicas: 3}}", "replicas does nothing"},
           {"type: ray, task_config: {head_node_config: {pod_template: " + sized + "}}",
            "Ray's container is called ray-head"},
           {"type: spark, pod_template: {}, task_config: {executor_pod: " + sized + "}",
            "spark_conf alone"}}) {
    EXPECT_THAT(Built(task(settings)).warnings(), HasSubstr(warning));
  }
  EXPECT_EQ(Built(task("accelerator: nvidia-tesla-t4, limits: {gpu: 1}")).warnings(), "");
}

}  // namespace
}  // namespace muster::test::flyte
