#include "import/cloud/seen_nodes.hpp"
#include "base/maps.hpp"

#include "document/yaml.hpp"
#include "document/yaml_node_value.hpp"
#include "import/cloud/price_list_reader.hpp"
#include "tests/support/karpenter.hpp"

namespace muster::test {
namespace {

std::string launched_node(const std::string& name, const std::string& type,
                          const std::string& status, const std::string& labels = "") {
  return seen_node(name,
                   "karpenter.sh/nodepool: main, topology.kubernetes.io/zone: us-east-1a, "
                   "node.kubernetes.io/instance-type: " +
                       type + ", " + labels,
                   status);
}

const std::string kNewType =
    launched_node("n", "m99.2xlarge",
                  "capacity: {cpu: 8, memory: 30Gi}, allocatable: {cpu: 7, memory: 28Gi, pods: 40}",
                  "karpenter.k8s.aws/instance-cpu-manufacturer: acme");

TEST(SeenNodes, GiveTheLeastAllocatableOfTheirTypeAndNodePool) {
  const std::string cluster =
      on_demand_pool(of_families("r5")) +
      launched_node("a", "r5.4xlarge", "allocatable: {cpu: 15, memory: 122Gi, pods: 99}") +
      launched_node("b", "r5.4xlarge", "allocatable: {cpu: 15, memory: 121Gi, pods: 99}");
  EXPECT_EQ(describe(offering_in(cluster, "r5.4xlarge").allocatable),
            "cpu 15, memory 121Gi, pods 99");
  EXPECT_EQ(offering_in(cluster, "r5.4xlarge").expected_memory, Quantity::mebibytes(121 << 10));
  EXPECT_EQ(offering_in(cluster, "r5.large").label(kZoneLabel), "us-east-1a");
  // A node class that is edited outranks the nodes that it launched before.
  EXPECT_EQ(
      describe(offering_in(cluster + node_class("spec: {kubelet: {maxPods: 7}}"), "r5.4xlarge")
                   .allocatable),
      "cpu 15, memory 121Gi, pods 7");
}

TEST(SeenNodes, GiveTheirMemoryToAPoolOfTheSameType) {
  const Scenario scenario =
      scenario_of("nodePools: [{name: p, count: 1, instanceType: m5.xlarge}]" +
                  launched_node("a", "m5.xlarge", "capacity: {cpu: 4, memory: 15000Mi}"));
  EXPECT_EQ(scenario.pools.front().allocatable.at("memory"),
            Quantity::mebibytes(15000 - 255 - 11 * 58 - 100));
}

TEST(SeenNodes, MakeANewTypeKnown) {
  const std::string cluster = on_demand_pool(of_families("m99")) + kNewType;
  EXPECT_EQ(judged(cluster +
                   lone_pod("cpu: 7",
                            "nodeSelector: {karpenter.k8s.aws/instance-cpu-manufacturer: acme}")),
            kLaunched);
  // The family has other sizes.
  EXPECT_EQ(judged(cluster + lone_pod("cpu: 9")), kNotJudged);
  for (const NodePool& pool : scenario_of(cluster).pools)
    EXPECT_NEAR(pool.price_per_hour.value_or(0), 8 * 0.0383 + 30 * 0.0042, 1e-9);
}

TEST(SeenNodes, ShowSomeZonesButNotAll) {
  const std::string node = launched_node("a", "r5.large", "allocatable: {cpu: 1, memory: 8Gi}");
  const auto in = [&](const std::string& zone, const std::string& requirement) {
    return judged(on_demand_pool(of_families("r5") + ", " + requirement) + node +
                  lone_pod("cpu: 2", "nodeSelector: {topology.kubernetes.io/zone: " + zone + "}"));
  };
  EXPECT_EQ(in("us-east-1a", ""), kLaunched);
  EXPECT_EQ(in("us-east-1b", ""), kNotJudged);
  EXPECT_EQ(in("us-east-1b", among("topology.kubernetes.io/zone", "us-east-1b")), kLaunched);
}

TEST(SeenNodes, AreWrittenAsACloudThatReadsBackAlike) {
  const std::vector<Value> documents = parse_yaml(kNewType.substr(5), Origin::of("n.yaml"));
  const std::vector<const Value*> nodes = {&documents.at(0)};
  Notes notes;
  const PriceList prices =
      read_price_list(value_of(cloud_seen_in(nodes), Origin::of("s.yaml")), {}, {}, notes);
  const InstanceType& type = prices.amended.at("m99.2xlarge");
  EXPECT_EQ(describe(type.capacity()), "cpu 8, memory 30Gi");
  EXPECT_EQ(describe(type.known_allocatable("main")), "cpu 7, memory 28Gi, pods 40");
  EXPECT_EQ(type.all_traits().at("cpu-manufacturer"), "acme");
  EXPECT_THAT(keys_of(prices.seen_zones), ElementsAre("us-east-1a"));
}

TEST(InstanceTypes, AmendTheTableWithoutNarrowingIt) {
  const std::string cluster = "cloud: {instanceTypes: [{name: m5.large, pricePerHour: 0.01}]}" +
                              on_demand_pool(of_families("m5"));
  EXPECT_EQ(offering_in(cluster, "m5.large").price_per_hour, 0.01);
  EXPECT_EQ(offering_in(cluster, "m5.xlarge").price_per_hour, 0.192);
  const auto error = [](const std::string& entry) {
    return error_of([&] { return scenario_of("cloud: {instanceTypes: [{" + entry + "}]}"); });
  };
  EXPECT_THAT(error("name: m99.large"), HasSubstr("whose size is not known"));
  EXPECT_THAT(error("name: m5.large, labels: {team: a}"),
              HasSubstr("no label of an instance type"));
}

}  // namespace
}  // namespace muster::test
