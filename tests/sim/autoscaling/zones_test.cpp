#include "scheduler/core/placement/inter_pod_index.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/state/transaction.hpp"
#include "sim/autoscaling/topology_counts.hpp"
#include "tests/sim/autoscaling/karpenter_scenarios.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/seeds.hpp"

namespace muster::test {
namespace {

using testing::UnorderedElementsAre;

const std::string kZone = "topology.kubernetes.io/zone";

std::string term_on(const std::string& key, const std::string& app = "x") {
  return "labelSelector: {matchLabels: {app: " + app + "}}, topologyKey: " + key;
}

std::string spread_over(const std::string& key, const std::string& more) {
  return "topologySpreadConstraints: [{maxSkew: 1, " + term_on(key) + ", " + more + "}]";
}

std::string required(const std::string& kind, const std::string& term) {
  return "affinity: {" + kind + ": {requiredDuringSchedulingIgnoredDuringExecution: [{" + term +
         "}]}}";
}

const std::string kHard = "whenUnsatisfiable: DoNotSchedule";
const std::string kThreeZones = spread_over(kZone, kHard + ", minDomains: 3");

std::string pods(int count, const std::string& cpu, const std::string& rules) {
  return job("j", "runtime: 1h, retries: 3", count, "cpu: " + cpu, "labels: {app: x}, " + rules);
}

Play on_karpenter(const std::string& workloads, const std::string& objects = "") {
  return Play("cloud: {zones: [a, b, c]}\n" + with_jobs(workloads) + node_pool() + objects);
}

Play on_zonal_pools(const std::string& workloads, const std::string& objects = "") {
  std::string text =
      "horizon: 3h\nautoscaler: cluster-autoscaler\n"
      "clusterAutoscaler: {skipNodesWithCustomControllerPods: false}\nnodePools:\n";
  for (const std::string zone : {"a", "b", "c"})
    text += "- {name: " + zone + ", zone: " + zone +
            ", min: 0, max: 9, allocatable: {cpu: 8, memory: 8Gi}}\n";
  return Play(text + "workloads:\n" + workloads + objects);
}

Texts zones_of(const Play& run) { return run.events("nodeLaunched", {"zone"}); }

TEST(Zones, GetANodeEachForAHardSpreadAndKeepIt) {
  // Each node is less than half full, and one would hold all the pods.
  for (const Play& run :
       {on_karpenter(pods(9, "500m", kThreeZones)), on_zonal_pools(pods(9, "500m", kThreeZones))}) {
    EXPECT_THAT(zones_of(run), UnorderedElementsAre("a", "b", "c"));
    EXPECT_EQ(run["pods.consolidated"], 0);
    EXPECT_EQ(run["jobs.succeeded"], 1);
  }
}

std::vector<int> pods_on_each_node(const Play& run) {
  std::map<std::string, int> by_node;
  for (const std::string& node : run.events("podBound", {"node"})) ++by_node[node];
  std::vector<int> counts;
  counts.reserve(by_node.size());
  for (const auto& [node, count] : by_node) counts.push_back(count);
  return counts;
}

TEST(Zones, CountInASpreadBeforeTheirNodesAreReady) {
  const std::string spread = spread_over(kZone, kHard);
  EXPECT_THAT(pods_on_each_node(on_karpenter(pods(3, "100m", spread))), ElementsAre(1, 1, 1));
  EXPECT_THAT(pods_on_each_node(on_karpenter(pods(9, "3", spread))), ElementsAre(3, 3, 3));
}

// The pools grow together, each by a node that would hold all six pods.
TEST(Zones, OfNodeGroupsCountBeforeTheirNodesAreReadyAndOtherPodsFillTheFirst) {
  const auto counts = [](const std::string& when) {
    std::string pools = "horizon: 2h\nnodePools:\n";
    std::string events = "events:\n";
    for (const std::string zone : {"a", "b", "c"}) {
      pools += "- {name: " + zone + ", zone: " + zone + ", count: 0, allocatable: {cpu: 8}}\n";
      events += "- {at: 1s, resize: {pool: " + zone + ", count: 1}}\n";
    }
    return pods_on_each_node(
        Play(pools + events + "workloads:\n" + pods(6, "1", spread_over(kZone, when))));
  };
  EXPECT_THAT(counts(kHard), ElementsAre(2, 2, 2));
  // The nodes that are not ready have a taint, so this spread does not count them.
  EXPECT_THAT(counts(kHard + ", nodeTaintsPolicy: Honor"), ElementsAre(6));
}

TEST(Zones, AreTakenToBeThreeWhereNothingNamesThem) {
  const Play run(with_jobs(pods(9, "500m", kThreeZones)) + node_pool());
  EXPECT_THAT(zones_of(run), UnorderedElementsAre("zone1", "zone2", "zone3"));
  EXPECT_THAT(run.assumptions(), Contains(HasSubstr("zone1 or zone2 or zone3")));
}

TEST(Zones, WithoutNodesCountOnlyForKarpenter) {
  for (const std::string& when : {kHard, std::string("whenUnsatisfiable: ScheduleAnyway")}) {
    const std::string workload = pods(3, "1", spread_over(kZone, when));
    EXPECT_THAT(zones_of(on_karpenter(workload)), testing::IsSupersetOf({"a", "b", "c"})) << when;
    EXPECT_EQ(zones_of(on_zonal_pools(workload)).size(), 1) << when;
  }
}

TEST(Zones, ThatAreTooFewForMinDomainsTakeOnePodEach) {
  const Play run = on_karpenter(pods(4, "1", spread_over(kZone, kHard + ", minDomains: 4")));
  EXPECT_THAT(zones_of(run), UnorderedElementsAre("a", "b", "c"));
  EXPECT_EQ(run["jobs.succeeded"], 0);
}

TEST(Zones, AreGivenUpOnlyInASoftSpread) {
  const auto succeeded = [](const std::string& when) {
    return Play(
        "cloud: {zones: [a, b]}\nmarkets: [{name: m, capacity: 0, match: {zone: b, "
        "capacityType: on-demand}}]\n" +
            with_jobs(pods(3, "1", spread_over(kZone, when))) +
            node_pool(
                "", kOnDemand +
                        ", {key: karpenter.k8s.aws/instance-size, operator: In, values: [large]}"),
        {"drain=0s"})["jobs.succeeded"];
  };
  EXPECT_EQ(succeeded("whenUnsatisfiable: ScheduleAnyway"), 1);
  EXPECT_EQ(succeeded(kHard), 0);
}

TEST(Zones, AreKeptApartByAntiAffinity) {
  const std::string workload = pods(3, "1", required("podAntiAffinity", term_on(kZone)));
  for (const Play& run : {on_karpenter(workload), on_zonal_pools(workload)}) {
    EXPECT_THAT(zones_of(run), UnorderedElementsAre("a", "b", "c"));
    EXPECT_EQ(run["jobs.succeeded"], 1);
  }
}

TEST(Zones, FollowThePodsThatAnAffinityNames) {
  const std::string workloads =
      job("leader", "runtime: 2h", 1, "cpu: 1",
          "labels: {app: leader}, nodeSelector: {" + kZone + ": b}, " + kShielded) +
      pods(2, "7500m", required("podAffinity", term_on(kZone, "leader")));
  for (const Play& run : {on_karpenter(workloads), on_zonal_pools(workloads)}) {
    EXPECT_THAT(zones_of(run), testing::Each("b"));
    EXPECT_EQ(run["jobs.succeeded"], 2);
  }
}

TEST(Zones, AreOneForPodsWithAffinityForEachOther) {
  const Play run = on_karpenter(pods(6, "60", required("podAffinity", term_on(kZone))));
  EXPECT_EQ(zones_of(run), Texts(6, zones_of(run).at(0)));
}

TEST(Hosts, InASpreadAreANodeForEachPodToKarpenter) {
  const Play run = on_karpenter(pods(3, "500m", spread_over("kubernetes.io/hostname", kHard)));
  EXPECT_THAT(run.events("nodeLaunched", {"time"}), testing::Contains("1").Times(3));
}

const std::string kDisk =
    "---\n{kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeName: pv}}\n"
    "---\n{kind: PersistentVolume, metadata: {name: pv}, spec: {nodeAffinity: {required: "
    "{nodeSelectorTerms: [{matchExpressions: [{key: topology.ebs.csi.aws.com/zone, operator: In, "
    "values: [c]}, {key: topology.kubernetes.io/region, operator: In, values: [r]}]}]}}}}\n";
const std::string kClass =
    "---\n{kind: StorageClass, metadata: {name: zonal, annotations: "
    "{storageclass.kubernetes.io/is-default-class: 'true'}}, allowedTopologies: "
    "[{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [c]}]}]}\n";
const std::string kClaimed = "persistentVolumeClaim: {claimName: data}";

std::string mounting(const std::string& volume) {
  return "- {name: j, runtime: 1h, gang: {roles: [{name: w, replicas: 1, template: {spec: "
         "{containers: [{name: m, resources: {requests: {cpu: 1}}}], volumes: [{name: v, " +
         volume + "}]}}}]}}\n";
}

TEST(Volumes, DecideTheZoneOfANewNode) {
  const std::string unbound =
      "---\n{kind: PersistentVolumeClaim, metadata: {name: data}, spec: {storageClassName: "
      "zonal}}\n";
  const std::string spark = "- {name: j, runtime: 1h, spark: {conf: {spark.executor.instances: 1, ";
  const auto spark_claim = [](const std::string& role, const std::string& name) {
    return "spark.kubernetes." + role +
           ".volumes.persistentVolumeClaim.v.options.claimName: " + name;
  };
  for (const auto& [workload, objects] : std::vector<std::pair<std::string, std::string>>{
           {mounting(kClaimed), kDisk},
           {mounting(kClaimed), unbound + kClass},
           {mounting("ephemeral: {volumeClaimTemplate: {spec: {}}}"), kClass},
           {spark + spark_claim("driver", "data") + ", " + spark_claim("executor", "OnDemand") +
                ", spark.kubernetes.executor.volumes.persistentVolumeClaim.v.options.storageClass: "
                "zonal}}}\n",
            kDisk + kClass}}) {
    for (const Play& run : {on_karpenter(workload, objects), on_zonal_pools(workload, objects)}) {
      EXPECT_THAT(zones_of(run), testing::Each("c")) << workload;
      EXPECT_EQ(run["jobs.succeeded"], 1) << workload;
      EXPECT_THAT(run.warnings(), testing::Not(Contains(HasSubstr("any zone"))));
    }
  }
}

TEST(Volumes, AtFaultBuyNoNode) {
  const std::string lost =
      "---\n{kind: PersistentVolumeClaim, metadata: {name: data}, spec: {volumeName: pv}, status: "
      "{phase: Lost}}\n";
  for (const Play& run :
       {on_karpenter(mounting(kClaimed), lost), on_zonal_pools(mounting(kClaimed), lost)}) {
    EXPECT_THAT(zones_of(run), testing::IsEmpty());
    EXPECT_THAT(run.warnings(),
                Contains(HasSubstr(R"("data" has lost its PersistentVolume "pv")")));
  }
}

TEST(Volumes, ShowAZoneThatNoNodeIsIn) {
  const Play run("cloud: {seenZones: [{name: a}]}\n" + with_jobs(mounting(kClaimed)) + node_pool() +
                 kDisk);
  EXPECT_THAT(zones_of(run), ElementsAre("c"));
}

TEST(Volumes, OfASparkApplicationBindOnlyTheRoleThatMountsThem) {
  const CompiledScenario compiled(
      scenario_of(
          "nodePools: [{name: p, count: 1, allocatable: {cpu: 8, memory: 32Gi}}]\n" + kDisk +
          "---\n{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: "
          "{name: s}, spec: {type: Scala, volumes: [{name: v, " +
          kClaimed + "}], driver: {}, executor: {volumeMounts: [{name: v, mountPath: /v}]}}}"),
      CompiledScenario::Purpose::kSnapshot);
  const std::vector<RolePlan>& roles = compiled.plans().at(0).roles;
  EXPECT_EQ(roles.at(0).role->pod.constraints.volumes.size(), 0);
  EXPECT_EQ(roles.at(1).role->pod.constraints.volumes.size(), 1);
}

TEST(Volumes, KeepAPodOffTheNodesOfOtherZones) {
  const auto play = [](const std::string& zone, const std::string& objects) {
    return Play("horizon: 2h\nnodePools: [{name: p, count: 1, allocatable: {cpu: 8}, " + zone +
                "}]\nworkloads:\n" + mounting(kClaimed) + objects);
  };
  EXPECT_THAT(play("zone: a", kDisk).main_reason("j"), HasSubstr("volume"));
  EXPECT_EQ(play("zone: c", kDisk)["jobs.succeeded"], 1);
  EXPECT_EQ(play("", kDisk)["jobs.succeeded"], 1);
  EXPECT_THAT(play("zone: a", "").warnings(), Contains(HasSubstr("bound to no PersistentVolume")));
}

std::string random_rules(Dice& dice) {
  std::string text = "labels: {app: " + dice.pick({"x", "y"}) + "}, ";
  const auto key = [&] { return dice.pick({kZone, "kubernetes.io/hostname"}); };
  if (dice.one_in(4)) text += "nodeSelector: {" + kZone + ": a}, ";
  if (dice.one_in(2)) {
    const std::string domains = dice.pick({"1", "2", "4"});
    text += spread_over(key(), kHard + ", minDomains: " + domains) + ", ";
  }
  if (dice.one_in(2)) return text;
  const std::string kind = dice.pick({"podAffinity", "podAntiAffinity"});
  const std::string app = dice.pick({"x", "y"});
  return text + required(kind, term_on(key(), app));
}

// Pods are bound one by one in a cluster, and only planned in a copy of it that stays empty.
TEST(TopologyCounts, AgreeWithTheSchedulersFilter) {
  const Seeds seeds(40);
  for (std::int64_t seed = seeds.first; seed < seeds.end; ++seed) {
    Dice dice(seed);
    std::string text = "horizon: 1h\nnodePools:\n";
    for (const std::string zone : {"a", "b", "c"})
      text += "- {name: " + zone + ", zone: " + zone + ", count: 1, allocatable: {cpu: 99}}\n";
    text += "- {name: d, count: 1, allocatable: {cpu: 99}}\nworkloads:\n";
    for (const char* name : {"p", "q", "r"})
      text += job(name, "runtime: 1h", 1, "cpu: 1", random_rules(dice));
    const CompiledScenario compiled(scenario_of(text));
    Cluster cluster(compiled.catalog(), RandomStream(1));
    for (int node = 0; node < 6; ++node) {
      const PoolPlan& plan = compiled.pools()[dice.between(0, 3)];
      cluster.add_node(cluster.intern(plan.pool->kind), plan.allocatable);
    }
    const Cluster empty = cluster;
    TopologyRules rules(compiled);
    TopologyCounts planned(empty, rules);
    for (int step = 0; step < 30; ++step) {
      const ClassId cls = compiled.plans()[dice.between(0, 2)].roles[0].cls;
      const auto node = static_cast<NodeId>(dice.between(0, 5));
      const bool allowed =
          InterPodIndex(cluster, compiled.catalog()[cls], {}).check(node) == Reason::kNone;
      ASSERT_EQ(planned.allows(cls, planned.ready_node(node), {}), allowed) << seed << "\n" << text;
      TopologyCounts bound(cluster, rules);
      ASSERT_EQ(bound.allows(cls, bound.ready_node(node), {}), allowed) << seed << "\n" << text;
      if (!allowed) continue;
      planned.count_pod(cls, planned.ready_node(node), 1);
      const PodId pod = cluster.create_pod(cls, kNo<GroupId>, {});
      Transaction binding(cluster);
      binding.place(pod, node);
      Cycle cycle;
      binding.commit(cycle);
    }
  }
}

}  // namespace
}  // namespace muster::test
