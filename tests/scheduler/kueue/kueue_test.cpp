#include "tests/support/errors.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

const std::string kInCohort = "cohortName: c";
const std::string kReclaims = "cohortName: c, preemption: {reclaimWithinCohort: Any}";

// One node that is never the limit.
std::string on_quota(const Texts& workloads) {
  return under("kueue", 1, 100, workloads) + kueue_object("ResourceFlavor", "f", "");
}

Texts requeued(const Play& run) { return run.events("jobRequeued", {"time", "job"}); }

// A job's quota is free 1s after it ends or is evicted, and the jobs that were passed over are
// retried 1s after that.
TEST(Kueue, WithNoObjectsHasOneQueueAsLargeAsTheCluster) {
  const Play run(under("kube", 4, 1, {job("a", 3, 1, "queue: x"), job("b", 3, 1, "queue: y")}),
                 {"schedulerOverride=kueue"});
  EXPECT_THAT(start_times(run), ElementsAre("0 a-1", "102 b-1"));
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "0", "0", "102", "102", "102"));
  EXPECT_THAT(run.main_reason("b"), HasSubstr("too little cpu quota"));
}

TEST(Kueue, AdmitsByPriorityAndThenByCreation) {
  const Play run(
      on_quota({job("a", 1, 4, "queue: q"), job("z", 1, 4, "queue: q, start: 1s"),
                job("b", 1, 4, "queue: q, start: 2s"),
                job("vip", 1, 4,
                    "queue: q, start: 3s, labels: {kueue.x-k8s.io/priority-class: urgent}")}) +
      cluster_queue("q", "4") +
      object("kueue.x-k8s.io/v1beta1", "WorkloadPriorityClass", "urgent", "value: 5"));
  EXPECT_THAT(start_times(run), ElementsAre("0 a-1", "102 vip-1", "204 z-1", "306 b-1"));
}

TEST(Kueue, LetsSmallJobsPassUnlessTheQueueIsStrict) {
  const std::string jobs =
      on_quota({job("a", 2, 1, "queue: q"), job("b", 4, 1, "queue: q, start: 1s"),
                job("c", 1, 1, "queue: q, start: 2s")});
  EXPECT_THAT(start_times(Play(jobs + cluster_queue("q", "4"))),
              ElementsAre("0 a-1", "2 c-1", "104 b-1"));
  EXPECT_THAT(start_times(Play(jobs + cluster_queue("q", "4", "queueingStrategy: StrictFIFO"))),
              ElementsAre("0 a-1", "101 b-1", "202 c-1"));
}

TEST(Kueue, LetsANewJobTakeQuotaBeforeThoseThatWaitAreRetried) {
  const auto second = [](const std::string& start) {
    return start_times(
               Play(on_quota({job("a", 4, 1, "queue: q"), job("old", 4, 1, "queue: q, start: 1s"),
                              job("new", 1, 1, "queue: q, start: " + start)}) +
                    cluster_queue("q", "4")))
        .at(1);
  };
  EXPECT_EQ(second("100500ms"), "102 old-1");
  EXPECT_EQ(second("101500ms"), "101.5 new-1");
}

TEST(Kueue, BorrowsWithinTheLimitsOfBothSides) {
  const auto admitted_at_once = [](const std::string& own, const std::string& other) {
    const Play run(on_quota({job("a", 1, 1, "queue: a, arrivals: {every: 1s, }, count: 30")}) +
                   cluster_queue("a", own, kInCohort) + cluster_queue("b", other, kInCohort));
    return std::ranges::count_if(run.events("groupAdmitted", {"time"}),
                                 [](const auto& time) { return std::stod(time) < 100; });
  };
  EXPECT_EQ(admitted_at_once("9", "12"), 9 + 12);
  EXPECT_EQ(admitted_at_once("9, borrowingLimit: 1", "12"), 9 + 1);
  EXPECT_EQ(admitted_at_once("9", "12, lendingLimit: 2"), 9 + 2);
}

TEST(Kueue, BorrowsThroughNestedCohortsAndTheirOwnQuota) {
  const std::string tree = cluster_queue("a", "1", "cohort: left") +
                           cluster_queue("b", "2", "cohort: right") +
                           kueue_object("Cohort", "left", "parentName: top") +
                           kueue_object("Cohort", "right", "parentName: top") +
                           kueue_object("Cohort", "top",
                                        "resourceGroups: [{coveredResources: [cpu], flavors: "
                                        "[{name: f, resources: [{name: cpu, nominalQuota: 4}]}]}]");
  const Play run(on_quota({job("fits", 7, 1, "queue: a"), job("never", 8, 1, "queue: a")}) + tree);
  EXPECT_THAT(start_times(run), ElementsAre("0 fits-1"));
  EXPECT_THAT(run.warnings(),
              Contains(HasSubstr("it needs cpu 8, and the ClusterQueue \"a\" can have at most 7")));
}

TEST(Kueue, ServesAJobWithinItsQuotaBeforeOneThatBorrows) {
  const Play run(on_quota({job("borrower", 4, 1, "queue: a, priorityClassName: high"),
                           job("owner", 4, 1, "queue: b")}) +
                 cluster_queue("a", "0", kInCohort) + cluster_queue("b", "4", kInCohort));
  EXPECT_THAT(start_times(run), ElementsAre("0 owner-1", "102 borrower-1"));
}

std::string two_flavors(const Texts& workloads, const std::string& more,
                        const std::string& second = "") {
  std::string text = under("kueue", 0, 1, workloads);
  text.replace(text.find("{name: n,"), 0,
               "{name: one, count: 1, allocatable: {cpu: 50}, labels: {kind: one}}, "
               "{name: two, count: 1, allocatable: {cpu: 50}, labels: {kind: two}, taints: [{key: "
               "t, effect: NoSchedule}]}, ");
  return text + kueue_object("ResourceFlavor", "f", "nodeLabels: {kind: one}") +
         kueue_object("ResourceFlavor", "g",
                      "nodeLabels: {kind: two}, " +
                          (second.empty() ? "tolerations: [{key: t, operator: Exists}]" : second)) +
         kueue_object("ClusterQueue", "q",
                      "namespaceSelector: {}, resourceGroups: [{coveredResources: [cpu], flavors: "
                      "[{name: f, resources: [{name: cpu, nominalQuota: 2}]}, "
                      "{name: g, resources: [{name: cpu, nominalQuota: 2}]}]}], " +
                          more) +
         kueue_object("LocalQueue", "q", "clusterQueue: q");
}

Texts landings(const Play& run) { return run.events("podBound", {"time", "job", "node"}); }

TEST(Kueue, TriesFlavorsInOrderAndGivesPodsTheirLabelsAndTolerations) {
  const Play run(two_flavors({job("a", 1, 2, "queue: q, arrivals: {at: [0s, 1s, 2s]}")}, ""));
  EXPECT_THAT(landings(run), ElementsAre("0 a-1 one-1", "1 a-2 two-1", "102 a-3 one-1"));
}

TEST(Kueue, PassesOverAFlavorThatThePodRulesOutOrDoesNotTolerate) {
  EXPECT_THAT(landings(Play(two_flavors(
                  {"name: a, queue: q, " + gang(1, "cpu: 2", "nodeSelector: {kind: two}")}, ""))),
              ElementsAre("0 a-1 two-1"));
  EXPECT_THAT(landings(Play(two_flavors({job("a", 1, 2, "queue: q, arrivals: {at: [0s, 1s]}")}, "",
                                        "nodeTaints: [{key: t, effect: NoSchedule}]"))),
              ElementsAre("0 a-1 one-1", "102 a-2 one-1"));
}

TEST(Kueue, BorrowsInTheFirstFlavorButDoesNotPreemptThereUnlessToldOtherwise) {
  const Texts jobs = {job("a", 1, 2, "queue: q"),
                      job("b", 1, 2, "queue: q, start: 1s, priorityClassName: high")};
  const auto node_of_b = [&](const std::string& rules) {
    return landings(Play(two_flavors(jobs, rules) + cluster_queue("lender", "2", kInCohort))).at(1);
  };
  EXPECT_EQ(node_of_b(kInCohort), "1 b-1 one-1");
  EXPECT_EQ(node_of_b(kInCohort + ", flavorFungibility: {whenCanBorrow: TryNextFlavor}"),
            "1 b-1 two-1");
  const std::string preempts = "preemption: {withinClusterQueue: LowerPriority}";
  EXPECT_EQ(node_of_b(preempts), "1 b-1 two-1");
  EXPECT_EQ(node_of_b(preempts + ", flavorFungibility: {whenCanPreempt: MayStopSearch}"),
            "2 b-1 one-1");
}

TEST(Kueue, GoesOnFromTheNextFlavorOnceALaterPodSetDoesNotFit) {
  // `any` first takes the flavor that `picky` needs.
  const Play run(two_flavors(
      {"name: a, queue: q, gang: {roles: [{name: any, replicas: 1, requests: {cpu: 2}}, "
       "{name: picky, replicas: 1, requests: {cpu: 2}, nodeSelector: {kind: one}}]}"},
      ""));
  EXPECT_THAT(landings(run), ElementsAre("0 a-1 two-1", "0 a-1 one-1"));
}

TEST(Kueue, PreemptsNothingByDefault) {
  const Play run(on_quota({job("a", 4, 1, "queue: q"),
                           job("b", 4, 1, "queue: q, start: 9s, priorityClassName: high")}) +
                 cluster_queue("q", "4"));
  EXPECT_THAT(start_times(run), ElementsAre("0 a-1", "102 b-1"));
}

TEST(Kueue, PreemptsTheLowestAndNewestWholeJobsAndSparesThoseItCan) {
  const std::string queue =
      cluster_queue("q", "7", "preemption: {withinClusterQueue: LowerPriority}");
  const auto victims = [&](int cpus) {
    return requeued(
        Play(on_quota({job("old", 2, 1, "queue: q"), job("new", 2, 1, "queue: q, start: 1s"),
                       job("mid", 3, 1, "queue: q, start: 2s, priorityClassName: mid"),
                       job("vip", cpus, 1, "queue: q, start: 9s, priorityClassName: high")}) +
             queue));
  };
  EXPECT_THAT(victims(1), ElementsAre("9 new-1"));
  EXPECT_THAT(victims(4), ElementsAre("9 new-1", "9 old-1"));
  EXPECT_THAT(victims(5), ElementsAre("9 new-1", "9 mid-1"));
}

TEST(Kueue, RequeuesAVictimFromItsCheckpointWithoutSpendingARetry) {
  const Play run(on_quota({job("a", 2, 2, "queue: q, checkpoint: {every: 30s}"),
                           job("b", 4, 1, "queue: q, start: 40s, priorityClassName: high")}) +
                 cluster_queue("q", "4", "preemption: {withinClusterQueue: LowerPriority}"));
  EXPECT_THAT(run.events("jobEnded", {"time", "job", "result"}),
              ElementsAre("141 b-1 succeeded", "213 a-1 succeeded"));
  EXPECT_EQ(run["pods.preempted"], 2);
  EXPECT_EQ(run["pods.preemptedInVain"], 0);
  EXPECT_EQ(run["workLost"], 10);
}

TEST(Kueue, PreemptsANewerEqualOnlyIfToldTo) {
  const std::string jobs =
      on_quota({job("a", 3, 1, "queue: q"), job("old", 4, 1, "queue: q, start: 1s"),
                job("new", 1, 1, "queue: q, start: 2s, runtime: 1h")});
  EXPECT_THAT(
      requeued(
          Play(jobs + cluster_queue("q", "4", "preemption: {withinClusterQueue: LowerPriority}"))),
      IsEmpty());
  EXPECT_THAT(
      requeued(Play(
          jobs +
          cluster_queue("q", "4", "preemption: {withinClusterQueue: LowerOrNewerEqualPriority}"))),
      ElementsAre("102 new-1"));
}

TEST(Kueue, ReclaimsItsQuotaFromBorrowersOnly) {
  const std::string jobs = on_quota({job("a", 1, 2, "queue: a, arrivals: {at: [0s, 1s]}"),
                                     job("other", 1, 2, "queue: other, start: 2s"),
                                     job("b", 1, 2, "queue: b, start: 9s")}) +
                           cluster_queue("a", "2", kInCohort) +
                           cluster_queue("other", "2", kInCohort);
  EXPECT_THAT(requeued(Play(jobs + cluster_queue("b", "2", kReclaims))), ElementsAre("9 a-2"));
  EXPECT_THAT(
      requeued(Play(
          jobs + cluster_queue("b", "2",
                               kInCohort + ", preemption: {reclaimWithinCohort: LowerPriority}"))),
      IsEmpty());
}

TEST(Kueue, PreemptsToBorrowOnlyUpToTheThreshold) {
  const auto victims = [](const std::string& borrow) {
    return requeued(Play(
        on_quota({job("a", 4, 1, "queue: a, priorityClassName: mid"),
                  job("b", 4, 1, "queue: b, start: 9s, priorityClassName: high")}) +
        cluster_queue("pool", "4", kInCohort) + cluster_queue("a", "0", kInCohort) +
        cluster_queue("b", "0",
                      kInCohort + ", preemption: {reclaimWithinCohort: Any, borrowWithinCohort: {" +
                          borrow + "}}")));
  };
  EXPECT_THAT(victims(""), IsEmpty());
  EXPECT_THAT(victims("policy: LowerPriority, maxPriorityThreshold: 100"), ElementsAre("9 a-1"));
  EXPECT_THAT(victims("policy: LowerPriority, maxPriorityThreshold: 99"), IsEmpty());
}

TEST(Kueue, SharesWhatIsLentByWeightUnderFairSharing) {
  const auto running_of_b = [](const std::string& weight, const std::string& configuration) {
    const Play run(
        on_quota({job("a", 1, 1, "queue: a, arrivals: {every: 1s}, count: 12, runtime: 1h"),
                  job("b", 1, 1,
                      "queue: b, arrivals: {every: 1s}, start: 20s, count: 12, runtime: 1h")}) +
            cluster_queue("pool", "12", kInCohort) + cluster_queue("a", "0", kReclaims) +
            cluster_queue("b", "0", kReclaims + ", fairSharing: {weight: " + weight + "}") +
            configuration,
        {"drain=1m"});
    return 12 - run.of("b", "jobs.neverStarted");
  };
  const std::string fair =
      kueue_configuration("fairSharing: {preemptionStrategies: [LessThanOrEqualToFinalShare]}");
  EXPECT_EQ(running_of_b("1", ""), 0);
  EXPECT_EQ(running_of_b("1", fair), 6);
  EXPECT_EQ(running_of_b("3", fair), 9);
  EXPECT_EQ(running_of_b("1", kueue_configuration("fairSharing: {enable: false}", "v1beta1")), 0);
}

TEST(Kueue, AdmitsTheLowestShareFirstUnderFairSharing) {
  const std::string jobs =
      on_quota({job("a", 1, 1, "queue: a, arrivals: {at: [0s, 2s]}, runtime: 1h"),
                job("gate", 1, 1, "queue: pool, start: 1s"),
                job("b", 1, 1, "queue: b, start: 3s")}) +
      cluster_queue("pool", "2", kInCohort) + cluster_queue("a", "0", kInCohort) +
      cluster_queue("b", "0", kInCohort);
  EXPECT_EQ(start_times(Play(jobs)).at(2), "103 a-2");
  EXPECT_EQ(start_times(Play(jobs + kueue_configuration("fairSharing: {}"))).at(2), "103 b-1");
}

// Two nodes of 3 have the quota for three pods of 2, and the room for two.
TEST(Kueue, RequeuesAJobWhosePodsAreNotReadyWithADoublingBackOff) {
  const Play run(under("kueue", 2, 3, {job("a", 3, 2)}));
  const Texts admissions = run.events("groupAdmitted", {"time"});
  EXPECT_THAT(std::span(admissions).first(4), ElementsAre("0", "1860", "3780", "5820"));
  EXPECT_EQ(run["jobs.evictedRepeatedly"], 1);
  EXPECT_EQ(run["jobs.unfinished"], 1);
  EXPECT_FALSE(run.outcome().cut_short);
}

// Each admission binds two of the three pods.
TEST(Kueue, CountsAReadinessTimeoutAsNoPreemption) {
  const Play run(under("kueue", 2, 3, {job("a", 3, 2)}));
  const auto timeouts = static_cast<double>(run.events("jobRequeued", {"cause"}).size());
  ASSERT_GT(timeouts, 0);
  EXPECT_EQ(run["readinessTimeouts"], timeouts);
  EXPECT_EQ(run["pods.notReady"], 2 * timeouts);
  EXPECT_EQ(run["pods.preempted"], 0);
  EXPECT_THAT(run.log(), testing::Not(testing::HasSubstr("preempt")));
}

TEST(Kueue, DeactivatesAJobAtItsBackoffLimit) {
  const Play run(
      under("kueue", 2, 3, {job("a", 3, 2, "retries: 5")}) +
      kueue_configuration("waitForPodsReady: {timeout: 10s, requeuingStrategy: {backoffLimitCount: "
                          "2, backoffBaseSeconds: 5, backoffMaxSeconds: 7}}"));
  EXPECT_THAT(run.events("jobEnded", {"time", "result"}),
              ElementsAre(std::to_string(10 + 5 + 10 + 7 + 10) + " failed"));
}

TEST(Kueue, RequeuesByEvictionOrByCreation) {
  const auto third_admission = [](const std::string& timestamp) {
    const Play run(
        under("kueue", 2, 3, {job("a", 3, 2), job("b", 2, 3, "arrivals: {at: [1s, 2s]}")}) +
        kueue_configuration(
            "waitForPodsReady: {timeout: 10s, requeuingStrategy: {timestamp: " + timestamp + "}}"));
    return run.events("groupAdmitted", {"time", "job"}).at(2);
  };
  EXPECT_EQ(third_admission("Eviction"), "114 b-2");
  EXPECT_EQ(third_admission("Creation"), "114 a-1");
}

TEST(Kueue, BlocksAdmissionUntilPodsAreReadyIfToldOrInItsFirstVersion) {
  const auto second_start = [](const std::string& configuration) {
    return start_times(Play(under("kueue", 1, 4, {job("a", 1, 1, "arrivals: {at: [0s, 0s]}")}) +
                                configuration,
                            {"timing={podStartup: 20s}"}))
        .at(1);
  };
  EXPECT_EQ(second_start(""), "20 a-2");
  EXPECT_EQ(second_start(kueue_configuration("waitForPodsReady: {blockAdmission: true}")),
            "40 a-2");
  EXPECT_EQ(second_start(kueue_configuration("waitForPodsReady: {enable: true}", "v1beta1")),
            "40 a-2");
}

// The executor needs the whole of the larger node.
TEST(Kueue, EvictsAJobThatDoesNotRecoverInTime) {
  const Play run(under("kueue", 1, 2, {spark_job("a", 1, "runtime: 1h")}) +
                     kueue_configuration("waitForPodsReady: {recoveryTimeout: 2m}"),
                 {"nodePools=[{name: small, count: 1, allocatable: {cpu: 1, memory: 9Gi}, labels: "
                  "{for: driver}}, {name: large, count: 1, allocatable: {cpu: 2, memory: 9Gi}}]",
                  "overlays=[{match: {role: driver}, nodeSelector: {for: driver}}]",
                  "events=[{at: 10s, lose: {pool: large, for: 10m}}]"});
  EXPECT_THAT(requeued(run), ElementsAre("130 a-1"));
  EXPECT_EQ(run["jobs.succeeded"], 1);
}

TEST(Kueue, GivesBackTheQuotaOfPodsForWhichNoWorkIsLeft) {
  const Play run(
      on_quota({"name: a, queue: q, batch: {completions: 5, parallelism: 4, requests: {cpu: 1}}",
                job("b", 3, 1, "queue: q, start: 1s")}) +
      cluster_queue("q", "4"));
  EXPECT_THAT(start_times(run), ElementsAre("0 a-1", "102 b-1"));
}

TEST(Kueue, KeepsTheFinishedPiecesOfAJobThatItSuspends) {
  const Play run(
      on_quota({"name: a, queue: q, batch: {completions: 4, parallelism: 2, requests: {cpu: 1}}",
                job("b", 2, 1, "queue: q, start: 150s, priorityClassName: high")}) +
      cluster_queue("q", "2", "preemption: {withinClusterQueue: LowerPriority}"));
  EXPECT_THAT(run.events("jobEnded", {"time", "job", "result"}),
              ElementsAre("251 b-1 succeeded", "353 a-1 succeeded"));
}

// One piece is left when it is preempted, and there is quota for one beside `long`.
TEST(Kueue, AsksOnlyForThePodsThatAreLeftWhenAJobComesBack) {
  const Play run(
      on_quota({"name: a, queue: q, batch: {completions: 5, parallelism: 4, requests: {cpu: 1}}",
                job("vip", 4, 1, "queue: q, start: 110s, priorityClassName: high"),
                job("long", 3, 1, "queue: q, start: 120s, runtime: 1h, priorityClassName: mid")}) +
      cluster_queue("q", "4", "preemption: {withinClusterQueue: LowerPriority}"));
  EXPECT_THAT(run.events("jobEnded", {"time", "job"}),
              ElementsAre("211 vip-1", "313 a-1", "3813 long-1"));
}

// `old` finds no room at first and is requeued at 11s, after `new` was created.
TEST(Kueue, CountsAReadmittedJobsAgeFromItsCreation) {
  const Play run(
      under("kueue", 1, 4,
            {job("unmanaged", 1, 2, "runtime: 30s"), job("first", 1, 2, "queue: q"),
             job("old", 1, 2, "queue: q, start: 1s"), job("new", 1, 4, "queue: q, start: 5s")}) +
      cluster_queue("q", "4", "preemption: {withinClusterQueue: LowerOrNewerEqualPriority}") +
      kueue_configuration("waitForPodsReady: {timeout: 10s}"));
  EXPECT_THAT(requeued(run), ElementsAre("11 old-1"));
  EXPECT_EQ(run.of("new", "wait.max"), 11 + 60 + 100 + 2 - 5);
}

TEST(Kueue, WarnsOfSettingsThatDoNothingHere) {
  const std::string queue =
      on_quota({job("a", 1, 1, "queue: q")}) + cluster_queue("q", "4", "fairSharing: {weight: 2}");
  EXPECT_THAT(Play(queue).warnings(), Contains(HasSubstr("the weight of \"q\" does nothing")));
  EXPECT_THAT(Play(queue + kueue_configuration("fairSharing: {}")).warnings(),
              testing::Not(Contains(HasSubstr("weight"))));
  EXPECT_THAT(
      Play(queue + kueue_configuration("managedJobsNamespaceSelector: {matchLabels: {a: b}}") +
           object("workload.codeflare.dev/v1beta2", "AppWrapper", "j", "spec: {}"))
          .warnings(),
      testing::IsSupersetOf({HasSubstr("managedJobsNamespaceSelector is not modelled"),
                             HasSubstr("AppWrapper objects are not modelled")}));
}

TEST(Kueue, SaysWhyAJobIsNeverAdmitted) {
  const auto warning = [](const std::string& workload, const std::string& queue) {
    const Play run(on_quota({workload}) + queue);
    EXPECT_EQ(run["jobs.neverStarted"], 1);
    return run.warnings().at(0);
  };
  const std::string plain = job("a", 1, 1, "queue: q");
  EXPECT_THAT(
      warning("name: a, queue: q, " + gang(1, "cpu: 1, memory: 1Gi"), cluster_queue("q", "4")),
      HasSubstr("requests memory, which the ClusterQueue \"q\" does not cover"));
  EXPECT_THAT(warning(plain, cluster_queue("other", "4")),
              HasSubstr("its LocalQueue \"default/q\" is not among the inputs"));
  EXPECT_THAT(warning(plain, cluster_queue("q", "4", "stopPolicy: Hold")), HasSubstr("stopPolicy"));
  EXPECT_THAT(warning(plain, kueue_object("ClusterQueue", "q", "")),
              HasSubstr("namespaceSelector"));
}

TEST(Kueue, ManagesASuspendedJobByItsLabelAndLeavesOthersAlone) {
  const auto manifest = [](const std::string& name, const std::string& labels) {
    return "name: " + name +
           ", arrivals: {at: [0s, 0s]}, manifest: {apiVersion: batch/v1, kind: Job, metadata: "
           "{name: j, labels: {" +
           labels + "}}, spec: {suspend: " + (labels.empty() ? "false" : "true") +
           ", template: {spec: {containers: [{resources: {requests: {cpu: 1}}}]}}}}";
  };
  const Play run(under("kube", 1, 9,
                       {manifest("queued", "kueue.x-k8s.io/queue-name: q"), manifest("free", "")}) +
                 kueue_object("ResourceFlavor", "f", "") + cluster_queue("q", "1"));
  EXPECT_EQ(run.of("queued", "wait.max"), 102);
  EXPECT_EQ(run.of("free", "wait.max"), 0);
  EXPECT_THAT(run.warnings(), testing::Not(Contains(HasSubstr("suspend"))));
}

TEST(Kueue, RefusesObjectsThatItsWebhooksWould) {
  const auto error = [](const std::string& objects) {
    return error_of([&] { return scenario_of(on_quota({}) + objects); });
  };
  EXPECT_THAT(error(cluster_queue("q", "4, borrowingLimit: 1")), HasSubstr("it has no cohort"));
  EXPECT_THAT(error(cluster_queue("q", "4", "queueingStrategy: StrictFifo")),
              HasSubstr("StrictFIFO"));
  EXPECT_THAT(
      error(cluster_queue("q", "4", "preemption: {borrowWithinCohort: {policy: LowerPriority}}")),
      HasSubstr("reclaimWithinCohort is Never"));
  EXPECT_THAT(error(kueue_object("Cohort", "a", "parentName: b") +
                    kueue_object("Cohort", "b", "parentName: a")),
              HasSubstr("form a cycle"));
}

}  // namespace
}  // namespace muster::test
