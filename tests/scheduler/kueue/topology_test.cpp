// Kueue's topology-aware scheduling. snapshots_test.cpp holds its choices to the real ones.

#include <set>

#include "tests/support/errors.hpp"
#include "tests/support/gangs.hpp"
#include "tests/support/recorded_test.hpp"

namespace muster::test {
namespace {

using testing::UnorderedElementsAre;

const std::string kRackAndHost = "{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}";
const std::string kInOneRack = "kueue.x-k8s.io/podset-required-topology: rack";
const std::string kQueued = "labels: {kueue.x-k8s.io/queue-name: q}";

std::string topology_objects(const std::string& levels = kRackAndHost,
                             const std::string& of_queue = "") {
  return kueue_object("Topology", "t", "levels: [" + levels + "]") +
         kueue_object("ResourceFlavor", "f", "topologyName: t") +
         cluster_queue("q", "1000", of_queue);
}

// Nodes n-1, n-2, ... of four CPUs, in two racks of `per_rack`.
std::string two_racks(const std::string& scheduler, int per_rack, const Texts& workloads,
                      const std::string& more = "") {
  std::string text = under(scheduler, 2 * per_rack, 4, workloads);
  const std::string pool = "name: n,";
  text.insert(text.find(pool) + pool.size(),
              fmt::format(" topology: [{{label: rack, nodes: {}}}],", per_rack));
  return more + "\n" + text;
}

// Its pods take a node each. It goes on while `least` of them run.
std::string whole_nodes(const std::string& name, int pods, const std::string& annotations,
                        const std::string& more = "", int least = 0) {
  return fmt::format(
      "name: {}, {}, gang: {{minMember: {}, roles: [{{name: w, replicas: {}, requests: {{cpu: 4}}, "
      "annotations: {{{}}}}}]}}{}{}",
      name, kQueued, least > 0 ? least : pods, pods, annotations, more.empty() ? "" : ", ", more);
}

// "TIME NODE" for each pod of the job that was bound.
Texts bindings_of(const Play& run, const std::string& job) {
  Texts found;
  for (const std::string& each : run.events("podBound", {"job", "role", "time", "node"})) {
    if (each.starts_with(job + " w ")) found.push_back(each.substr(job.size() + 3));
  }
  return found;
}

class TopologyUnder : public testing::TestWithParam<const char*> {};

// Each rack keeps one node free. The pair could start on those two, and may not.
TEST_P(TopologyUnder, AGangWaitsForARackAndStaysInIt) {
  const Play run(two_racks(GetParam(), 4,
                           {whole_nodes("a", 3, kInOneRack, "runtime: 500s"),
                            whole_nodes("b", 3, kInOneRack, "start: 20s"),
                            whole_nodes("pair", 2, kInOneRack, "start: 40s")}) +
                 topology_objects());
  std::map<std::string, std::set<std::string>> nodes;
  for (const std::string name : {"a", "b", "pair"}) {
    for (const std::string& each : bindings_of(run, name + "-1"))
      nodes[name].insert(each.substr(each.find(' ') + 1));
  }
  EXPECT_THAT(nodes["a"], ElementsAre("n-1", "n-2", "n-3"));
  EXPECT_THAT(nodes["b"], ElementsAre("n-5", "n-6", "n-7"));
  EXPECT_THAT(nodes["pair"], ElementsAre("n-5", "n-6"));
  EXPECT_NEAR(run.of("pair", "wait.max"), 120 + 2 - 40, 12);
  EXPECT_THAT(run.main_reason("pair"), HasSubstr("no one domain"));
}

// The search comes a second after the loss, and keeps to the first rack.
TEST_P(TopologyUnder, ALostNodeIsReplacedWithinItsRack) {
  const Play run(two_racks(GetParam(), 4, {whole_nodes("a", 3, kInOneRack, "", 2)},
                           "events: [{at: 50s, lose: {node: n-2}}]") +
                 topology_objects());
  const Texts bound = bindings_of(run, "a-1");
  ASSERT_EQ(bound.size(), 4);
  EXPECT_THAT(bound.back(), testing::EndsWith(" n-4"));
  EXPECT_NEAR(std::stod(bound.back()), 53, 2);
  EXPECT_THAT(run.events("jobRequeued", {"time"}), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Each, TopologyUnder,
                         testing::Values("kube", "volcano", "yunikorn", "coscheduling", "kube-gang",
                                         "fifo"));

// The job is inactive a second after its eviction, and then fits the other rack.
TEST(KueueTopology, EvictsAJobWhoseRackHasNoSpareNode) {
  const Play run(two_racks("kueue", 3, {whole_nodes("a", 3, kInOneRack, "", 2)},
                           "events: [{at: 50s, lose: {node: n-2}}]") +
                 topology_objects());
  EXPECT_THAT(run.events("jobRequeued", {"time"}), ElementsAre("51"));
  EXPECT_THAT(bindings_of(run, "a-1"),
              ElementsAre("0 n-1", "0 n-2", "0 n-3", "52 n-4", "52 n-5", "52 n-6"));
}

TEST(KueueTopology, EvictsAJobThatLosesTwoNodesAtOnce) {
  const Play run(two_racks("kueue", 6, {whole_nodes("a", 3, kInOneRack, "", 1)},
                           "events: [{at: 50s, lose: {node: n-1}}, {at: 50s, lose: {node: n-2}}]") +
                 topology_objects());
  EXPECT_THAT(run.events("jobRequeued", {"time"}), ElementsAre("50"));
}

TEST(KueueTopology, LeavesATaintedNodeOnlyOnceItsPodsAreGone) {
  const auto after = [](const std::string& event) {
    return bindings_of(Play(two_racks("kueue", 3, {whole_nodes("a", 2, kInOneRack, "", 1)},
                                      "events: [{at: 50s, " + event + "}]") +
                            topology_objects()),
                       "a-1");
  };
  EXPECT_THAT(after("taint: {node: n-1, key: bad, effect: NoSchedule}"),
              ElementsAre("0 n-1", "0 n-2"));
  EXPECT_THAT(after("drain: {node: n-1}"), ElementsAre("0 n-1", "0 n-2", "51 n-3"));
}

// Kueue batches the news of a node for a second, and its retries for another.
TEST(KueueTopology, RetriesAJobWhenANodeReturnsToItsRack) {
  const Play run(two_racks("kueue", 2, {whole_nodes("a", 2, kInOneRack, "start: 10s")},
                           "events: [{at: 1s, lose: {node: n-1}}, {at: 1s, lose: {node: n-3, for: "
                           "59s}}]") +
                 topology_objects());
  EXPECT_THAT(start_times(run), ElementsAre("182 a-1"));
}

// The other pods end at 95s. Kueue's timer notes that at 100s, and retries a second later.
TEST(KueueTopology, CountsPodsThatItDoesNotManage) {
  const Play run(two_racks("kube", 1,
                           {job("other", 2, 3, "runtime: 95s"),
                            whole_nodes("a", 1, kInOneRack, "start: 1s")}) +
                 topology_objects());
  EXPECT_THAT(run.events("groupAdmitted", {"time"}), ElementsAre("101"));
}

// A flavor without a topology would admit the third job at once, on quota.
TEST(KueueTopology, AQueueOfTopologyFlavorsAdmitsOnlyWhatTheNodesHold) {
  const Play run(two_racks("kueue", 1, {whole_nodes("a", 1, "", "count: 3")}) + topology_objects());
  EXPECT_THAT(run.events("groupAdmitted", {"time"}), ElementsAre("0", "0", "102"));
  EXPECT_THAT(run.main_reason("a"), HasSubstr("cpu"));
}

TEST(KueueTopology, SendsEachNewPodOfABatchJobToTheNodeThatIsFree) {
  const Play run(two_racks("kueue", 2,
                           {"name: a, " + kQueued +
                            ", batch: {completions: 6, parallelism: 2, name: w, "
                            "requests: {cpu: 4}, annotations: {" +
                            kInOneRack + "}}"}) +
                 topology_objects());
  EXPECT_THAT(bindings_of(run, "a-1"),
              UnorderedElementsAre("0 n-1", "0 n-2", "100 n-1", "100 n-2", "200 n-1", "200 n-2"));
}

TEST(KueueTopology, PreemptsForARackAlthoughQuotaIsFree) {
  const Play run(
      two_racks("kueue", 2,
                {whole_nodes("kept", 2, kInOneRack, "priorityClassName: mid"),
                 whole_nodes("victim", 1, kInOneRack, "priorityClassName: low"),
                 whole_nodes("vip", 2, kInOneRack, "priorityClassName: high, start: 50s")}) +
      topology_objects(kRackAndHost, "preemption: {withinClusterQueue: LowerPriority}"));
  EXPECT_THAT(run.events("jobRequeued", {"time", "job"}), ElementsAre("50 victim-1"));
  EXPECT_THAT(bindings_of(run, "vip-1"), ElementsAre("51 n-3", "51 n-4"));
}

// A rack's eight CPUs are counted together. So Kueue admits both jobs to the first, where the
// scheduler may use either node and no other.
TEST(KueueTopology, HoldsPodsToARackThatIsTheLowestLevel) {
  const Play run(two_racks("kueue", 2, {whole_nodes("a", 1, kInOneRack, "count: 2")}) +
                 topology_objects("{nodeLabel: rack}"));
  EXPECT_THAT(run.events("podBound", {"node"}), UnorderedElementsAre("n-1", "n-2"));
}

TEST(KueueTopology, NeverAdmitsARequestThatItCannotServe) {
  const std::string key = "kueue.x-k8s.io/podset-";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {key + "required-topology: block", "has a topology with block"},
      {kInOneRack + ", " + key + "preferred-topology: rack", "only one of"},
      {key + "slice-size: '2'", "must come together"},
      {key + "slice-required-topology: rack, " + key + "slice-size: '3'", "in slices of 3"},
      {key + "slice-required-topology-constraints: '[{'", "must be a JSON list"},
      {kInOneRack + ", " + key + "group-name: g", "refuses the pod set group"},
  };
  for (const auto& [annotations, words] : cases) {
    const Play run(two_racks("kueue", 2, {whole_nodes("a", 2, annotations)}) + topology_objects());
    EXPECT_THAT(run.events("groupAdmitted", {"time"}), IsEmpty()) << annotations;
    EXPECT_THAT(run.warnings(), Contains(HasSubstr(words)));
  }
}

class KueueTopologyDump : public RecordedTest {
 protected:
  static std::string nodes(const std::string& status_of_a1 = "") {
    std::string text;
    for (const std::string name : {"a1", "a2", "a3", "b1", "b2"}) {
      text += fmt::format(
          "\n---\n{{kind: Node, metadata: {{name: {0}, labels: {{rack: {1}, "
          "kubernetes.io/hostname: {0}}}}}, status: {{allocatable: {{cpu: 4}}, {2}}}}}",
          name, name.front(), name == "a1" ? status_of_a1 : "");
    }
    return text + topology_objects();
  }

  // In v1beta1's form. It is admitted if it has `hosts`.
  static std::string workload(const std::string& name, const Texts& hosts) {
    std::string domains;
    for (const std::string& host : hosts) domains += "{values: [" + host + "], count: 1}, ";
    const std::string status =
        ", status: {admission: {podSetAssignments: [{name: main, flavors: {cpu: f}, "
        "topologyAssignment: {levels: [kubernetes.io/hostname], domains: [" +
        domains + "]}}]}}";
    return object("kueue.x-k8s.io/v1beta1", "Workload", name,
                  "spec: {queueName: q, podSets: [{name: main, count: 2, topologyRequest: "
                  "{required: rack}, template: {spec: {containers: [{resources: {requests: {cpu: "
                  "4}}}]}}}]}" +
                      (hosts.empty() ? "" : status));
  }

  static std::string pod(const std::string& name, const std::string& spec) {
    return fmt::format(
        "\n---\n{{kind: Pod, metadata: {{name: {}, labels: {{kueue.x-k8s.io/podset: main}}, "
        "annotations: {{kueue.x-k8s.io/workload: held, {}}}}}, spec: {{containers: [{{resources: "
        "{{requests: {{cpu: 4}}}}}}], {}}}}}",
        name, kInOneRack, spec);
  }

  nlohmann::json answer(std::vector<std::string> arguments, const std::string& objects) {
    arguments.insert(arguments.end(), {folder.write("dump.yaml", objects), "-o", "json"});
    return call(arguments).json();
  }

  const std::string gated = "schedulingGates: [{name: kueue.x-k8s.io/topology}]";
};

TEST_F(KueueTopologyDump, UngatesAPodOntoTheNodeThatItsWorkloadKeeps) {
  const nlohmann::json placed =
      answer({"place"}, nodes() + workload("held", {"a1", "a3"}) + workload("new", {}) +
                            pod("p-0", gated) +
                            pod("p-1", "nodeName: a1, nodeSelector: {kubernetes.io/hostname: a1}"));
  EXPECT_EQ(placed["placements"]["default/p-0"], "a3");
  EXPECT_EQ(placed["podGroups"]["default/new"]["topologyAssignment"].dump(),
            R"({"main":{"b1":1,"b2":1}})");
}

TEST_F(KueueTopologyDump, MovesAPodThatSelectsAFailedNode) {
  const nlohmann::json placed =
      answer({"place"}, nodes("conditions: [{type: Ready, status: Unknown}]") +
                            workload("held", {"a1", "a3"}) +
                            pod("p-0", "nodeSelector: {kubernetes.io/hostname: a1}") +
                            pod("p-1", "nodeName: a3, nodeSelector: {kubernetes.io/hostname: a3}"));
  EXPECT_EQ(placed["placements"]["default/p-0"], "a2");
}

TEST_F(KueueTopologyDump, WithholdsTheVerdictsThatItCannotGive) {
  const std::string running = pod("p-1", "nodeName: b2");
  const auto outcome = [&](const std::string& objects) {
    return answer({"explain", "--job", "held"}, objects)["verdict"]["outcome"];
  };
  const std::string waiting = nodes() + workload("held", {});
  const auto with_gate = [&](const std::string& gate) {
    return waiting + kueue_configuration("featureGates: {" + gate + "}");
  };
  EXPECT_EQ(outcome(waiting), "fitsNow");
  EXPECT_EQ(outcome(with_gate("TASBalancedPlacement: false")), "fitsNow");
  EXPECT_EQ(outcome(with_gate("TASBalancedPlacement: true")), "unknown");
  // Kueue would evict it, for want of a node in its rack, and might then admit it again.
  EXPECT_EQ(outcome(nodes() + workload("held", {"gone", "b2"}) + running + pod("p-0", gated) +
                    "\n---\n{kind: Pod, metadata: {name: other}, spec: {nodeName: b1, containers: "
                    "[{resources: {requests: {cpu: 1}}}]}}"),
            "unknown");
  EXPECT_EQ(outcome(waiting + running + pod("p-0", gated)), "unknown");
}

}  // namespace
}  // namespace muster::test
