#include <boost/algorithm/string/replace.hpp>

#include "tests/support/karpenter.hpp"

namespace muster::test {
namespace {

// The message and remedy of the first finding, which is the most severe.
std::string worst_finding_on(const std::string& body) {
  const nlohmann::json findings = answer_on(body, {"check"})["findings"];
  return findings.empty() ? "" : findings[0].dump();
}

std::string explanation_on(const std::string& body) {
  return answer_on(body, {"explain", "--job", "j"}).dump();
}

std::string with_limits(const std::string& pool, const std::string& limits) {
  return boost::replace_first_copy(pool, "spec: {template",
                                   "spec: {limits: {" + limits + "}, template");
}

std::string with_conditions(const std::string& pool, const std::string& conditions) {
  return boost::replace_first_copy(pool, "spec: {template",
                                   "status: {conditions: [" + conditions + "]}, spec: {template");
}

TEST(TooLarge, NamesTheResourceThatNoOfferingHas) {
  const std::string pool = on_demand_pool(of_types("m5.xlarge, m5.4xlarge")) +
                           node_class("spec: {amiSelectorTerms: [{alias: al2023@latest}]}");
  EXPECT_THAT(worst_finding_on(pool + lone_pod("cpu: 4, nvidia.com/gpu: 1")),
              HasSubstr("nvidia.com/gpu 1, and no node that it may use has any"));
  EXPECT_THAT(worst_finding_on(pool + lone_pod("cpu: 4, hugepages-2Mi: 1Gi")),
              HasSubstr("hugepages-2Mi 1Gi, and no node"));
  // The default volume of 20Gi, less 10% and 1Gi.
  EXPECT_THAT(worst_finding_on(pool + lone_pod("cpu: 4, ephemeral-storage: 50Gi")),
              HasSubstr("ephemeral-storage 50Gi, and the nodes that it may use have at most 17Gi"));
}

TEST(TooLarge, SaysIfOnlyTheCombinationIsMissing) {
  EXPECT_THAT(worst_finding_on("nodePools: [{name: c, count: 1, allocatable: {cpu: 16, memory: "
                               "8Gi}}, {name: r, count: 1, allocatable: {cpu: 6, memory: 64Gi}}]" +
                               lone_pod("cpu: 8, memory: 32Gi")),
              HasSubstr("cpu 8, and no node that it may use has that together with its other "
                        "requests: the nearest has 6 (pool r)"));
}

TEST(Readiness, ANodePoolThatIsNotReadyLaunchesNothing) {
  const std::string pool = on_demand_pool(of_families("m5, m99"));
  const std::string pod = lone_pod("cpu: 1");
  const std::string broken =
      with_conditions(pool,
                      "{type: NodeClassReady, status: 'False', reason: NodeClassNotFound}, "
                      "{type: Ready, status: 'False', reason: UnhealthyDependents}");
  EXPECT_EQ(judged(broken + pod), kNeverLaunched);
  EXPECT_THAT(explanation_on(broken + pod),
              HasSubstr("cannot grow for the worker: it is not ready (NodeClassNotFound)"));
  EXPECT_THAT(scenario_of(broken).notes.warnings(), Contains(HasSubstr("NodeClassNotFound")));
  EXPECT_EQ(Play("overlays: [{runtime: 1h}]" + broken + pod)["jobs.succeeded"], 0);
  EXPECT_EQ(judged(with_conditions(pool,
                                   "{type: Ready, status: 'True'}, {type: "
                                   "NodeRegistrationHealthy, status: 'False'}") +
                   pod),
            kLaunched);
}

TEST(Readiness, ANodeClassThatIsNotReadyStopsItsNodePools) {
  const std::string body =
      on_demand_pool(of_families("m5")) + lone_pod("cpu: 1") +
      node_class(
          "status: {conditions: [{type: Ready, status: 'False'}, {type: SubnetsReady, status: "
          "'False', reason: SubnetsNotFound}]}");
  EXPECT_EQ(judged(body), kNeverLaunched);
  EXPECT_THAT(worst_finding_on(body), HasSubstr("is not ready (SubnetsNotFound)"));
}

TEST(NodePoolLimits, AreNamedIfTheyAllowNoNodeThatHoldsThePod) {
  const std::string pool = on_demand_pool(of_types("m5.large, m5.4xlarge, m5.8xlarge"));
  const std::string pod = lone_pod("cpu: 3");
  for (const char* limits : {"cpu: 15", "cpu: 0", "memory: 32Gi", "nodes: 0"})
    EXPECT_EQ(judged(with_limits(pool, limits) + pod), kNeverLaunched) << limits;
  EXPECT_EQ(judged(with_limits(pool, "cpu: 16") + pod), kLaunched);
  const std::string body = with_limits(pool, "cpu: 8, memory: 1Ti") + pod;
  const std::string cause = "its limits.cpu is 8, which is too low for one m5.4xlarge";
  EXPECT_THAT(worst_finding_on(body), HasSubstr(cause));
  EXPECT_THAT(worst_finding_on(body), HasSubstr("raise limits.cpu to at least 16"));
  EXPECT_THAT(explanation_on(body), HasSubstr(cause));
  EXPECT_THAT(explanation_on(body), HasSubstr("raise the limits of the NodePool main"));
}

TEST(NodePoolLimits, ThatNodesHaveUsedUpDoNotMeanNever) {
  const std::string body =
      with_limits(on_demand_pool(of_types("m5.4xlarge")), "cpu: 16") + lone_pod("cpu: 8") +
      seen_node("n", "karpenter.sh/nodepool: main", "capacity: {cpu: 4, memory: 16Gi}");
  EXPECT_EQ(judged(body), kNotJudged);
  EXPECT_THAT(explanation_on(body), HasSubstr("it is at its limits (limits.cpu: 16)"));
}

TEST(ProviderLabels, AzuresGpuNameChoosesTheType) {
  const auto with_gpu = [](const std::string& name) {
    return on_demand_pool(among("karpenter.azure.com/sku-gpu-name", name), "AKSNodeClass") +
           lone_pod("nvidia.com/gpu: 1");
  };
  EXPECT_EQ(judged(with_gpu("A100")), kLaunched);
  for (const NodePool& pool : scenario_of(with_gpu("A100")).pools)
    EXPECT_THAT(pool.label(kInstanceTypeLabel), HasSubstr("_A100_"));
  EXPECT_EQ(judged(with_gpu("H100")), kNotJudged);
}

TEST(ProviderLabels, ARequirementThatCannotBeEvaluatedIsNoFit) {
  EXPECT_EQ(
      judged(on_demand_pool(among("karpenter.azure.com/sku-storage-premium-capable", "'true'"),
                            "AKSNodeClass") +
             lone_pod("cpu: 1")),
      kNotJudged);
}

TEST(WindowsNodes, HaveTheirBuildAndAddresses) {
  const std::string pool = on_demand_pool(of_types("m5.large"));
  const std::string windows = node_class("spec: {amiSelectorTerms: [{alias: windows2022@latest}]}");
  const auto on_build = [](const std::string& build) {
    return lone_pod("cpu: 1", "nodeSelector: {node.kubernetes.io/windows-build: " + build + "}");
  };
  EXPECT_EQ(judged(pool + windows + on_build("10.0.20348")), kLaunched);
  EXPECT_EQ(judged(pool + windows + on_build("10.0.17763")), kNeverLaunched);
  EXPECT_EQ(judged(pool + on_build("10.0.20348")), kNeverLaunched);
  EXPECT_EQ(
      judged(on_demand_pool(of_types("m5.large") + ", " + among("kubernetes.io/os", "windows")) +
             on_build("10.0.20348")),
      kNotJudged);
  // An m5.large has 10 addresses on an interface, and keeps one.
  EXPECT_EQ(judged(pool + windows + lone_pod("vpc.amazonaws.com/PrivateIPv4Address: 9")),
            kLaunched);
  EXPECT_EQ(judged(pool + windows + lone_pod("vpc.amazonaws.com/PrivateIPv4Address: 10")),
            kNeverLaunched);
  EXPECT_THAT(scenario_of(pool + windows).notes.warnings(), ElementsAre(HasSubstr("Linux prices")));
  EXPECT_THAT(scenario_of("cloud: {instanceTypes: [{name: m5.large, pricePerHour: 0.188}]}" + pool +
                          windows)
                  .notes.warnings(),
              IsEmpty());
}

TEST(UnpricedTypes, AreToBePricedWithoutHidingTheOthers) {
  EXPECT_THAT(scenario_of(on_demand_pool(of_types("p5e.48xlarge"))).notes.warnings(),
              Contains(HasSubstr("give p5e.48xlarge a pricePerHour in cloud.instanceTypes")));
}

}  // namespace
}  // namespace muster::test
