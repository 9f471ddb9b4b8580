// What `explain` and `check` say of a job that must fit in one rack.

#include <fmt/format.h>

#include "tests/support/findings.hpp"
#include "tests/support/karpenter.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

struct RackScheduler {
  const char* name;
  // What a gang says, beside its roles and in its role, to require a rack.
  const char* of_gang;
  const char* of_role;
  const char* objects;
  const char* relaxation;
};

const RackScheduler kKueueRacks = {
    "kueue", "", "annotations: {kueue.x-k8s.io/podset-required-topology: rack}", R"(
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: Topology, metadata: {name: t},
 spec: {levels: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: f},
 spec: {nodeLabels: {kubernetes.io/os: linux}, topologyName: t}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: q}, spec: {namespaceSelector: {},
 resourceGroups: [{coveredResources: [cpu], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 999}]}]}]}}
)",
    "podset-preferred-topology"};

const RackScheduler kVolcanoRacks = {
    "volcano", "networkTopology: {mode: hard, highestTierAllowed: 1},", "", R"(
---
apiVersion: v1
kind: ConfigMap
metadata: {name: volcano-scheduler-configmap}
data:
  volcano-scheduler.conf: |
    actions: allocate
    tiers: [{plugins: [{name: gang}, {name: predicates}, {name: network-topology-aware}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: volcano-controller-configmap}
data:
  volcano-controller.conf: |
    networkTopologyDiscovery:
      - source: label
        enabled: true
        config: {networkTopologyTypes: {all: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}}
)",
    "soft"};

class OneRack : public testing::TestWithParam<RackScheduler> {
 protected:
  // Each pod takes a whole node.
  static std::string needing(const std::string& name, int pods, const std::string& start = "0s") {
    return fmt::format(
        "- {{name: {}, start: {}, runtime: 1h, gang: {{{} roles: [{{name: w, replicas: {}, "
        "requests: {{cpu: 4}}, {}}}]}}}}\n",
        name, start, GetParam().of_gang, pods, GetParam().of_role);
  }
  // The racks are called north and south.
  static std::string on_racks(int north, int south, const std::string& workloads) {
    return fmt::format(
        "scheduler: {}\nnodePools: [{{name: p, count: {}, allocatable: {{cpu: 4}}, topology: "
        "[{{label: rack, nodes: [{}, {}], values: [north, south]}}]}}]\nworkloads:\n{}{}",
        GetParam().name, north + south, north, south, workloads, GetParam().objects);
  }
};

TEST_P(OneRack, ThatIsTooSmallIsNamedWithWhatItLacks) {
  const std::string body = on_racks(2, 3, needing("j", 4));
  const nlohmann::json answer = answer_on(body, {"explain", "--job", "j"});
  EXPECT_EQ(answer["verdict"]["outcome"], "never");
  EXPECT_EQ(answer["verdict"]["cause"], "topology");
  EXPECT_THAT(answer["verdict"].dump(), HasSubstr("has room for 3 and lacks 4 cpu"));
  EXPECT_THAT(answer["verdict"].dump(), HasSubstr("all the nodes have room for 5"));
  EXPECT_THAT(answer["fix"].dump(), HasSubstr(GetParam().relaxation));

  const Checked checked(body);
  EXPECT_EQ(checked.faults(), "unreachable-minimum");
  EXPECT_THAT(checked.message("unreachable-minimum"), HasSubstr("south"));
  EXPECT_THAT(checked.remedy("unreachable-minimum"), HasSubstr(GetParam().relaxation));
  EXPECT_EQ(Checked(on_racks(2, 4, needing("j", 4))).faults(), "");
}

TEST_P(OneRack, IsTheCauseOnlyWhileEnoughIsFreeElsewhere) {
  const auto cause_for = [](int pods) {
    const nlohmann::json verdict = answer_on(
        on_racks(4, 4, needing("a", 3) + needing("b", 3, "1m") + needing("j", pods, "2m")),
        {"explain", "--job", "j-1", "--at", "10m"})["verdict"];
    return verdict["outcome"].get<std::string>() + " " + verdict["cause"].get<std::string>();
  };
  EXPECT_EQ(cause_for(2), "whenJobsEnd topology");
  EXPECT_EQ(cause_for(3), "whenJobsEnd insufficient");
}

std::string queued_on(const std::string& pool, const std::string& rest) {
  return "scheduler: kueue\nhorizon: 1h\nnodePools: [{name: p, count: 8, allocatable: {cpu: 4}, " +
         pool + "}]\n" + rest + kKueueRacks.objects +
         "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: default}, "
         "spec: {clusterQueue: q}}\n";
}

TEST(KueueRacks, WithoutTheirLabelsAdmitNoJobAndTheLabelIsNamed) {
  const std::string body = queued_on(
      "", "workloads: [{name: j, runtime: 1h, gang: {roles: [{name: w, requests: {cpu: 1}}]}}]");
  EXPECT_THAT(Checked(body).message("unreachable-minimum"), HasSubstr("lack the label rack"));
  const nlohmann::json verdict = answer_on(body, {"explain", "--job", "default/j"})["verdict"];
  EXPECT_EQ(verdict["cause"], "topology");
  EXPECT_THAT(verdict.dump(), HasSubstr("lack the label rack"));
}

TEST(KueueRacks, HoldALeaderWithItsWorkersIfOneTemplateServesBoth) {
  const auto faults_at = [](int size) {
    return Checked(queued_on("topology: [{label: rack, nodes: 4}]", R"(---
{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet,
 metadata: {name: s, labels: {kueue.x-k8s.io/queue-name: default}},
 spec: {replicas: 1, leaderWorkerTemplate: {size: )" + std::to_string(size) +
                                                                        R"(, workerTemplate: {
  metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: rack}},
  spec: {containers: [{name: c, resources: {requests: {cpu: 4}}}]}}}}})"))
        .faults();
  };
  EXPECT_EQ(faults_at(4), "");
  EXPECT_EQ(faults_at(5), "unreachable-minimum");
}

INSTANTIATE_TEST_SUITE_P(Schedulers, OneRack, testing::Values(kKueueRacks, kVolcanoRacks),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace muster::test
