#include "base/path.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

// Quota, used, borrowed and lent, in core-hours.
std::vector<double> core_hours(const Play& run, const std::string& queue) {
  std::vector<double> hours;
  for (const std::string level : {"quota", "used", "borrowed", "lent"})
    hours.push_back(run[format_path({"fairness", queue, level + "Hours", "cpu"})]);
  return hours;
}

auto are_about(const std::vector<double>& hours) {
  return testing::Pointwise(testing::DoubleNear(0.02), hours);
}

std::string with_kueue(const Texts& workloads, const std::string& queues) {
  return under("kueue", 1, 100, workloads) + kueue_object("ResourceFlavor", "f", "") + queues;
}

// `a` takes the whole cohort for two hours, and b's job waits from 1h and runs until 3h.
TEST(Fairness, ShowsWhoBorrowedAndWhoWaitedForItsOwnQuota) {
  const Texts jobs = {job("a", 8, 1, "queue: a, runtime: 2h"),
                      job("b", 3, 1, "queue: b, start: 1h, runtime: 1h")};
  const std::string a = cluster_queue("a", "4", "cohortName: c");
  const Play run(with_kueue(jobs, a + cluster_queue("b", "4", "cohortName: c")));
  EXPECT_THAT(core_hours(run, "a"), are_about({12, 16, 8, 0}));
  EXPECT_THAT(core_hours(run, "b"), are_about({12, 3, 0, 8}));
  EXPECT_EQ(run["fairness.b.waitedUnderQuota"], 3602);
  EXPECT_EQ(run["fairness.a.waitedUnderQuota"], 0);
  EXPECT_EQ(run["waited.quota"], 3602);

  const Play reclaiming(with_kueue(
      jobs, a + cluster_queue("b", "4", "cohortName: c, preemption: {reclaimWithinCohort: Any}")));
  EXPECT_EQ(reclaiming["fairness.b.waitedUnderQuota"], 1);
}

// Of 6 that `a` borrows, the cohort's own quota gives 2. b and c offer 6 and 2, and lend half each.
TEST(Fairness, TakesUnownedQuotaFirstAndThenFromEachLenderAlike) {
  const Play run(with_kueue(
      {job("a", 8, 1, "queue: a, runtime: 1h")},
      cluster_queue("a", "2", "cohortName: c") + cluster_queue("b", "6", "cohortName: c") +
          cluster_queue("c", "9, lendingLimit: 2", "cohortName: c") + cluster_queue("alone", "9") +
          kueue_object("Cohort", "c",
                       "resourceGroups: [{coveredResources: [cpu], flavors: [{name: f, resources: "
                       "[{name: cpu, nominalQuota: 2}]}]}]")));
  EXPECT_THAT(core_hours(run, "a"), are_about({2, 8, 6, 0}));
  EXPECT_THAT(core_hours(run, "b"), are_about({6, 0, 0, 3}));
  EXPECT_THAT(core_hours(run, "c"), are_about({9, 0, 0, 1}));
  EXPECT_THAT(core_hours(run, "alone"), are_about({9, 0, 0, 0}));
}

// The jobs can use only the flavor f, so the unused quota of g is of no use to the second.
TEST(Fairness, SetsAJobAgainstTheQuotaOfItsOwnFlavors) {
  const Play run(with_kueue(
      {job("a", 4, 1, "queue: q, runtime: 1h, count: 2")},
      kueue_object("ResourceFlavor", "g", "nodeTaints: [{key: k, effect: NoSchedule}]") +
          kueue_object("ClusterQueue", "q",
                       "namespaceSelector: {}, resourceGroups: [{coveredResources: [cpu], flavors: "
                       "[{name: g, resources: [{name: cpu, nominalQuota: 8}]}, "
                       "{name: f, resources: [{name: cpu, nominalQuota: 4}]}]}]")));
  EXPECT_THAT(core_hours(run, "q"), are_about({24, 8, 0, 0}));
  EXPECT_EQ(run["fairness.q.waitedUnderQuota"], 2);
}

const Texts kTwoTeams = {job("a", 8, 1, "queue: a, runtime: 2h"),
                         job("b", 3, 1, "queue: b, start: 1h, runtime: 1h")};

TEST(Fairness, GivesAVolcanoQueueItsShareByWeightOrWhatItDeserves) {
  const std::string cluster = under("volcano", 1, 8, kTwoTeams);
  for (const std::string& queues :
       {queue("a", "weight: 1") + queue("b", "weight: 3"),
        queue("a", "deserved: {cpu: 2}") + queue("b", "deserved: {cpu: 6}") +
            volcano_conf("enqueue, allocate", {{"gang", "predicates", "capacity"}})}) {
    const Play run(cluster + queues);
    EXPECT_THAT(core_hours(run, "a"), are_about({6, 16, 12, 0}));
    EXPECT_THAT(core_hours(run, "b"), are_about({18, 3, 0, 12}));
    EXPECT_NEAR(run["fairness.b.waitedUnderQuota"], 3600, 2);
  }
}

// The guarantees leave 2 of the 8 CPUs to no queue.
TEST(Fairness, GivesAYuniKornQueueWhatItIsGuaranteed) {
  const Play run(under("yunikorn", 1, 8, {job("a", 8, 1, "queue: root.p.a, runtime: 1h")}) +
                 queues_yaml("{name: p, queues: [{name: a, resources: {guaranteed: {vcore: 2}}}, "
                             "{name: b, resources: {guaranteed: {vcore: 1}}}]}, "
                             "{name: c, resources: {guaranteed: {vcore: 3}}}"));
  EXPECT_THAT(core_hours(run, "root.p.a"), are_about({2, 8, 6, 0}));
  EXPECT_THAT(core_hours(run, "root.p.b"), are_about({1, 0, 0, 1}));
  EXPECT_THAT(core_hours(run, "root.p"), are_about({3, 8, 5, 0}));
  EXPECT_THAT(core_hours(run, "root.c"), are_about({3, 0, 0, 3}));
}

}  // namespace
}  // namespace muster::test
