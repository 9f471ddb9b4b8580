#include <fmt/format.h>

#include "base/maps.hpp"
#include "tests/support/karpenter.hpp"

namespace muster::test {
namespace {

const std::string kAnHour = "overlays: [{runtime: 1h}]\nkarpenter: {provisionDelay: 0s}";

std::string selecting(const std::string& label) {
  return lone_pod("cpu: 1", "nodeSelector: {" + label + "}");
}

// The prices are AWS's for us-east-1.
TEST(Offerings, KarpenterBuysTheCheapestTypeThatHoldsThePod) {
  const auto cost = [](const std::string& families, const std::string& limits) {
    return Play(kAnHour + on_demand_pool(of_families(families)) + lone_pod(limits))["cost.total"];
  };
  EXPECT_NEAR(cost("g5", "cpu: 10, memory: 40Gi, nvidia.com/gpu: 1"), 1.624, 0.02);
  EXPECT_NEAR(cost("inf1, inf2", "aws.amazon.com/neuron: 1"), 0.228, 0.003);
  // An inf1.xlarge would hold it for 0.228, but is for pods that nothing else holds.
  EXPECT_NEAR(cost("inf1, r5", "cpu: 3"), 0.252, 0.003);
}

TEST(Offerings, HaveKarpentersLabelsAndDevices) {
  const std::string pool = on_demand_pool(of_families("m6i, c6id, p5"));
  const auto with = [&](const std::string& trait) {
    return judged(pool + selecting("karpenter.k8s.aws/instance-" + trait));
  };
  for (const char* trait : {"cpu-manufacturer: intel", "local-nvme: '474'", "hypervisor: nitro",
                            "network-bandwidth: '3125'", "gpu-memory: '81920'", "family: c6id"})
    EXPECT_EQ(with(trait), kLaunched) << trait;
  EXPECT_EQ(with("cpu-manufacturer: aws"), kNeverLaunched);
  EXPECT_EQ(judged(pool + selecting("beta.kubernetes.io/arch: amd64")), kLaunched);
  EXPECT_EQ(judged(pool + lone_pod("vpc.amazonaws.com/efa: 32")), kLaunched);
  EXPECT_EQ(judged(pool + lone_pod("vpc.amazonaws.com/efa: 33")), kNeverLaunched);
}

TEST(Offerings, CarryOnlyWhatIsLookedAt) {
  const NodePool offering = offering_in(on_demand_pool(of_types("p5.48xlarge")), "p5.48xlarge");
  EXPECT_THAT(keys_of(offering.allocatable),
              ElementsAre("cpu", "memory", "nvidia.com/gpu", "pods"));
  EXPECT_EQ(offering.label("karpenter.k8s.aws/instance-gpu-name"), "");
}

TEST(Offerings, CarryALabelThatOnlyARuntimeClassSelects) {
  EXPECT_EQ(judged(on_demand_pool(of_families("m6i")) + lone_pod("cpu: 1", "runtimeClassName: r") +
                   "\n---\n{kind: RuntimeClass, metadata: {name: r}, scheduling: {nodeSelector: "
                   "{karpenter.k8s.aws/instance-hypervisor: nitro}}}"),
            kLaunched);
}

TEST(Offerings, TakeAnOpenLabelsValueFromThePod) {
  const auto pool = [](const std::string& test) {
    return on_demand_pool(of_families("m6i") + ", {key: team, " + test + "}");
  };
  const Play run(kAnHour + pool("operator: Exists") + selecting("team: a") +
                 lone_pod("cpu: 100m", "nodeSelector: {team: b}", "k"));
  EXPECT_EQ(run["jobs.succeeded"], 2);
  EXPECT_EQ(run["nodes.launched"], 2);
  EXPECT_EQ(judged(pool("operator: Exists") + lone_pod("cpu: 1")), kLaunched);
  EXPECT_EQ(judged(pool("operator: NotIn, values: [b]") + selecting("team: a")), kLaunched);
  EXPECT_EQ(judged(pool("operator: NotIn, values: [a]") + selecting("team: a")), kNeverLaunched);
  EXPECT_EQ(judged(pool("operator: DoesNotExist") + selecting("team: a")), kNeverLaunched);
}

TEST(Offerings, TakeTheValuesOfManyPodsUpToALimit) {
  const auto read = [](int teams, const std::string& types) {
    std::string body = on_demand_pool(types + ", {key: team, operator: Exists}");
    for (int team = 0; team < teams; ++team) {
      const std::string name = "t" + std::to_string(team);
      body += lone_pod("cpu: 1", "nodeSelector: {team: " + name + "}", name);
    }
    return scenario_of(body);
  };
  // One more offering is for the pods that name no team.
  EXPECT_EQ(read(150, of_types("m5.large")).pools.size(), 151);
  const std::string two_labels = of_types("m5.large") + ", {key: site, operator: Exists}";
  std::string body = on_demand_pool(two_labels + ", {key: team, operator: Exists}");
  for (int each = 0; each < 71; ++each) {
    const std::string name = "t" + std::to_string(each);
    body += lone_pod("cpu: 1", fmt::format("nodeSelector: {{team: {0}, site: {0}}}", name), name);
  }
  EXPECT_THAT(error_of([&] { return scenario_of(body); }), HasSubstr("over 5000 ways"));
}

TEST(Offerings, NameTheTypesThatAreLeftOut) {
  EXPECT_THAT(scenario_of(on_demand_pool(of_families("m5, m99, p5e"))).notes.warnings(),
              ElementsAre(HasSubstr("passes over \"m99, p5e\"")));
  EXPECT_THAT(scenario_of(on_demand_pool(among("kubernetes.io/os", "linux"))).notes.warnings(),
              IsEmpty());
}

TEST(Offerings, LeaveOutATypeThatIsTooSmallForTheDaemonSets) {
  const std::string daemon =
      "\n---\n{kind: DaemonSet, metadata: {name: d}, spec: {template: {spec: {containers: [{name: "
      "c, resources: {requests: {cpu: 2}}}]}}}}";
  const Play run(kAnHour + on_demand_pool(of_families("m5")) + daemon + lone_pod("cpu: 1"));
  EXPECT_NEAR(run["cost.total"], 0.192, 0.003);
}

TEST(Unknown, IsTheVerdictOnATypeOrFamilyThatNoTableHas) {
  EXPECT_EQ(judged(on_demand_pool(of_families("c99i")) + lone_pod("cpu: 1")), kNotJudged);
  EXPECT_EQ(judged(on_demand_pool(of_types("m5.large, m99.huge")) + lone_pod("cpu: 8")),
            kNotJudged);
  const std::string any = on_demand_pool(among("kubernetes.io/arch", "amd64"));
  for (const char* label :
       {"node.kubernetes.io/instance-type: m99.large", "karpenter.k8s.aws/instance-family: m99",
        "karpenter.k8s.aws/instance-gpu-name: z1", "karpenter.k8s.aws/instance-tenancy: dedicated"})
    EXPECT_EQ(judged(any + selecting(label)), kNotJudged) << label;
  EXPECT_THAT(answer_on(any + selecting("karpenter.k8s.aws/instance-family: m99"),
                        {"explain", "--job", "j"})["verdict"]["message"]
                  .get<std::string>(),
              HasSubstr("instance family \"m99\""));
}

TEST(Unknown, IsTheVerdictOnAnUnknownCategoryAndOnReservedCapacity) {
  const auto of_categories = [](const std::string& names) {
    return judged(on_demand_pool(among("karpenter.k8s.aws/instance-category", names)) +
                  lone_pod("cpu: 4000"));
  };
  EXPECT_EQ(of_categories("m, q"), kNotJudged);
  EXPECT_EQ(of_categories("m"), kNeverLaunched);
  EXPECT_EQ(
      judged(
          "\n---\n{kind: NodePool, metadata: {name: p}, spec: {template: {spec: {requirements: [" +
          among("karpenter.sh/capacity-type", "reserved") + "]}}}}" + lone_pod("cpu: 1")),
      kNotJudged);
}

TEST(Unknown, IsTheVerdictOnAGangThatOnlyUnknownNodesCouldComplete) {
  const std::string cluster =
      "nodePools: [{name: own, count: 1, allocatable: {cpu: 4}}]\nworkloads:\n" +
      job("j", "runtime: 1h", 2, "cpu: 3");
  EXPECT_EQ(judged(cluster), "never, error unreachable-minimum");
  EXPECT_EQ(judged(cluster + on_demand_pool(of_families("m99"))), kNotJudged);
}

TEST(Offerings, RunWindowsIfTheNodePoolRequiresIt) {
  const std::string pool =
      on_demand_pool(of_families("m5") + ", " + among("kubernetes.io/os", "windows"));
  EXPECT_EQ(judged(pool + selecting("kubernetes.io/os: windows")), kLaunched);
  EXPECT_EQ(judged(pool + selecting("kubernetes.io/os: linux")), kNeverLaunched);
}

TEST(Unknown, IsNotTheVerdictWhereNoTypeCouldHelp) {
  const std::string pool = on_demand_pool(of_families("m5, m99"));
  for (const char* label :
       {"team: a", "karpenter.k8s.aws/instance-family: c99",
        "karpenter.k8s.aws/instance-category: c", "kubernetes.io/os: windows",
        "node.kubernetes.io/instance-type: r5.large", "karpenter.sh/capacity-type: spot"})
    EXPECT_EQ(judged(pool + selecting(label)), kNeverLaunched) << label;
  EXPECT_EQ(judged(on_demand_pool(of_families("m5, m99"), "EC2NodeClass",
                                  "taints: [{key: t, effect: NoSchedule}]") +
                   lone_pod("cpu: 1")),
            kNeverLaunched);
  EXPECT_EQ(judged(on_demand_pool(of_types("g4dn.2xlarge, g4dn.4xlarge")) +
                   lone_pod("nvidia.com/gpu: 2")),
            kNeverLaunched);
  EXPECT_EQ(judged(pool + lone_pod("cpu: 1")), kLaunched);
}

TEST(Unknown, IsTheVerdictOnAZoneThatOnlyThePodNames) {
  const std::string pod = selecting("topology.kubernetes.io/zone: us-west-2a");
  const std::string pool = on_demand_pool(of_families("m5"));
  EXPECT_EQ(judged(pool + pod), kNotJudged);
  EXPECT_EQ(Play(kAnHour + pool + pod)["jobs.succeeded"], 1);
  EXPECT_EQ(judged("cloud: {zones: [us-west-2a]}" + pool + pod), kLaunched);
  EXPECT_EQ(judged("cloud: {zones: [us-west-2b]}" + pool + pod), kNeverLaunched);
  const std::string in_region = selecting("topology.kubernetes.io/region: us-west-2");
  EXPECT_EQ(judged("cloud: {zones: [us-west-2b]}" + pool + in_region), kLaunched);
  EXPECT_EQ(judged("cloud: {zones: [us-east-1b]}" + pool + in_region), kNeverLaunched);
}

// Karpenter's reference gives an r5.4xlarge 118312Mi, and a real one has 121.5Gi.
TEST(Unknown, IsTheVerdictOnAPodThatFitsOnlyTheRealNode) {
  const std::string pool = on_demand_pool(of_types("r5.4xlarge"));
  EXPECT_EQ(judged(pool + lone_pod("memory: 118312Mi")), kLaunched);
  EXPECT_EQ(judged(pool + lone_pod("memory: 118313Mi")), kNotJudged);
  EXPECT_EQ(judged(pool + lone_pod("memory: 123Gi")), kNeverLaunched);
}

TEST(GpuToleration, IsAddedInEachCloudUnlessTheScenarioSaysNo) {
  const auto adds = [](const std::string& body) {
    return scenario_of(body).admission.tolerate_extended_resources;
  };
  const auto node = [](const std::string& label) {
    return seen_node("n", label, "allocatable: {cpu: 4, memory: 8Gi}");
  };
  EXPECT_TRUE(adds(node("cloud.google.com/gke-nodepool: gpu")));
  EXPECT_TRUE(adds(node("eks.amazonaws.com/nodegroup: gpu")));
  EXPECT_TRUE(adds(node("node.kubernetes.io/instance-type: g5.xlarge")));
  EXPECT_TRUE(adds(on_demand_pool(of_families("g5"))));
  EXPECT_TRUE(adds("nodePools: [{name: p, count: 1, instanceType: g2-standard-8}]"));
  EXPECT_FALSE(adds(node("node.kubernetes.io/instance-type: dgx-a100")));
  EXPECT_FALSE(adds("nodePools: [{name: p, count: 1, allocatable: {cpu: 4}}]"));
  EXPECT_FALSE(
      adds("admission: {extendedResourceToleration: false}" + on_demand_pool(of_families("g5"))));
}

}  // namespace
}  // namespace muster::test
