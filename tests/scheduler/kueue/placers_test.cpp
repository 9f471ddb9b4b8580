// Kueue in front of each scheduler that can place its jobs' pods.

#include "analysis/explain/explanation.hpp"
#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

const std::string kInResearch = "labels: {kueue.x-k8s.io/queue-name: research}";

std::string research_queue(const std::string& quota, const std::string& more = "") {
  return kueue_object("ResourceFlavor", "f", "") + cluster_queue("research", quota, more);
}

// Times are rounded down to 25s, because Volcano and YuniKorn take seconds to place a gang.
std::vector<std::string> rounded_starts(const Play& run) {
  std::vector<std::string> starts;
  for (const std::string& each : start_times(run))
    starts.push_back(std::to_string(std::stoi(each) / 25 * 25) + each.substr(each.find(' ')));
  return starts;
}

class KueueBefore : public testing::TestWithParam<const char*> {};

TEST_P(KueueBefore, AdmitsOneGangAtATimeOnAQuotaForOne) {
  const Play run(under(GetParam(), 4, 4, {job("a", 2, 4, kInResearch + ", count: 2")}) +
                 research_queue("8"));
  EXPECT_THAT(rounded_starts(run), ElementsAre("0 a-1", "100 a-2"));
  EXPECT_THAT(run.main_reason("a"), HasSubstr("too little cpu quota"));
  EXPECT_THAT(run.warnings(), testing::Not(Contains(HasSubstr("queue"))));
}

TEST_P(KueueBefore, BindsNoPodOfAnAdmittedGangThatTheNodesCannotHold) {
  const Play run(under(GetParam(), 1, 4, {job("a", 6, 1, kInResearch)}) + research_queue("40"),
                 {"horizon=1m", "drain=1m"});
  EXPECT_THAT(run.events("groupAdmitted", {"time"}), Contains("0"));
  EXPECT_THAT(run.events("podBound", {"role"}), testing::Each("placeholder"));
}

TEST_P(KueueBefore, PlacesPodsOnTheNodesOfTheirFlavor) {
  const Play run(under(GetParam(), 1, 4, {job("a", 2, 2, kInResearch)}) +
                 kueue_object("ResourceFlavor", "f", "nodeLabels: {pool: small}") +
                 cluster_queue("research", "4") +
                 "\n---\n{kind: Node, metadata: {name: flavored, labels: {pool: small}}, status: "
                 "{allocatable: {cpu: 4}}}");
  EXPECT_EQ(run["jobs.succeeded"], 1);
  EXPECT_THAT(run.events("podBound", {"node"}), testing::Each("flavored"));
}

// The victim has no checkpoint, so it starts again when the other's 100s are over.
TEST_P(KueueBefore, PreemptsAWholeGangAndAdmitsItAgain) {
  const Play run(under(GetParam(), 4, 4,
                       {job("a", 2, 4, kInResearch + ", priorityClassName: low"),
                        job("b", 2, 4, kInResearch + ", priorityClassName: high, start: 50s")}) +
                 research_queue("8", "preemption: {withinClusterQueue: LowerPriority}"));
  EXPECT_THAT(rounded_starts(run), ElementsAre("0 a-1", "50 b-1", "150 a-1"));
  EXPECT_EQ(run["jobs.succeeded"], 2);
}

// A timeout of 60s, a back-off of 60s, and a second timeout, after which the Workload is
// deactivated.
TEST_P(KueueBefore, RequeuesAGangThatIsNeverPlaced) {
  const Play run(under(GetParam(), 1, 4, {job("a", 6, 1, kInResearch)}) + research_queue("40") +
                 kueue_configuration(
                     "waitForPodsReady: {timeout: 1m, requeuingStrategy: {backoffLimitCount: 1}}"));
  EXPECT_THAT(run.events("jobRequeued", {"time"}), ElementsAre("60"));
  EXPECT_EQ(run["jobs.failed"], 1);
  EXPECT_EQ(run["duration"], 180);
}

INSTANTIATE_TEST_SUITE_P(Each, KueueBefore,
                         testing::Values("volcano", "yunikorn", "coscheduling", "kube-gang",
                                         "fifo"));

TEST(KueueBeforeVolcano, TakesTheLabelForTheLocalQueueAndTheQueueForVolcanos) {
  const std::string scenario =
      under("volcano", 4, 4, {job("a", 2, 4, kInResearch + ", queue: small")}) +
      queue("small", "capability: {cpu: 4}");
  const auto objections = [](const std::string& body) {
    const Explanation answer = explain(scenario_of(body), {.job = "a"});
    return std::ranges::find(answer.gates, "queueAdmission", &Gate::name)->details;
  };
  EXPECT_THAT(objections(scenario + research_queue("8")),
              testing::AllOf(Contains(HasSubstr("above the queue's capability of 4")),
                             testing::Not(Contains(HasSubstr("ClusterQueue")))));
  EXPECT_THAT(objections(scenario + research_queue("6")),
              testing::AllOf(Contains(HasSubstr("above the queue's capability of 4")),
                             Contains(HasSubstr("can have at most 6"))));
}

// Nine timeouts of 30m, with back-offs of at most an hour between them, take less than a day.
TEST(KueueBeforeVolcano, EndsTheRunOfAJobThatVolcanoNeverAdmits) {
  const Play run(under("volcano", 4, 4, {job("a", 2, 4, kInResearch + ", queue: small")}) +
                 queue("small", "capability: {cpu: 4}") + research_queue("8"));
  EXPECT_FALSE(run.outcome().cut_short);
  EXPECT_LT(run["duration"], 24 * 3600);
}

TEST(KueueBeforeVolcano, KeepsTheJobInItsLocalQueueUnderAnyOverride) {
  const std::string body =
      under("volcano", 4, 4, {job("a", 2, 4, kInResearch + ", queue: batch")}) +
      queue("batch", "") + research_queue("8");
  for (const std::string scheduler : {"volcano", "kueue", "kube"}) {
    const Play run(body, {"schedulerOverride=" + scheduler,
                          "overlays=[{match: {queue: research}, runtime: 1h}]"});
    EXPECT_NEAR(run["turnaround.max"], 3600, 2) << scheduler;
  }
}

// The Workload's pod set does not name the PodGroup, which the operator adds only to the pods.
TEST(KueueBeforeAGangScheduler, MakesOneJobOfAWorkloadAndAPodGroupWithOneOwnerAndNoPods) {
  for (const char* api : {"scheduling.volcano.sh/v1beta1", "scheduling.x-k8s.io/v1alpha1"}) {
    const std::string owned = "ownerReferences: [{kind: PyTorchJob, name: w}]";
    const std::string objects =
        fmt::format(
            "\n---\n{{apiVersion: {}, kind: PodGroup, metadata: {{name: w, {}}}, spec: "
            "{{minMember: 3}}}}",
            api, owned) +
        "\n---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, metadata: {name: job-w, " +
        owned +
        "}, spec: {queueName: research, podSets: [{count: 3, template: {spec: {containers: [{name: "
        "c, resources: {requests: {cpu: 2}}}]}}}]}}" +
        research_queue("8");
    const auto bound_on = [&](int cpus) {
      return Play(fmt::format(
                      "horizon: 1m\nnodePools: [{{name: n, count: 1, allocatable: {{cpu: {}}}}}]",
                      cpus) +
                  objects)
          .events("podBound", {"job"});
    };
    EXPECT_THAT(bound_on(6), ElementsAre("w", "w", "w")) << api;
    EXPECT_THAT(bound_on(4), IsEmpty()) << api;
  }
}

TEST(KueueBeforeVolcano, ShowsNoBoundPodsInThePlacementOfAGangThatItEvicts) {
  const auto pod = [](const std::string& name, const std::string& more) {
    return fmt::format(
               "\n---\n{{kind: Pod, metadata: {{name: {0}, annotations: "
               "{{scheduling.k8s.io/group-name: {0}}}, {1}}}, spec: {{schedulerName: volcano, "
               "containers: [{{name: c, resources: {{requests: {{cpu: 4}}}}}}], {2}}}}}",
               name, kInResearch, more) +
           object("scheduling.volcano.sh/v1beta1", "PodGroup", name, "spec: {minMember: 1}");
  };
  const std::string urgent = pod("urgent", "priorityClassName: high");
  TempFolder folder;
  const std::string file = folder.write(
      "s.yaml",
      "apiVersion: muster/v1\nkind: Scenario\nnodePools: [{name: n, count: 1, allocatable: {cpu: "
      "4}}]" +
          pod("old", "priorityClassName: low, nodeName: n-1") + urgent + priority_classes() +
          research_queue("4", "preemption: {withinClusterQueue: LowerPriority}"));
  const nlohmann::json groups = call({"place", file, "-o", "json"}).json()["podGroups"];
  EXPECT_EQ(groups["default/old"]["evicted"], 1) << groups;
  EXPECT_EQ(groups["default/old"]["bound"], 0);
  EXPECT_EQ(groups["default/urgent"]["bound"], 1);
}

// Two pods of 4 CPUs in the PodGroup `pair`, which Kueue knows as the Workload `job-pair`.
std::string dumped_pair(bool is_admitted) {
  std::string text =
      "\n---\n{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: pair}, "
      "spec: {minMember: 2}}";
  const std::string spec = "containers: [{name: c, resources: {requests: {cpu: 4}}}]";
  text +=
      "\n---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: Workload, metadata: {name: job-pair, "
      "ownerReferences: [{kind: TFJob, name: train}]}, spec: {queueName: research, podSets: "
      "[{count: 2, template: {spec: {" +
      spec + "}}}]}" + (is_admitted ? ", status: {admission: {clusterQueue: research}}}" : "}");
  for (const char* name : {"p0", "p1"})
    text += fmt::format(
        "\n---\n{{kind: Pod, metadata: {{name: {}, labels: {{scheduling.x-k8s.io/pod-group: "
        "pair}}, ownerReferences: [{{kind: TFJob, name: train}}]}}, spec: {{{}}}}}",
        name, spec);
  return text;
}

TEST(KueueBeforeCoscheduling, MakesOneJobOfAWorkloadAndAPodGroupInADump) {
  const auto placed = [](int nodes, const std::string& quota, bool is_admitted) {
    TempFolder folder;
    const std::string file =
        folder.write("s.yaml", fmt::format("apiVersion: muster/v1\nkind: Scenario\nnodePools: "
                                           "[{{name: n, count: {}, allocatable: {{cpu: 4}}}}]",
                                           nodes) +
                                   dumped_pair(is_admitted) + research_queue(quota));
    const nlohmann::json answer = call({"place", file, "-o", "json"}).json();
    EXPECT_EQ(answer["placements"].size() + answer["pending"].size(), 2)
        << "the Workload's pod sets must not add pods";
    return answer["placements"].size();
  };
  EXPECT_EQ(placed(4, "8", false), 2);
  EXPECT_EQ(placed(4, "7", false), 0);
  EXPECT_EQ(placed(4, "7", true), 2);
  EXPECT_EQ(placed(1, "8", true), 0);
}

TEST(QueueLabels, NameTheQueueToOverlaysObjectivesAndResults) {
  for (const auto& [scheduler, label] : {std::pair("kube", "kueue.x-k8s.io/queue-name"),
                                         {"volcano", "kueue.x-k8s.io/queue-name"},
                                         {"yunikorn", "yunikorn.apache.org/queue"},
                                         {"yunikorn", "queue"}}) {
    SCOPED_TRACE(fmt::format("{} {}", scheduler, label));
    TempFolder folder;
    const std::string file = folder.write(
        "s.yaml",
        "apiVersion: muster/v1\nkind: Scenario\noverlays: [{match: {queue: research}, runtime: "
        "1h}]\nobjectives: [{metric: turnaround.max, atMost: 2h, queue: research}]\n" +
            under(scheduler, 2, 4,
                  {job("a", 1, 1, fmt::format("labels: {{{}: research}}", label)),
                   job("other", 1, 1, "runtime: 3h")}) +
            research_queue("8"));
    const Reply reply = call({"run", file, "-o", "json", "--out", folder.path() + "/out"});
    ASSERT_EQ(reply.status, 0) << reply.err;
    EXPECT_NEAR(reply.json()["objectives"][0]["value"].get<double>(), 3600, 3);
    EXPECT_THAT(folder.read("out/jobs.csv"), HasSubstr(",a,default,research,"));
  }
}

}  // namespace
}  // namespace muster::test
