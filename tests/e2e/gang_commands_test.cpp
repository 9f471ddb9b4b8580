// The gang schedulers under the other commands, the autoscalers and the named results.

#include "analysis/check/check.hpp"
#include "analysis/explain/explanation.hpp"
#include "analysis/place/placement.hpp"
#include "base/maps.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

class EachGangScheduler : public testing::TestWithParam<const char*> {};

TEST_P(EachGangScheduler, RunsEveryKindOfWorkload) {
  const Play run(under(
      GetParam(), 4, 16,
      {job("gang", 2, 1), spark_job("spark", 2, "", "minResources: auto"),
       "name: batch, batch: {completions: 5, parallelism: 2, requests: {cpu: 1}}",
       ("name: flow, workflow: {tasks: [{name: x, batch: {requests: {cpu: 1}}}, "
        "{name: y, after: x, spark: {}}]}"),
       ("name: dask, flyte: {type: dask, requests: {cpu: 1}, task_config: {workers: "
        "{number_of_workers: 2}}}"),
       "name: mpi, flyte: {type: mpi, requests: {cpu: 1}, task_config: {num_workers: 2}}",
       "name: torch, flyte: {type: pytorch, requests: {cpu: 1}, task_config: {num_workers: 2}}",
       ("name: ray, flyte: {type: ray, requests: {cpu: 1}, task_config: {worker_node_config: "
        "[{group_name: g, replicas: 2}], shutdown_after_job_finishes: true}}")}));
  EXPECT_EQ(run["jobs.succeeded"], 9);
}

TEST_P(EachGangScheduler, GetsAWholeGangFromEitherAutoscaler) {
  const std::string text = under(GetParam(), 1, 1, {job("a", 3, 3)});
  const Play scaled(text, {"autoscaler=cluster-autoscaler",
                           "nodePools=[{name: n, min: 0, max: 9, pricePerHour: 1, allocatable: "
                           "{cpu: 4, memory: 9Gi}}]"});
  EXPECT_EQ(scaled["jobs.succeeded"], 1);
  EXPECT_EQ(scaled["nodes.launched"], 3);
  const Play claimed(
      text + object("karpenter.sh/v1", "NodePool", "k",
                    "spec: {template: {spec: {requirements: [{key: "
                    "node.kubernetes.io/instance-type, operator: In, values: [m5.xlarge]}]}}}"),
      {"nodePools=[]"});
  EXPECT_EQ(claimed["jobs.succeeded"], 1);
  EXPECT_EQ(claimed["nodes.launched"], 3);
}

TEST_P(EachGangScheduler, ExplainsAJobThatMustOutlastAnother) {
  const Scenario scenario = scenario_of(under(GetParam(), 4, 1, {job("a", 3, 1), job("b", 3, 1)}));
  const Explanation answer = explain(scenario, {.job = "b-1", .at = 10 * kSecond});
  EXPECT_EQ(answer.verdict.kind, Verdict::Kind::kWhenJobsEnd);
  EXPECT_THAT(answer.verdict.others, ElementsAre("a-1"));
  EXPECT_EQ(explain(scenario, {.job = "b"}).verdict.kind, Verdict::Kind::kFitsNow);
}

std::string dumped_pods(const std::string& name, int count, const std::string& metadata,
                        const std::string& spec = "") {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format(
        "\n---\n{{kind: Pod, metadata: {{name: {}-{}, {}}}, spec: {{containers: [{{resources: "
        "{{requests: {{cpu: 1}}}}}}], {}}}}}",
        name, i, metadata, spec);
  }
  return text;
}

Placement placement_of(const std::string& objects, const Texts& overrides = {}) {
  const CompiledScenario compiled(
      scenario_of("nodePools: [{name: n, count: 4, allocatable: {cpu: 1}}]" + objects, overrides),
      CompiledScenario::Purpose::kSnapshot);
  return place(compiled, 1);
}

const Texts kFirstGang = {"default/a-0", "default/a-1", "default/a-2"};

TEST_P(EachGangScheduler, PlacesTheDumpOfAnotherUnderAnOverride) {
  std::string dump;
  for (const std::string name : {"a", "b"}) {
    dump += object("scheduling.volcano.sh/v1beta1", "PodGroup", name, "spec: {minMember: 3}") +
            dumped_pods(name, 3, "annotations: {scheduling.k8s.io/group-name: " + name + "}",
                        "schedulerName: volcano");
  }
  const Placement placement = placement_of(dump, {std::string("schedulerOverride=") + GetParam()});
  EXPECT_EQ(keys_of(placement.placements), kFirstGang);
  EXPECT_EQ(placement.groups.at("default/a").bound, 3);
  EXPECT_EQ(placement.groups.at("default/b").bound, 0);
  EXPECT_EQ(placement.groups.at("default/b").pending, 3);
}

INSTANTIATE_TEST_SUITE_P(Gangs, EachGangScheduler,
                         testing::Values("kueue", "yunikorn", "coscheduling", "kube-gang"));

TEST(PlaceGangs, ReadsEachSchedulersOwnDump) {
  std::map<std::string, std::string> dumps = {
      {"kueue", kueue_object("ResourceFlavor", "f", "") + cluster_queue("q", "4")}};
  for (const std::string name : {"a", "b"}) {
    dumps["coscheduling"] +=
        object("scheduling.x-k8s.io/v1alpha1", "PodGroup", name, "spec: {minMember: 3}") +
        dumped_pods(name, 3, "labels: {scheduling.x-k8s.io/pod-group: " + name + "}",
                    "schedulerName: scheduler-plugins-scheduler");
    dumps["kube-gang"] += object("scheduling.k8s.io/v1alpha2", "PodGroup", name,
                                 "spec: {schedulingPolicy: {gang: {minCount: 3}}}") +
                          dumped_pods(name, 3, "", "schedulingGroup: {podGroupName: " + name + "}");
    dumps["kueue"] += dumped_pods(
        name, 3,
        "uid: u, labels: {kueue.x-k8s.io/queue-name: q, kueue.x-k8s.io/pod-group-name: " + name +
            "}",
        "schedulingGates: [{name: kueue.x-k8s.io/admission}]");
    dumps["yunikorn"] += dumped_pods(
        name, 3,
        "labels: {applicationId: " + name +
            R"(}, annotations: {yunikorn.apache.org/task-group-name: g, yunikorn.apache.org/task-groups: '[{"name": "g", "minMember": 3, "minResource": {"cpu": 1}}]'})",
        "schedulerName: yunikorn");
  }
  for (const auto& [scheduler, dump] : dumps) {
    const Placement placement = placement_of(dump);
    EXPECT_EQ(keys_of(placement.placements), kFirstGang) << scheduler;
    EXPECT_EQ(placement.pending.size(), 3) << scheduler;
  }
}

TEST(PlaceGangs, CountsNoFinishedPodTowardsTheMinimumOfKubeSchedulersGangs) {
  const std::string member = "annotations: {scheduling.k8s.io/group-name: a}";
  const std::string dump =
      object("scheduling.volcano.sh/v1beta1", "PodGroup", "a", "spec: {minMember: 2}") +
      dumped_pods("a", 1, member, "schedulerName: volcano") +
      object("v1", "Pod", "done, " + member,
             "spec: {schedulerName: volcano, nodeName: n-1, containers: [{}]}, status: {phase: "
             "Succeeded}");
  EXPECT_EQ(placement_of(dump).placements.size(), 1);
  EXPECT_THAT(placement_of(dump, {"schedulerOverride=coscheduling"}).placements, IsEmpty());
  EXPECT_THAT(placement_of(dump, {"schedulerOverride=kube-gang"}).placements, IsEmpty());
}

// Four fit on the nodes. The fifth is admitted, is never ready, and so blocks the sixth.
TEST(PlaceGangs, LetsBlockAdmissionPassOnceAJobsPodsArePlaced) {
  std::string dump =
      cluster_queue("q", "9") + kueue_configuration("waitForPodsReady: {blockAdmission: true}");
  for (int i = 0; i < 6; ++i) {
    dump +=
        "\n---\n{kind: Pod, metadata: {generateName: p-, labels: {kueue.x-k8s.io/queue-name: q}}, "
        "spec: {containers: [{resources: {requests: {cpu: 1}}}]}}";
  }
  EXPECT_THAT(keys_of(placement_of(dump).placements),
              ElementsAre("default/p-0", "default/p-1", "default/p-2", "default/p-3"));
}

TEST(PlaceGangs, LetsASuspendedWorkloadPreemptOneThatRuns) {
  const auto workload = [](const std::string& name, int priority, const std::string& status) {
    return object("kueue.x-k8s.io/v1beta2", "Workload", name,
                  fmt::format("spec: {{queueName: q, priority: {}, podSets: [{{name: main, count: "
                              "2, template: {{spec: {{containers: [{{resources: {{requests: {{cpu: "
                              "1}}}}}}]}}}}}}]}}, status: {{{}}}",
                              priority, status));
  };
  const Placement placement = placement_of(
      kueue_object("ResourceFlavor", "f", "") +
      cluster_queue("q", "2", "preemption: {withinClusterQueue: LowerPriority}") +
      workload("old", 0, "admission: {clusterQueue: q}") +
      dumped_pods("old", 1, "annotations: {kueue.x-k8s.io/workload: old}", "nodeName: n-1") +
      dumped_pods("older", 1, "annotations: {kueue.x-k8s.io/workload: old}", "nodeName: n-2") +
      workload("new", 9, ""));
  EXPECT_THAT(keys_of(placement.placements),
              ElementsAre("default/new-main-0", "default/new-main-1"));
  EXPECT_THAT(keys_of(placement.evictions), ElementsAre("default/old-0", "default/older-0"));
}

TEST(ExplainGangs, ShowsEachQueuesSumAndAChangeThatWorks) {
  const auto ask = [](const std::string& scheduler, const std::string& objects) {
    const Explanation answer =
        explain(scenario_of(under(scheduler, 1, 9,
                                  {job("a", 3, 1, "queue: q"), job("b", 2, 1, "queue: q")}) +
                            objects),
                {.job = "b-1", .at = 10 * kSecond});
    return Texts{std::ranges::find(answer.gates, "queueAdmission", &Gate::name)->details.at(0),
                 answer.fix.value_or("")};
  };
  EXPECT_THAT(ask("kueue", cluster_queue("q", "4")),
              ElementsAre("cpu of the flavor f: it asks for 2, and the ClusterQueue q has 1 left "
                          "(3 in use, nominalQuota 4)",
                          "raise the nominalQuota of the ClusterQueue q"));
  EXPECT_THAT(
      ask("yunikorn", queues_yaml("{name: q, resources: {max: {vcore: 4}}}")),
      ElementsAre("cpu: its w asks for 2 + 3 in use, above the max of 4 of the queue root.q",
                  "lift the max and maxapplications of the queue root.q"));
}

TEST(CheckGangs, FindsWhatEachSchedulerWouldHoldAgainstAJob) {
  const auto rules = [](const std::string& scheduler, const std::string& workload,
                        const std::string& objects) {
    Rendering rendering(scenario_of(under(scheduler, 1, 9, {workload}) + objects));
    Texts found;
    for (const Finding& finding : check(rendering).findings) found.push_back(finding.rule);
    return found;
  };
  const std::string three = job("a", 3, 1, "queue: q");
  for (const char* scheduler : {"kueue", "yunikorn", "coscheduling", "kube-gang"}) {
    EXPECT_THAT(rules(scheduler, three, ""), IsEmpty()) << scheduler;
    EXPECT_THAT(rules(scheduler, job("a", 10, 1), ""), ElementsAre("unreachable-minimum"))
        << scheduler;
  }
  EXPECT_THAT(rules("kueue", three, cluster_queue("q", "2")), ElementsAre("unreachable-minimum"));
  EXPECT_THAT(rules("kueue", three, cluster_queue("other", "9")), ElementsAre("missing-queue"));
  EXPECT_THAT(rules("yunikorn", three, queues_yaml("{name: q, resources: {max: {vcore: 2}}}")),
              ElementsAre("unreachable-minimum"));
  EXPECT_THAT(rules("yunikorn", three, queues_yaml("{name: other}")), ElementsAre("missing-queue"));
  EXPECT_THAT(
      rules(
          "yunikorn",
          three +
              R"(, annotations: {yunikorn.apache.org/task-groups: '[{"name": "g", "minMember": 3, "minResource": {"cpu": 1}}]'})",
          ""),
      ElementsAre("placeholder-mismatch"));
}

TEST(AutoscaleGangs, AddsNoNodeForWhatAQueueHoldsBack) {
  const Texts scaled = {
      "autoscaler=cluster-autoscaler",
      "nodePools=[{name: n, min: 0, max: 9, pricePerHour: 1, allocatable: {cpu: 1}}]"};
  const std::string jobs = job("a", 2, 1, "queue: q, arrivals: {at: [0s, 0s, 0s]}");
  EXPECT_EQ(Play(under("kueue", 1, 1, {jobs}) + cluster_queue("q", "2"), scaled)["nodes.peak"], 2);
  EXPECT_EQ(
      Play(under("yunikorn", 1, 1, {jobs}) + queues_yaml("{name: q, resources: {max: {vcore: 2}}}"),
           scaled)["nodes.peak"],
      2);
}

// Its 50 drivers ask for more than the cluster has, and each job needs 20 of the 192 CPUs.
TEST(GangSchedulersExample, ShowsWhichKeepRoomForExecutors) {
  const auto spark_under = [](const std::string& scheduler) {
    return call({"run", in_source_tree("scenarios/gang-schedulers.yaml"), "-o", "json", "--set",
                 "schedulerOverride=" + scheduler})
        .json()["workloads"]["etl"]["metrics"];
  };
  for (const char* scheduler : {"kube", "kube-gang"})
    EXPECT_EQ(spark_under(scheduler)["jobs"]["succeeded"], 0) << scheduler;
  // Coscheduling lets drivers in until only one job's executors fit.
  const auto crowded = spark_under("coscheduling");
  EXPECT_EQ(crowded["jobs"]["succeeded"], 50);
  for (const char* scheduler : {"volcano", "kueue", "yunikorn"}) {
    const auto metrics = spark_under(scheduler);
    EXPECT_EQ(metrics["jobs"]["succeeded"], 50) << scheduler;
    EXPECT_LT(metrics["wait"]["mean"], crowded["wait"]["mean"]) << scheduler;
  }
}

TEST(NamedResults, CountAnEvictionAsVainIfItsRoomIsNeverUsedToRun) {
  const auto in_vain = [](int pods) {
    return Play(
        under("kube", 2, 1,
              {job("peer", 1, 1, "priorityClassName: high, runtime: 1h"), job("low", 1, 1),
               job("vip", pods, 1,
                   "start: 9s, priorityClassName: high, timeout: 5m")}))["pods.preemptedInVain"];
  };
  EXPECT_EQ(in_vain(1), 0);
  EXPECT_EQ(in_vain(2), 1);
}

TEST(NamedResults, CountAJobFromItsThirdEvictionUnderAnyScheduler) {
  const std::string kueue =
      cluster_queue("default", "2", "preemption: {withinClusterQueue: LowerPriority}");
  for (const char* scheduler : {"kube", "kueue", "coscheduling", "kube-gang"}) {
    for (const int blows : {2, 3}) {
      const Play run(under(scheduler, 1, 2,
                           {job("low", 2, 1, "retries: 9"),
                            job("vip", 2, 1,
                                fmt::format("priorityClassName: high, runtime: 5s, start: 50s, "
                                            "arrivals: {{every: 50s}}, count: {}",
                                            blows))}) +
                     kueue);
      EXPECT_EQ(run.of("low", "jobs.evictedRepeatedly"), blows - 2) << scheduler;
      EXPECT_EQ(run["jobs.succeeded"], blows + 1) << scheduler;
    }
  }
}

}  // namespace
}  // namespace muster::test
