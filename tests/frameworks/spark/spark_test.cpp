#include <gmock/gmock.h>

#include "tests/support/built.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

std::string submitted(const std::string& arguments, const std::string& more = "") {
  return one("spark: {submit: 'spark-submit " + arguments + "', " + more + "}");
}

TEST(SparkSubmit, RanksFlagsOverConfOverFiles) {
  const Files files = {{"job.conf", "spark.executor.cores 3\nspark.executor.memory 3g\n"},
                       {"defaults.conf", "spark.executor.cores 7\nspark.executor.instances 7\n"}};
  const auto executors = [&](const std::string& arguments) {
    const Built built(submitted(arguments + " a.jar", "defaultsFile: defaults.conf"), files);
    return std::to_string(built["executor"].replicas) + " of " + built.requests("executor");
  };
  EXPECT_EQ(executors(""), "7 of cpu 7, memory 1408Mi");
  EXPECT_EQ(executors("--properties-file job.conf"), "2 of cpu 3, memory 3456Mi");
  EXPECT_EQ(executors("--properties-file job.conf --load-spark-defaults"),
            "7 of cpu 3, memory 3456Mi");
  EXPECT_EQ(
      executors(
          "--conf spark.executor.cores=4 -c spark.executor.cores=5 --properties-file=job.conf"),
      "2 of cpu 5, memory 3456Mi");
  EXPECT_EQ(executors("--executor-cores 2 --conf spark.executor.cores=4 --num-executors 1"),
            "1 of cpu 2, memory 1408Mi");
}

TEST(SparkSubmit, RanksDriverMemoryAsAConf) {
  EXPECT_EQ(
      Built(submitted("--driver-memory 2g --conf spark.driver.memory=3g a.jar")).requests("driver"),
      "cpu 1, memory 3456Mi");
  EXPECT_EQ(
      Built(submitted("--conf spark.driver.memory=3g --driver-memory 2g a.jar")).requests("driver"),
      "cpu 1, memory 2432Mi");
}

TEST(SparkSubmit, TakesTheTypeFromTheMainFileAndStopsThere) {
  EXPECT_EQ(Built(submitted("a.py --num-executors 9")).requests("executor"),
            "cpu 1, memory 1433Mi");
  EXPECT_EQ(Built(submitted("a.py --num-executors 9")).roles(), "driver 1, executor 2");
  EXPECT_EQ(Built(submitted("--py-files b.py a.jar")).requests("executor"), "cpu 1, memory 1408Mi");
}

TEST(SparkSubmit, ReadsALineAsItIsPasted) {
  for (const std::string style : {"|", ">"}) {
    const Built built(
        "workloads:\n- name: a\n  spark: " + style +
        "\n    $SPARK_HOME/bin/spark-submit \\\n    --conf \"spark.driver.extraJavaOptions=-Da='b "
        "c'\" \\\n"
        "    --conf 'spark.kubernetes.node.selector.k'=v \\\n    --num-executors 3 a.jar\n");
    EXPECT_EQ(built.roles(), "driver 1, executor 3");
    EXPECT_EQ(built.selector("driver"), "k=v");
  }
  EXPECT_THAT(refusal_of(submitted("--num-executor 3 a.jar")), HasSubstr("--num-executors"));
  EXPECT_THAT(refusal_of(submitted("--conf \"a=b a.jar")), HasSubstr("never closed"));
  EXPECT_THAT(refusal_of(submitted("--conf")), HasSubstr("has no value"));
}

TEST(SparkProperties, ReadAsJavaReadsThem) {
  const std::string file =
      "\xEF\xBB\xBF# a comment\r\n! another\r\nspark.executor.cores\t=  2  \r\n\r\n  "
      "spark.executor.memory:2g\r\n"
      "spark.executor.\\\r\n    instances 4\r\n";
  const Built built(one("spark: {propertiesFile: a.conf}"), {{"a.conf", file}});
  EXPECT_EQ(built.requests("executor"), "cpu 2, memory 2432Mi");
  EXPECT_EQ(built["executor"].replicas, 4);
  EXPECT_THAT(refusal_of(one("spark: a.conf"), {{"a.conf", "\n\nspark.driver.memory 1.5g"}}),
              HasSubstr("a.conf:3: spark.driver.memory"));
}

TEST(SparkConf, NamesTheKeyOfAValueThatWouldKillTheJob) {
  for (const char* size : {"lolk", "1B", "1.5g"}) {
    EXPECT_THAT(refusal_of(one(std::string("spark: {conf: {spark.driver.memory: ") + size + "}}")),
                HasSubstr("spark.driver.memory is"));
  }
  EXPECT_THAT(refusal_of(one("spark: {conf: {spark.kubernetes.allocation.batch.delay: 1.5s}}")),
              HasSubstr("batch.delay is"));
  EXPECT_THAT(refusal_of(one("spark: {conf: {spark.driver.resource.gpu.amount: 1, "
                             "spark.driver.resource.gpu.vendor: nvidia.com}}")),
              HasSubstr("discoveryScript is unset"));
}

TEST(SparkGroup, IsTheTemplatesAndOnlyWithTheFeatureStep) {
  const Files files = {
      {"pg.yaml", "kind: PodGroup\nspec: {minMember: 1, queue: q, minResources: {cpu: 5}}"}};
  const std::string file = "spark.kubernetes.scheduler.volcano.podGroupTemplateFile: pg.yaml, ";
  const std::string step =
      "spark.kubernetes.driver.pod.featureSteps: "
      "org.apache.spark.deploy.k8s.features.VolcanoFeatureStep";
  const Built whole(one("spark: {conf: {" + file + step + "}}"), files);
  EXPECT_EQ(whole.group(), "1: cpu 5");
  EXPECT_EQ(whole.job().group->queue, "q");
  EXPECT_EQ(Built(one("spark: {conf: {" + step + "}}")).group(), "1: no resources");
  const Built stepless(one("spark: {conf: {" + file + "}}"), files);
  EXPECT_EQ(stepless.group(), "none");
  EXPECT_THAT(stepless.warnings(), HasSubstr("Spark ignores spark.kubernetes.scheduler.volcano"));
}

std::string application(const std::string& spec) {
  return object("sparkoperator.k8s.io/v1beta2 SparkApplication", spec);
}

TEST(SparkOperator, PutsFieldsOverSparkConfButForTheFactor) {
  const Built built(
      application("type: Scala, memoryOverheadFactor: '0.5', executor: {cores: 2, memory: 10g, "
                  "instances: 3}, sparkConf: "
                  "{spark.executor.cores: '8', spark.executor.instances: '9', spark.driver.cores: "
                  "'4', spark.kubernetes.memoryOverheadFactor: '0.2'}"));
  EXPECT_EQ(built.roles(), "driver 1, executor 3");
  EXPECT_EQ(built.requests("executor"), "cpu 2, memory 12Gi");
  EXPECT_EQ(built.requests("driver"), "cpu 4, memory 1408Mi");
}

TEST(SparkOperator, DefaultsToOneExecutorEvenWhenSparkConfIsDynamic) {
  EXPECT_EQ(Built(application("type: Java"))["executor"].replicas, 1);
  EXPECT_EQ(Built(application("sparkConf: {spark.dynamicAllocation.enabled: 'true'}"))["executor"]
                .replicas,
            1);
  EXPECT_EQ(Built(application("dynamicAllocation: {enabled: true}"))["executor"].replicas, 0);
}

TEST(SparkOperator, PatchesPodsAfterTheirTemplate) {
  const auto affinity = [](const std::string& key) {
    return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
           "{nodeSelectorTerms: "
           "[{matchExpressions: [{key: " +
           key + ", operator: Exists}]}]}}}";
  };
  const Built built(application(
      "batchScheduler: volcano, executor: {template: {spec: {tolerations: [{key: a}], "
      "nodeSelector: {k: a, j: a}, " +
      affinity("a") + "}}, tolerations: [{key: b}], nodeSelector: {k: b}, schedulerName: other, " +
      affinity("b") +
      ", gpu: {name: nvidia.com/gpu, quantity: 2}, sidecars: [{name: s, resources: {requests: "
      "{cpu: 100m}}}]}"));
  EXPECT_EQ(built.tolerations("executor"), "a= b=");
  EXPECT_EQ(built.selector("executor"), "j=a k=b");
  EXPECT_EQ(built.affinity("executor"), "b Exists");
  EXPECT_EQ(built.requests("executor"), "cpu 1100m, memory 1408Mi, nvidia.com/gpu 2");
  EXPECT_EQ(built["executor"].scheduler, "volcano");
  EXPECT_THAT(refusal_of(application("nodeSelector: {a: b}, driver: {nodeSelector: {c: d}}")),
              HasSubstr("beside spec.nodeSelector"));
}

TEST(SparkOperator, ComputesItsPodGroupWithItsMistakes) {
  const auto group = [](const std::string& spec) {
    return Built(application("batchScheduler: volcano, " + spec)).group();
  };
  // 4g is no quantity, 512m is half a byte and 4G is decimal.
  EXPECT_EQ(group("driver: {memory: 4g}, executor: {memory: 4g, instances: 2}"), "1: cpu 3");
  EXPECT_EQ(group("driver: {memory: 512m}, executor: {memory: 512m, instances: 2}"),
            "1: cpu 3, memory 1536m");
  EXPECT_EQ(Built(application("batchScheduler: volcano, executor: {memory: 4G, instances: 2}"))
                .job()
                .group->min_resources->at("memory"),
            Quantity::whole(8'000'000'000));
  EXPECT_EQ(group("driver: {cores: 2, coreRequest: 100m}, executor: {cores: 4, coreRequest: 3}"),
            "1: cpu 5");
  EXPECT_EQ(group("sparkConf: {spark.executor.instances: '50'}"), "1: cpu 3");
  EXPECT_EQ(group("dynamicAllocation: {enabled: true, minExecutors: 4}"), "1: cpu 5");
  EXPECT_EQ(group("batchSchedulerOptions: {resources: {cpu: 9}}"), "1: cpu 9");
}

TEST(SparkOperator, SizesYuniKornsTaskGroupsWithoutARolesOwnFactor) {
  const Built built(
      application("batchScheduler: yunikorn, executor: {instances: 2, memory: 10g}, sparkConf: "
                  "{spark.executor.memoryOverheadFactor: '0.5'}"));
  EXPECT_EQ(built.requests("executor"), "cpu 1, memory 15Gi");
  const TaskGroup& executors = built.job().job_template.group.task_groups.at(1);
  EXPECT_EQ(executors.members, 2);
  EXPECT_EQ(requests_of(executors.placeholder),
            (ResourceList{{"cpu", Quantity::whole(1)}, {"memory", Quantity::whole(11LL << 30)}}));
}

TEST(SparkOperator, WaitsLongerBeforeEachRestart) {
  const Built built(application("restartPolicy: {type: OnFailure, onFailureRetries: 3}"));
  EXPECT_EQ(built.job().workload->retries_after_loss(), 3);
  EXPECT_EQ(built.job().workload->delay_after(3), 15 * kSecond);
  EXPECT_THAT(refusal_of(one("retries: 1, manifest: m.yaml"),
                         {{"m.yaml",
                           application("restartPolicy: {type: OnFailure, onFailureRetries: 3}")}}),
              HasSubstr("retries is given here and by onFailureRetries"));
}

TEST(SparkSubmit, NeverDropsOptionsUnseen) {
  for (const char* line :
       {"spark3-submit --num-executors 8 a.py", "sudo -u x spark-submit --num-executors 8 a.py",
        "spark-submit --conf spark.a=x\\ --num-executors 8 a.py"}) {
    EXPECT_EQ(Built(one(std::string("spark: '") + line + "'"))["executor"].replicas, 8) << line;
  }
  for (const char* words :
       {"$OPTS --num-executors 8 a.py", "\u2013num-executors 8 a.py", "# old --conf a=b a.py"})
    EXPECT_THAT(refusal_of(submitted(words)), HasSubstr("for the main file")) << words;
  EXPECT_THAT(Built(submitted("a.py --num-executors 8")).warnings(),
              HasSubstr("goes to the application"));
}

TEST(SparkConf, WarnsOfKeysThatSparkNeverReadsAndHonoursOldNames) {
  for (const auto& [key, remedy] :
       {std::pair("spark.kubernetes.executor.nodeSelector.a",
                  "spark.kubernetes.executor.node.selector.a?"),
        {"spark.executor.resource.gpu.amout", "gpu.amount?"},
        {"spark.kubernetes.driver.podTemplate", "podTemplateFile?"},
        {"spark.dynamicAllocation.maxExecutors", "set spark.dynamicAllocation.enabled"}}) {
    EXPECT_THAT(Built(one(std::string("spark: {conf: {") + key + ": 1}}")).warnings(),
                HasSubstr(remedy));
  }
  EXPECT_EQ(
      Built(one("spark: {conf: {spark.yarn.executor.memoryOverhead: 1024}}")).requests("executor"),
      "cpu 1, memory 2Gi");
}

TEST(SparkOperator, SendsPlaceholdersWhereTheirRoleGoes) {
  const Built built(application(
      "batchScheduler: yunikorn, nodeSelector: {pool: spot}, executor: {tolerations: [{key: spot, "
      "operator: Exists}]}"));
  const std::vector<TaskGroup>& groups = built.job().job_template.group.task_groups;
  ASSERT_EQ(groups.size(), 2);
  for (const TaskGroup& group : groups)
    EXPECT_EQ(group.placeholder.constraints.node_selector.at("pool"), "spot");
  EXPECT_TRUE(groups[0].placeholder.constraints.tolerations.empty());
  EXPECT_EQ(groups[1].placeholder.constraints.tolerations.at(0).key, "spot");
  EXPECT_EQ(Built("schedulerOverride: kube\n" + application("batchScheduler: yunikorn")).group(),
            "none");
}

TEST(SparkOperator, KnowsTheLeastOverheadOnlyFromSpark4) {
  const auto executor = [](const std::string& version) {
    return Built(application("sparkConf: {spark.executor.minMemoryOverhead: 2g}, sparkVersion: " +
                             version))
        .requests("executor");
  };
  EXPECT_EQ(executor("4.0.0"), "cpu 1, memory 3Gi");
  EXPECT_EQ(executor("3.5.5"), "cpu 1, memory 1408Mi");
}

TEST(SparkSubmit, WarnsOfAMasterThatIsNotKubernetes) {
  EXPECT_THAT(Built(one("spark: 'spark-submit --master yarn a.py'")).warnings(),
              HasSubstr("spark.master is not Kubernetes"));
  EXPECT_EQ(Built(one("spark: 'spark-submit --master k8s://api a.py'")).warnings(), "");
}

TEST(SparkOperator, TakesAWholeNumberWithAPointInAFieldButNotInSparkConf) {
  const std::string kind = "sparkoperator.k8s.io/v1beta2 SparkApplication";
  const Built built(object(kind,
                           "executor: {cores: 2.0, instances: 3.0}, dynamicAllocation: {enabled: "
                           "true, minExecutors: 1.0, maxExecutors: 1e1}"));
  EXPECT_EQ(built.roles(), "driver 1, executor 3");
  EXPECT_EQ(built.requests("executor"), "cpu 2, memory 1408Mi");
  EXPECT_EQ(built.job().job_template.full_size(), 10);
  EXPECT_THAT(refusal_of(object(kind, "driver: {cores: 1.5}")), HasSubstr("whole number"));
  EXPECT_THAT(refusal_of(object(kind, "sparkConf: {spark.driver.cores: '1.0'}")),
              HasSubstr("whole number"));
}

TEST(SparkTemplates, KeepTheirGracePeriodExceptOnExecutorsFrom41) {
  const std::string given = "template: {spec: {terminationGracePeriodSeconds: 120}}";
  const auto build = [&](const std::string& spec, const std::string& executor = "") {
    return Built(object("sparkoperator.k8s.io/v1beta2 SparkApplication",
                        "driver: {" + given + "}, executor: {" + executor + given + "}, " + spec));
  };
  const std::string key =
      "sparkConf: {spark.kubernetes.executor.terminationGracePeriodSeconds: 1m}";
  EXPECT_EQ(build("")["driver"].pod.grace_period, 2 * kMinute);
  EXPECT_EQ(build("")["executor"].pod.grace_period, 30 * kSecond);
  EXPECT_THAT(build("").warnings(), HasSubstr("terminationGracePeriodSeconds to 120"));
  EXPECT_EQ(build(key)["executor"].pod.grace_period, kMinute);
  EXPECT_EQ(build("sparkVersion: 4.0.1, " + key)["executor"].pod.grace_period, 2 * kMinute);
  EXPECT_EQ(build(key, "terminationGracePeriodSeconds: 30, ")["executor"].pod.grace_period,
            30 * kSecond);
}

TEST(SparkConf, GivesNoExecutorsToADriverWithALocalMaster) {
  const std::string job =
      one("runtime: 1h, spark: {conf: {spark.kubernetes.driver.master: 'local[4]'}}");
  EXPECT_EQ(Built(job).roles(), "driver 1");
  const Play play("nodePools: [{name: p, count: 1, allocatable: {cpu: 1, memory: 2Gi}}]\n" + job);
  EXPECT_NEAR(play["makespan"], 3600, 10);
}

}  // namespace
}  // namespace muster::test
