// The recorded snapshots cover single decisions. These tests cover time, inputs and answers.

#include <gmock/gmock.h>

#include <map>

#include "analysis/explain/explanation.hpp"
#include "tests/support/initialised.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kWithPlugin = volcano_conf(
    "allocate, preempt", {{"priority"}, {"gang"}, {"predicates", "network-topology-aware"}});

const std::string kDiscovery = R"(
---
apiVersion: v1
kind: ConfigMap
metadata: {name: volcano-controller-configmap, namespace: volcano-system}
data:
  volcano-controller.conf: |
    networkTopologyDiscovery:
    - {source: ufm, enabled: false, config: {endpoint: 'https://fabric.internal', token: hunter2}}
    - source: label
      enabled: true
      config:
        networkTopologyTypes:
          gpus: [{nodeLabel: x.io/block}, {nodeLabel: x.io/rack}, {nodeLabel: kubernetes.io/hostname}]
)";

// Two blocks, each of two racks of two nodes. A pod of 8 cores takes a node.
std::string racked(const std::string& workloads, const std::string& objects = kDiscovery) {
  return "scheduler: volcano\nnodePools: [{name: n, count: 8, allocatable: {cpu: 8, memory: 8Gi}, "
         "topology: [{label: x.io/block, nodes: 4}, {label: x.io/rack, nodes: 2}]}]\nworkloads:\n" +
         workloads + kWithPlugin + priority_classes() + objects;
}

std::string job_asking(const std::string& name, int pods, const std::string& topology,
                       const std::string& more = "runtime: 100s") {
  return fmt::format(
      "- {{name: {}, {}, gang: {{networkTopology: {{{}}}, roles: [{{name: w, replicas: {}, "
      "requests: {{cpu: 8}}}}]}}}}\n",
      name, more, topology, pods);
}

// One pod on a node of the rack.
std::string blocker(int rack, const std::string& runtime) {
  return fmt::format(
      "- {{name: b{}, priorityClassName: low, runtime: {}, {}}}\n", rack, runtime,
      gang(1, "cpu: 8", fmt::format("nodeSelector: {{x.io/rack: n-rack-{}}}", rack)));
}

const std::string kOneInEachRack =
    blocker(1, "300s") + blocker(2, "300s") + blocker(3, "60s") + blocker(4, "300s");

// The racks of the job's pods in the order of their names, where the nodes n-1 and n-2 are rack 0.
std::vector<int> racks_of(const Play& run, const std::string& job) {
  std::map<std::string, int> racks;
  for (const std::string& event : run.events("podBound", {"pod", "node"})) {
    if (!event.starts_with(job)) continue;
    racks[event.substr(0, event.find(' '))] =
        (std::stoi(event.substr(event.rfind('-') + 1)) - 1) / 2;
  }
  const auto all = racks | std::views::values;
  return {all.begin(), all.end()};
}

Verdict::Kind verdict_on(const std::string& scenario, const std::string& job = "train-1") {
  return explain(scenario_of(scenario), {.job = job, .at = 20 * kSecond}).verdict.kind;
}

TEST(HyperNodes, AGangWaitsForAWholeRackAlthoughNodesAreFree) {
  // The blockers are bound at 1 s, so rack 3 is free at 61 s.
  for (const char* tier : {"highestTierAllowed: 1", "mode: hard, highestTierName: x.io/rack"}) {
    const Play run(
        racked(kOneInEachRack + job_asking("train", 2, tier, "start: 10s, runtime: 9s")));
    EXPECT_EQ(run.of("train", "wait.max"), 51);
    EXPECT_THAT(racks_of(run, "train"), ElementsAre(2, 2));
    EXPECT_THAT(run.main_reason("train"), HasSubstr("topology"));
  }
}

TEST(HyperNodes, AHigherTierOrASoftModeStartsAtOnceInOneBlock) {
  for (const char* tier : {"highestTierAllowed: 2", "mode: soft, highestTierAllowed: 1"}) {
    const Play run(
        racked(kOneInEachRack + job_asking("train", 2, tier, "start: 10s, runtime: 9s")));
    EXPECT_EQ(run.of("train", "wait.max"), 1);
    const std::vector<int> racks = racks_of(run, "train");
    ASSERT_EQ(racks.size(), 2);
    EXPECT_EQ(racks[0] / 2, racks[1] / 2);
  }
}

TEST(HyperNodes, TheTopologyIsNotBlamedWhileTheNodesAreTooFew) {
  const Play run(
      racked(job_asking("first", 7, "mode: soft") +
             job_asking("train", 2, "highestTierAllowed: 1", "start: 10s, runtime: 9s")));
  EXPECT_THAT(run.main_reason("train"), HasSubstr("not enough free cpu"));
}

TEST(HyperNodes, PreemptPassesOverAJobThatHasATopology) {
  const std::string full =
      "- {name: full, priorityClassName: low, runtime: 100s, " + gang(8, "cpu: 8") + "}\n";
  const std::string urgent = "priorityClassName: high, start: 10s, runtime: 9s";
  EXPECT_EQ(
      Play(racked(full + job_asking("train", 2, "mode: soft", urgent))).of("train", "wait.max"),
      91);
  const Play plain(racked(full + "- {name: train, " + urgent + ", " + gang(2, "cpu: 8") + "}\n"));
  EXPECT_LT(plain.of("train", "wait.max"), 60);
}

const std::string kPartitioned = R"(
- name: train
  start: 10s
  runtime: 100s
  manifest:
    apiVersion: batch.volcano.sh/v1alpha1
    kind: Job
    metadata: {name: train}
    spec:
      networkTopology: {mode: hard, highestTierAllowed: 2}
      tasks:
      - name: w
        replicas: 4
        partitionPolicy: {totalPartitions: 2, partitionSize: 2, networkTopology: {highestTierAllowed: 1}}
        template: {spec: {containers: [{name: c, resources: {requests: {cpu: 8}}}]}}
)";

TEST(HyperNodes, EachPartitionOfAVolcanoJobTakesARackOfOneBlock) {
  const Play run(racked(blocker(1, "300s") + kPartitioned));
  EXPECT_THAT(racks_of(run, "train"),
              testing::AnyOf(ElementsAre(2, 2, 3, 3), ElementsAre(3, 3, 2, 2)));
}

TEST(HyperNodes, AReplacedPodWaitsForItsOwnRack) {
  // The gang takes the fuller rack 1, and loses one of its two nodes. Other racks are empty.
  const std::string elastic =
      "- {name: train, start: 10s, runtime: 1000s, gang: {minMember: 1, networkTopology: "
      "{highestTierAllowed: 1}, roles: [{name: w, replicas: 2, requests: {cpu: 7}}]}}\n";
  const std::string small = "- {name: small, runtime: 5000s, " +
                            gang(1, "cpu: 1", "nodeSelector: {x.io/rack: n-rack-1}") + "}\n";
  const Play run(racked(small + elastic), {"events=[{at: 50s, lose: {node: n-2}}]"});
  EXPECT_THAT(run.events("podLost", {"job"}), Contains("train-1"));
  EXPECT_THAT(racks_of(run, "train"), ElementsAre(0, 0));
  EXPECT_EQ(std::ranges::count(run.events("podBound", {"job"}), "train-1"), 2);
}

TEST(HyperNodes, APodsAnnotationsCountOnlyInTheGroupThatVolcanoMakesForIt) {
  const std::string annotations =
      "template: {metadata: {annotations: {volcano.sh/network-topology-highest-tier: '0'}}}";
  const std::string batch =
      "- {name: train, runtime: 9s, batch: {requests: {cpu: 8}, " + annotations + "}}\n";
  // No HyperNode is of tier 0.
  EXPECT_EQ(verdict_on(racked(batch)), Verdict::Kind::kNeverFits);
  EXPECT_EQ(verdict_on(racked(kOneInEachRack + "- {name: train, start: 10s, runtime: 9s, " +
                              gang(6, "cpu: 8", annotations) + "}\n")),
            Verdict::Kind::kUnknown);
}

std::string hypernode(const std::string& name, int tier, const std::string& members) {
  return fmt::format(
      "\n---\n{{apiVersion: topology.volcano.sh/v1alpha1, kind: HyperNode, metadata: {{name: {}}}, "
      "spec: {{tier: {}, tierName: t{}, members: [{}]}}}}\n",
      name, tier, tier, members);
}

std::string labelled(const std::string& label) {
  return "{type: Node, selector: {labelMatch: {matchLabels: {" + label + "}}}}";
}

TEST(HyperNodes, AVerdictIsWithheldIfTheyAreMissingOrFormNoTree) {
  const std::string train = job_asking("train", 3, "highestTierAllowed: 1");
  const std::string rack = hypernode("a", 1, labelled("x.io/rack: n-rack-1"));
  EXPECT_EQ(verdict_on(racked(train, rack)), Verdict::Kind::kNeverFits);
  const std::string parent = "{type: HyperNode, selector: {exactMatch: {name: a}}}";
  for (const std::string& objects :
       {std::string(), rack + hypernode("b", 1, labelled("x.io/rack: n-rack-1")),
        rack + hypernode("b", 2, parent) + hypernode("c", 2, parent),
        hypernode("a", 1, "{type: Node, selector: {exactMatch: {name: n-1}}}")}) {
    EXPECT_EQ(verdict_on(racked(
                  job_asking("first", 8, "mode: soft") +
                      job_asking("train", 3, "highestTierAllowed: 1", "start: 10s, runtime: 9s"),
                  objects)),
              Verdict::Kind::kUnknown)
        << objects;
  }
}

TEST(HyperNodes, ATopologyThatDoesNothingGivesAWarning) {
  const Play misnamed(racked(job_asking("train", 3, "highestTierName: row")));
  EXPECT_EQ(misnamed.of("train", "wait.max"), 1);
  EXPECT_THAT(misnamed.warnings(), Contains(HasSubstr("which no HyperNode has")));
  const Play moved(racked(job_asking("train", 3, "highestTierAllowed: 1")), {"scheduler=kube"});
  EXPECT_THAT(moved.warnings(), Contains(HasSubstr("which only Volcano reads")));
}

TEST(HyperNodes, TheControllersFileSurvivesASnapshotWithoutItsAddresses) {
  const std::string kept = snapshot_of_documents(kDiscovery);
  EXPECT_THAT(kept, Not(HasSubstr("fabric")));
  EXPECT_THAT(kept, Not(HasSubstr("hunter2")));
  EXPECT_EQ(verdict_on(racked(job_asking("train", 3, "highestTierAllowed: 1"), "\n" + kept)),
            Verdict::Kind::kNeverFits);
}

// Two racks of two nodes, and a running gang of `pods` that asks for a rack.
std::string dump_with(const std::string& hypernodes) {
  std::string dump = kWithPlugin + "\n" + hypernodes;
  for (const std::string name : {"a", "b", "c", "d"})
    dump += dumped_node(name, name < "c" ? "x.io/rack: r1" : "x.io/rack: r2");
  return dump +
         "---\n{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: g, "
         "namespace: ml}, spec: {minMember: 1, networkTopology: {highestTierAllowed: 1}}}\n" +
         dumped_pod("g-0", "", "cpu: 16", "annotations: {scheduling.k8s.io/group-name: g}",
                    "schedulerName: volcano");
}

TEST(HyperNodes, InitKeepsThemForPoolsWhoseNodesHaveNoNames) {
  const std::string by_name =
      hypernode("r1", 1, "{type: Node, selector: {regexMatch: {pattern: '^[ab]$'}}}") +
      hypernode("r2", 1,
                "{type: Node, selector: {exactMatch: {name: c}}}, "
                "{type: Node, selector: {exactMatch: {name: d}}}");
  for (const std::string& hypernodes : {by_name, kDiscovery}) {
    const Initialised first(dump_with(hypernodes));
    EXPECT_THAT(first.text, HasSubstr("highestTierAllowed: 1"));
    EXPECT_THAT(first.text, Not(HasSubstr("hunter2")));
    for (const auto& [pods, bound] : {std::pair(2, 2), {3, 0}}) {
      const std::string probe = fmt::format(
          "workloads=[{{name: p, runtime: 9s, gang: {{networkTopology: {{highestTierAllowed: 1}}, "
          "roles: [{{name: w, replicas: {}, requests: {{cpu: 16}}}}]}}}}]",
          pods);
      const Reply run =
          call({"run", first.folder.path("first.yaml"), "-o", "json", "--set", probe});
      EXPECT_EQ(run.json()["metrics"]["pods"]["bound"], bound) << first.text << run.err;
    }
  }
}

}  // namespace
}  // namespace muster::test
