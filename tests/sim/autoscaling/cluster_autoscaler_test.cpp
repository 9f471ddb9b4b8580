#include <set>

#include "analysis/explain/explanation.hpp"
#include "base/text.hpp"
#include "tests/support/cloud.hpp"

namespace muster::test {
namespace {

std::string elastic(const std::string& name, const std::string& keys, int cores = 8) {
  return "- {name: " + name + ", allocatable: {cpu: " + std::to_string(cores) +
         ", memory: 32Gi}, provisionDelay: 1m, " + keys + "}\n";
}

std::string autoscaled(const std::string& pools, const std::string& workloads,
                       const std::string& flags = "") {
  return "horizon: 3h\nautoscaler: cluster-autoscaler\nclusterAutoscaler: {" + flags +
         "}\nnodePools:\n" + pools + "workloads:\n" + workloads;
}

const std::string kPool = elastic("p", "min: 0, max: 4, pricePerHour: 1");

TEST(ClusterAutoscaler, LaunchesAtTheNextScanAndRemovesWhatIsUnneededForTenMinutes) {
  const Play run(autoscaled(kPool, job("j", "start: 3s, runtime: 1h", 3, "cpu: 4")));
  // The pods start a scan at 3s, in which they are too new. They end at 3673s, the nodes are
  // unneeded from the next scan, and each goes 5s after its cordon.
  EXPECT_THAT(run.events("nodeLaunched", {"time"}), ElementsAre("13", "13"));
  EXPECT_THAT(run.events("nodeRemoved", {"time"}), ElementsAre("4288", "4288"));
  EXPECT_EQ(run["wait.max"], 70);
}

TEST(ClusterAutoscaler, WaitsForPodsToAge) {
  struct Case {
    const char* requests;
    const char* pod;
    const char* flags;
    const char* launch;
  };
  const char* const patient =
      "annotations: {cluster-autoscaler.kubernetes.io/pod-scale-up-delay: 1m}";
  for (const Case& each : std::vector<Case>{
           {"nvidia.com/gpu: 1", "", "", "33"},
           {"nvidia.com/gpu: 1", "", "bypassedSchedulerNames: default-scheduler", "3"},
           {"cpu: 1", "", "frequentLoopsEnabled: false", "10"},
           {"cpu: 1", "", "newPodScaleUpDelay: 25s", "33"},
           {"cpu: 1", patient, "newPodScaleUpDelay: 25s", "63"},
           {"cpu: 1", patient, "newPodScaleUpDelay: 2m", "123"}}) {
    const Play run(
        autoscaled("- {name: p, min: 0, max: 1, allocatable: {cpu: 8, nvidia.com/gpu: 1}}\n",
                   job("j", "start: 3s, runtime: 1h", 1, each.requests, each.pod), each.flags));
    EXPECT_THAT(run.events("nodeLaunched", {"time"}), ElementsAre(each.launch)) << each.flags;
  }
}

TEST(ClusterAutoscaler, ChoosesAPoolOnceAJobsFirstPodHasCome) {
  // Small nodes waste a fifth of their cores. A large node wastes none with all four pods, but half
  // with the two that the first scan sees, and half with the other two once they have aged.
  const Play run(
      autoscaled(elastic("small", "min: 0, max: 9", 5) + elastic("large", "min: 0, max: 9", 16),
                 job("early", "runtime: 1h", 1, "cpu: 4") +
                     job("late", "start: 5s, runtime: 1h", 3, "cpu: 4")));
  EXPECT_THAT(run.events("nodeLaunched", {"time", "pool"}),
              ElementsAre("5 small", "5 small", "15 small", "15 small"));
}

TEST(ClusterAutoscaler, BuysMoreNodesThanAMixedBurstNeeds) {
  // Three nodes hold these, but small pods that are spread over all three leave no room for a large
  // one.
  const auto launched = [](int small_cores) {
    return Play(autoscaled(elastic("p", "min: 0, max: 20"),
                           job("large", "runtime: 1h", 2, "cpu: 8") +
                               job("small", "runtime: 1h", 8 / small_cores,
                                   "cpu: " + std::to_string(small_cores))))["nodes.launched"];
  };
  EXPECT_GT(launched(1), 3);
  EXPECT_EQ(launched(8), 3);
}

TEST(ClusterAutoscaler, KeepsWithinItsLimits) {
  const std::string big = job("j", "runtime: 1h", 9, "cpu: 8");
  EXPECT_EQ(Play(autoscaled(kPool, big))["nodes.launched"], 4);
  EXPECT_EQ(Play(autoscaled(kPool, big, "maxNodesTotal: 3"))["nodes.launched"], 3);
  const Play run(autoscaled(elastic("p", "min: 2, max: 4"), job("j", "runtime: 1h", 4, "cpu: 8")));
  EXPECT_EQ(run["nodes.removed"], 2);
}

TEST(ClusterAutoscaler, KeepsTheRunGoingOnlyForAJobThatItCanHelp) {
  const auto duration = [](const std::string& cores) {
    return Play(autoscaled(kPool, job("j", "runtime: 1h", 1, "cpu: " + cores)),
                {"horizon=null"})["duration"];
  };
  EXPECT_EQ(duration("8"), 3670);
  EXPECT_LT(duration("9"), 1);
}

TEST(ClusterAutoscaler, RemovesANodeToMakeRoomForALargerOneBeforeTheRunEnds) {
  const Play run(autoscaled(kPool + elastic("big", "min: 0, max: 1", 64),
                            job("small", "runtime: 20m", 1, "cpu: 8") +
                                job("wide", "start: 5m, runtime: 1m", 1, "cpu: 60"),
                            "maxNodesTotal: 1"),
                 {"horizon=null"});
  EXPECT_THAT(run.events("nodeLaunched", {"time", "pool"}), ElementsAre("10 p", "1890 big"));
}

TEST(ClusterAutoscaler, AScaleUpSuspendsScaleDownEverywhere) {
  const Play run(autoscaled(kPool + elastic("big", "min: 0, max: 1", 64),
                            job("early", "runtime: 1m", 1, "cpu: 8") +
                                job("late", "start: 9m, runtime: 9h", 1, "cpu: 60")));
  EXPECT_THAT(run.events("nodeRemoved", {"time"}), ElementsAre("1155"));
}

TEST(ClusterAutoscaler, ExpandersChooseThePool) {
  const std::string pools = elastic("snug", "min: 0, max: 9, pricePerHour: 2, priority: 1", 4) +
                            elastic("cheap", "min: 0, max: 9, pricePerHour: 0.1, priority: 2", 6) +
                            elastic("large", "min: 0, max: 9, pricePerHour: 9, priority: 2", 32);
  for (const auto& [expander, pool] : {std::pair("least-waste", "snug"),
                                       {"price", "cheap"},
                                       {"least-nodes", "large"},
                                       {"'priority,least-waste'", "cheap"},
                                       {"[priority, least-nodes]", "large"}}) {
    const Play run(autoscaled(pools, job("j", "runtime: 1h", 2, "cpu: 4"),
                              "expander: " + std::string(expander)));
    EXPECT_THAT(run.events("nodeLaunched", {"pool"}), testing::Each(pool)) << expander;
    EXPECT_EQ(run["jobs.succeeded"], 1);
  }
  std::set<std::string> drawn;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Play run(autoscaled(pools, job("j", "runtime: 1h", 1, "cpu: 4"), "expander: random"), {},
                   {.seed = seed});
    drawn.insert(run.events("nodeLaunched", {"pool"}).at(0));
  }
  EXPECT_EQ(drawn.size(), 3);
}

const std::string kDrySpot = elastic("spot", "min: 0, max: 4, spot: {capacity: 0}");

TEST(ClusterAutoscaler, FallsBackWhenThePreferredPoolIsOut) {
  const Play run(
      autoscaled(kDrySpot + kPool, job("j", "runtime: 1h", 1, "cpu: 8"), "expander: priority") +
      "---\nkind: ConfigMap\nmetadata: {name: cluster-autoscaler-priority-expander}\n"
      "data:\n  priorities: |\n    10: ['.*']\n    50: ['^sp.t$']\n");
  EXPECT_THAT(run.events("launchRefused", {"time", "pool"}), ElementsAre("10 spot"));
  EXPECT_THAT(run.events("nodeLaunched", {"time", "pool"}), ElementsAre("20 p"));
}

TEST(ClusterAutoscaler, BacksOffForTwiceAsLongEachTimeUpToHalfAnHour) {
  const Play run(autoscaled(kDrySpot, job("j", "runtime: 1h", 1, "cpu: 8")), {"horizon=100m"});
  EXPECT_THAT(run.events("launchRefused", {"time"}),
              ElementsAre("10", "310", "910", "2110", "3910", "5710"));
}

// Each node gets a small pod beside a large one that soon ends.
Play two_tails(const std::string& more, const std::string& flags = "",
               const std::string& objects = "") {
  const std::string tail = "runtime: 2h, retries: 1, labels: {app: tail}";
  return Play(autoscaled(kPool,
                         job("a", "runtime: 20m", 1, "cpu: 6") + job("x", tail, 1, "cpu: 2", more) +
                             job("b", "start: 5m, runtime: 20m", 1, "cpu: 6") +
                             job("y", "start: 5m, " + tail, 1, "cpu: 2", more),
                         flags) +
              objects);
}

TEST(ClusterAutoscaler, DrainsAnUnderusedNodeUnlessAPodPinsIt) {
  const auto marked = [](const std::string& safe) {
    return "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: '" + safe + "'}";
  };
  const std::string lax = "skipNodesWithCustomControllerPods: false";
  EXPECT_EQ(two_tails(marked("true"))["pods.consolidated"], 1);
  EXPECT_EQ(two_tails("", lax)["pods.consolidated"], 1);
  EXPECT_EQ(two_tails("")["pods.consolidated"], 0);
  const std::string scratch = "template: {volumes: [{name: tmp, emptyDir: {}}]}";
  EXPECT_EQ(two_tails(scratch, lax)["pods.consolidated"], 0);
  EXPECT_EQ(two_tails(scratch, lax + ", skipNodesWithLocalStorage: false")["pods.consolidated"], 1);
  EXPECT_EQ(two_tails(marked("false"), lax)["pods.consolidated"], 0);
  EXPECT_EQ(two_tails(marked("on-completion"), lax)["pods.consolidated"], 0);
  EXPECT_EQ(two_tails("", lax + ", scaleDownUtilizationThreshold: 0.25")["pods.consolidated"], 1);
  EXPECT_EQ(two_tails("", lax + ", scaleDownUtilizationThreshold: 0.24")["pods.consolidated"], 0);
  EXPECT_EQ(
      two_tails("", lax,
                "---\n{kind: PodDisruptionBudget, spec: {selector: {matchLabels: {app: tail}}, "
                "maxUnavailable: 0}}")["pods.consolidated"],
      0);
}

TEST(ClusterAutoscaler, LooksAtAnUnremovableNodeEveryFiveMinutes) {
  // The pod pins its node from the scan at 80s, and ends at 130s. The node is next looked at at
  // 380s.
  const auto removal = [](const std::string& flags) {
    return Play(autoscaled(kPool, job("j", "runtime: 1m", 1, "cpu: 1"), flags))
        .events("nodeRemoved", {"time"});
  };
  EXPECT_THAT(removal(""), ElementsAre("985"));
  EXPECT_THAT(removal("unremovableNodeRecheckTimeout: 0s, nodeDeleteDelayAfterTaint: 1s"),
              ElementsAre("741"));
}

TEST(ClusterAutoscaler, LetsASystemPodKeepItsNodeForAnHour) {
  const auto evicted = [](const std::string& timeout) {
    return Play(autoscaled(kPool + "- {name: spare, count: 0, allocatable: {cpu: 8}}\n",
                           job("j", "namespace: kube-system, runtime: 2h, retries: 1", 1, "cpu: 1"),
                           "skipNodesWithCustomControllerPods: false" + timeout) +
                "events: [{at: 2m, resize: {pool: spare, count: 1}}]")
        .events("podLost", {"time"});
  };
  // It is bound at 70s, and its node is looked at at 80s and then every 300s.
  EXPECT_THAT(evicted(""), ElementsAre("4285"));
  EXPECT_THAT(evicted(", blockingSystemPodDistruptionTimeout: 3h"), IsEmpty());
}

const std::string kLogAgent =
    "---\n{kind: DaemonSet, metadata: {name: logs}, spec: {template: {spec: {containers: "
    "[{resources: {requests: {cpu: 1}}}]}}}}";

TEST(ClusterAutoscaler, CountsTheRoomOfDaemonSetsOnNewNodes) {
  const Play run(autoscaled(kPool, job("j", "runtime: 1h", 2, "cpu: 4")) + kLogAgent);
  EXPECT_THAT(run.events("nodeLaunched", {"time"}), ElementsAre("10", "10"));
}

TEST(ClusterAutoscaler, BuysANodeForEachPodThatShunsTheOthers) {
  const Play run(autoscaled(kPool, job("j", "runtime: 1h", 3, "cpu: 1",
                                       "template: {containers: [{ports: [{hostPort: 80}]}]}")));
  EXPECT_THAT(run.events("nodeLaunched", {"time"}), ElementsAre("10", "10", "10"));
}

TEST(ClusterAutoscaler, BootsTwiceForASparkJob) {
  const Play run(autoscaled(kPool,
                            "- {name: s, runtime: 1h, spark: {conf: {spark.executor.instances: 1, "
                            "spark.executor.cores: 8}}}"));
  EXPECT_THAT(run.events("nodeLaunched", {"time"}), ElementsAre("10", "80"));
}

TEST(ClusterAutoscaler, DriversThatWaitForItsNodesAreNoDeadlock) {
  // The timeout makes the run check for stuck jobs before the first scan.
  const auto deadlocks = [](const std::string& max) {
    return Play(autoscaled(
        elastic("p", "min: 1, max: " + max),
        "- {name: s, count: 2, runtime: 1h, timeout: 5s, spark: {conf: {spark.driver.cores: 4, "
        "spark.executor.instances: 1, spark.executor.cores: 4}}}"))["deadlocks"];
  };
  EXPECT_EQ(deadlocks("1"), 1);
  EXPECT_EQ(deadlocks("2"), 0);
}

std::string gang_under_volcano(int nodes, int replicas) {
  return autoscaled(elastic("p", "max: 9, min: " + std::to_string(nodes)),
                    job("j", "runtime: 1h", replicas, "cpu: 8")) +
         "scheduler: volcano" + volcano_conf("allocate", {{"gang", "predicates"}});
}

TEST(ClusterAutoscaler, IsMisledByTheMembersOfAGangThatWouldFit) {
  const Play run(gang_under_volcano(2, 3));
  EXPECT_EQ(run["nodes.launched"], 0);
  EXPECT_EQ(run["jobs.unfinished"], 1);
  EXPECT_EQ(Play(gang_under_volcano(0, 3))["jobs.succeeded"], 1);
}

TEST(ClusterAutoscaler, IgnoresAScaleUpDelayThatIsNoGoDuration) {
  for (const std::string value : {"600", "1d", "soon"}) {
    const Play run(autoscaled(
        kPool, job("j", "start: 3s, runtime: 1h", 1, "cpu: 1",
                   "annotations: {cluster-autoscaler.kubernetes.io/pod-scale-up-delay: '" + value +
                       "'}")));
    EXPECT_THAT(run.events("nodeLaunched", {"time"}), ElementsAre("13")) << value;
    EXPECT_THAT(run.warnings(), Contains(HasSubstr("ignores the pod-scale-up-delay"))) << value;
  }
}

TEST(AutoscalerGate, SaysWhatWouldBeAddedOrWhyNothingIs) {
  const auto gate = [](const std::string& body, const std::string& subject,
                       std::optional<Millis> at = {}) {
    const Gate last = explain(scenario_of(body), {.job = subject, .at = at}).gates.back();
    return last.name + (last.blocks ? " blocks: " : ": ") + joined(last.details, "; ");
  };
  const std::string wide = job("j", "runtime: 1h", 2, "cpu: 8");
  EXPECT_EQ(gate(autoscaled(kPool, wide), "j"), "autoscaler: it would add 2 nodes to p");
  EXPECT_THAT(gate(autoscaled(kPool, wide) + kLogAgent, "j"),
              HasSubstr("blocks: p cannot grow for the w: it asks for 8 cpu, and a new node has 7 "
                        "once DaemonSets have taken 1"));
  EXPECT_THAT(gate(autoscaled(elastic("p", "min: 1, max: 1"), wide), "j"),
              HasSubstr("its max of 1 node"));
  EXPECT_THAT(gate(autoscaled(kPool, wide) + "scheduler: volcano", "j"),
              HasSubstr("has no pods yet"));
  EXPECT_THAT(gate(gang_under_volcano(2, 3), "j-1", kMinute),
              HasSubstr("only the members that do not fit"));
  EXPECT_THAT(gate(autoscaled(kPool, wide, "newPodScaleUpDelay: 10m"), "j"),
              HasSubstr("it ignores the w until it is 10m old"));
  // The pool's only node is cordoned at 4283s, and goes at 4288s.
  const std::string jobs = job("a", "start: 3s, runtime: 1h", 1, "cpu: 8") +
                           job("b", "start: 4284s, runtime: 1h", 1, "cpu: 8");
  EXPECT_EQ(gate(autoscaled(elastic("p", "min: 0, max: 1"), jobs), "b-1", 4285 * kSecond),
            "autoscaler: it would add 1 node to p");
}

}  // namespace
}  // namespace muster::test
