#include "tests/support/karpenter.hpp"

namespace muster::test {
namespace {

const std::string kAl2023 = "amiSelectorTerms: [{alias: al2023@latest}], ";

// What a node of the type has for pods, in a NodePool with that class.
Quantity left_of(const std::string& resource, const std::string& spec,
                 const std::string& type = "m5.xlarge", const std::string& kind = "EC2NodeClass") {
  return amount_of(
      offering_in(on_demand_pool(of_types(type), kind) + node_class("spec: {" + spec + "}", kind) +
                      lone_pod("ephemeral-storage: 1Gi"),
                  type)
          .allocatable,
      resource);
}

Quantity gibibytes(int count) { return Quantity::mebibytes(Int128{count} << 10); }

// A tenth is the eviction threshold, and 1Gi is reserved.
TEST(NodeClass, GivesTheDisk) {
  const std::string disks =
      "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 50Gi}}, {deviceName: "
      "/dev/xvdb, ebs: {volumeSize: 200Gi}}]";
  EXPECT_EQ(left_of("ephemeral-storage", kAl2023), gibibytes(17));
  EXPECT_EQ(left_of("ephemeral-storage", kAl2023 + disks), gibibytes(44));
  EXPECT_EQ(left_of("ephemeral-storage", "amiFamily: Bottlerocket, " + disks), gibibytes(179));
  const std::string raid = kAl2023 + "instanceStorePolicy: RAID0, " + disks;
  EXPECT_EQ(left_of("ephemeral-storage", raid), gibibytes(44));
  EXPECT_EQ(left_of("ephemeral-storage", raid, "m5d.2xlarge"),
            Quantity::whole(270'000'000'000 - (1 << 30)));
}

TEST(NodeClass, GivesTheKubeletsSettings) {
  EXPECT_EQ(left_of("pods", kAl2023), Quantity::whole(58));
  EXPECT_EQ(left_of("pods", kAl2023 + "kubelet: {maxPods: 110}"), Quantity::whole(110));
  EXPECT_EQ(left_of("pods", kAl2023 + "kubelet: {maxPods: 110, podsPerCore: 5}"),
            Quantity::whole(20));
  EXPECT_EQ(
      left_of("cpu", kAl2023 + "kubelet: {kubeReserved: {cpu: 200m}, systemReserved: {cpu: 100m}}"),
      Quantity::thousandths(3700));
  const auto mebibytes_lost = [](const std::string& spec) {
    return static_cast<int>(
        (left_of("memory", kAl2023).rounded_up() - left_of("memory", spec).rounded_up()) >> 20);
  };
  EXPECT_EQ(mebibytes_lost(kAl2023 + "kubelet: {evictionHard: {memory.available: 1Gi}}"), 924);
  EXPECT_EQ(mebibytes_lost(kAl2023 + "kubelet: {maxPods: 110}"), 0);
  EXPECT_EQ(mebibytes_lost("amiFamily: Bottlerocket, kubelet: {maxPods: 110}"), 11 * (110 - 58));
}

TEST(NodeClass, DecidesWhetherAPodGetsANode) {
  const std::string pool = on_demand_pool(of_families("m5"));
  const std::string roomy =
      node_class("spec: {" + kAl2023 +
                 "blockDeviceMappings: [{deviceName: /dev/xvda, ebs: {volumeSize: 200Gi}}]}");
  EXPECT_EQ(judged(pool + roomy + lone_pod("ephemeral-storage: 179Gi")), kLaunched);
  EXPECT_EQ(judged(pool + roomy + lone_pod("ephemeral-storage: 180Gi")), kNeverLaunched);
  EXPECT_EQ(judged(pool + lone_pod("ephemeral-storage: 10Gi")), kLaunched);
  EXPECT_EQ(judged(pool + lone_pod("ephemeral-storage: 180Gi")), kNotJudged);
  EXPECT_EQ(judged(pool + lone_pod("ephemeral-storage: 2Ti")), kNotJudged);
}

TEST(NodeClass, GivesTheZonesOfItsSubnets) {
  const std::string cluster =
      on_demand_pool(of_families("m5")) +
      node_class("status: {subnets: [{zone: us-east-1a, zoneID: use1-az4}]}");
  const auto in = [&](const std::string& label) {
    return judged(cluster + lone_pod("cpu: 1", "nodeSelector: {" + label + "}"));
  };
  EXPECT_EQ(in("topology.kubernetes.io/zone: us-east-1a"), kLaunched);
  EXPECT_EQ(in("topology.k8s.aws/zone-id: use1-az4"), kLaunched);
  EXPECT_EQ(in("topology.kubernetes.io/zone: us-east-1b"), kNeverLaunched);
}

TEST(NodeClass, RefusesOrNamesWhatItCannotRead) {
  const auto read = [](const std::string& kubelet) {
    return scenario_of(on_demand_pool(of_families("m5")) +
                       node_class("spec: {kubelet: {" + kubelet + "}}"));
  };
  EXPECT_THAT(read("maxPods: vcpus * 8").notes.warnings(), Contains(HasSubstr("maxPods")));
  EXPECT_THAT(error_of([&] { return read("evictionHard: {memory.available: much}"); }),
              HasSubstr("memory.available"));
}

TEST(NodeClass, IsCopiedByInitWithoutItsSecrets) {
  TempFolder folder;
  const std::string dump = folder.write(
      "dump.yaml",
      on_demand_pool(of_families("m5")) + lone_pod("cpu: 1") +
          seen_node("n", "", "allocatable: {cpu: 4, memory: 8Gi}") +
          node_class("apiVersion: karpenter.k8s.aws/v1, spec: {userData: hunter2, role: hunter2, "
                     "tags: {size: hunter2}, kubelet: {maxPods: 77}, blockDeviceMappings: "
                     "[{ebs: {volumeSize: 333Gi, kmsKeyID: hunter2}}]}, status: {subnets: [{id: "
                     "hunter2, zone: far-1a}]}"));
  const std::string scenario = call({"init", dump}).out;
  for (const char* kept : {"maxPods: 77", "333Gi", "far-1a"})
    EXPECT_THAT(scenario, HasSubstr(kept));
  EXPECT_THAT(scenario, testing::Not(HasSubstr("hunter2")));
}

TEST(AutoMode, HasItsOwnLabelsLimitsAndFee) {
  const std::string pool =
      on_demand_pool(among("eks.amazonaws.com/instance-category", "r, t"), "NodeClass");
  const auto with = [&](const std::string& label) {
    return judged(pool + lone_pod("cpu: 1", "nodeSelector: {" + label + "}"));
  };
  EXPECT_EQ(with("eks.amazonaws.com/instance-family: r6i"), kLaunched);
  EXPECT_EQ(with("eks.amazonaws.com/compute-type: auto"), kLaunched);
  EXPECT_EQ(with("karpenter.k8s.aws/instance-family: r6i"), kNeverLaunched);
  EXPECT_EQ(with("node.kubernetes.io/instance-type: t3.small"), kNeverLaunched);

  const NodePool offering = offering_in(pool, "r5.4xlarge");
  EXPECT_EQ(offering.allocatable.at("pods"), Quantity::whole(110));
  EXPECT_NEAR(offering.price_per_hour.value_or(0), 1.008 * 1.12, 1e-9);
  EXPECT_EQ(scenario_of(pool).autoscaling.karpenter.pools.at(0).expire_after, 21 * kDay);
  EXPECT_EQ(left_of("ephemeral-storage", "", "m5.xlarge", "NodeClass"), gibibytes(71));
}

// 2i2c's nodes of this type have 56.58Gi.
TEST(AksNodeAutoProvisioning, ChoosesAmongAzuresTypes) {
  const std::string pool =
      on_demand_pool(among("karpenter.azure.com/sku-family", "E"), "AKSNodeClass");
  const Quantity memory = offering_in(pool, "Standard_E8s_v5").allocatable.at("memory");
  EXPECT_NEAR(static_cast<double>(memory.rounded_up()) / (1 << 30), 56.58, 0.3);
  EXPECT_EQ(
      judged(pool + lone_pod("cpu: 1", "nodeSelector: {karpenter.azure.com/sku-series: Es_v5}")),
      kLaunched);
  EXPECT_EQ(judged(pool + lone_pod("cpu: 120")), kNotJudged);
}

}  // namespace
}  // namespace muster::test
