#include "document/yaml.hpp"
#include "import/snapshot/contents.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

const std::string kByUsage = "admissionScope: {admissionMode: UsageBasedAdmissionFairSharing}, ";
const std::string kHalvesIn100s = "usageHalfLifeTime: 100s, usageSamplingInterval: 100s";

std::string team(const std::string& name, const std::string& cpus = "0",
                 const std::string& weight = "1") {
  return object("kueue.x-k8s.io/v1beta2", "LocalQueue", name,
                fmt::format("spec: {{clusterQueue: q, fairSharing: {{weight: {}}}}}, status: "
                            "{{fairSharing: {{admissionFairSharingStatus: {{consumedResources: "
                            "{{cpu: {}}}}}}}}}",
                            weight, cpus));
}

// The teams share 4 CPUs.
std::string shared_by(const std::string& teams, const Texts& workloads,
                      const std::string& rules = kHalvesIn100s,
                      const std::string& spec = kByUsage) {
  return under("kueue", 1, 100, workloads) + kueue_object("ResourceFlavor", "f", "") +
         cluster_queue("q", "4", spec) + teams +
         kueue_configuration("admissionFairSharing: {" + rules + "}");
}

Texts admitted(const std::string& body) { return Play(body).events("groupAdmitted", {"job"}); }

const Texts kTwoEach = {job("a", 4, 1, "queue: a, count: 2"), job("b", 4, 1, "queue: b, count: 2")};

TEST(AdmissionFairSharing, LetsLocalQueuesTakeTurns) {
  const std::string teams = team("a") + team("b");
  const Texts jobs = {kTwoEach[0], job("b", 4, 1, "queue: b, count: 2, start: 1s")};
  EXPECT_THAT(admitted(shared_by(teams, jobs)), ElementsAre("a-1", "b-1", "a-2", "b-2"));
  for (const std::string& off :
       {shared_by(teams, jobs, kHalvesIn100s, ""), shared_by(teams, jobs, "usageHalfLifeTime: 0s"),
        shared_by(teams, jobs, kHalvesIn100s + ", resourceWeights: {cpu: 0}")})
    EXPECT_THAT(admitted(off), ElementsAre("a-1", "a-2", "b-1", "b-2"));
}

TEST(AdmissionFairSharing, BeginsWithTheHistoryInTheStatusOverTheWeight) {
  const auto first = [](const std::string& teams) {
    return admitted(shared_by(teams, kTwoEach)).front();
  };
  EXPECT_EQ(first(team("a", "3") + team("b", "2")), "b-1");
  EXPECT_EQ(first(team("a", "3", "2") + team("b", "2")), "a-1");
  EXPECT_EQ(first(team("a", "20n") + team("b", "10n")), "b-1");
  EXPECT_EQ(first(team("a", "0", "0") + team("b", "1k")), "b-1");
}

// Each admission of one CPU adds half a CPU at once, and b begins with 1.2.
TEST(AdmissionFairSharing, ChargesEachAdmissionAnEntryPenalty) {
  const Texts order =
      admitted(shared_by(team("a") + team("b", "1200m"),
                         {job("a", 1, 1, "queue: a, count: 4"), job("b", 1, 1, "queue: b")}));
  EXPECT_THAT(order, ElementsAre("a-1", "a-2", "a-3", "b-1", "a-4"));
}

// With 2 CPUs admitted, a's usage is 1, 1.5, 1.75 and 1.875 at each 100s, and b's is 12, 6, 3 and
// 1.5. So b's job passes a's head, which does not fit, at 300s.
TEST(AdmissionFairSharing, GivesAStrictQueueANewHeadAtASample) {
  const Play run(shared_by(team("a") + team("b", "12"),
                           {job("long", 2, 1, "queue: a, runtime: 1h"),
                            job("wide", 4, 1, "queue: a"), job("b", 1, 1, "queue: b")},
                           kHalvesIn100s, kByUsage + "queueingStrategy: StrictFIFO"));
  EXPECT_THAT(start_times(run), ElementsAre("0 long-1", "300 b-1", "3601 wide-1"));
}

// Without it the victim would be b's job, which was admitted last.
TEST(AdmissionFairSharing, PreemptsFromTheLocalQueueThatHasUsedMost) {
  const Play run(shared_by(team("a", "9") + team("b") + team("c"),
                           {job("a", 2, 1, "queue: a"), job("b", 2, 1, "queue: b, start: 1s"),
                            job("c", 2, 1, "queue: c, start: 2s, priorityClassName: high")},
                           kHalvesIn100s,
                           kByUsage + "preemption: {withinClusterQueue: LowerPriority}"));
  EXPECT_THAT(run.events("jobRequeued", {"job"}), ElementsAre("a-1"));
}

TEST(AdmissionFairSharing, NamesSettingsThatAreIdleOrWrong) {
  const std::string jobs = under("kueue", 1, 100, {job("a", 1, 1, "queue: q")});
  EXPECT_THAT(Play(jobs + cluster_queue("q", "4", kByUsage)).warnings(),
              Contains(HasSubstr("does nothing unless Kueue's Configuration has")));
  EXPECT_THAT(Play(jobs + cluster_queue("q", "4") + team("a", "0", "2")).warnings(),
              Contains(HasSubstr("the weight of the LocalQueue")));
  EXPECT_THAT(Play(shared_by(team("a") + team("b"), kTwoEach)).warnings(),
              ElementsAre(HasSubstr("no pricePerHour")));
  EXPECT_THAT(error_of([] { return admitted(shared_by("", kTwoEach, "usageHalfLife: 1h")); }),
              HasSubstr("usageHalfLifeTime"));
  EXPECT_THAT(error_of([] { return admitted(shared_by(team("a", "-1"), kTwoEach)); }),
              HasSubstr("cpu"));
}

TEST(AdmissionFairSharing, KeepsItsHistoryInASnapshot) {
  const Value kept =
      snapshot_of_object(parse_yaml(team("a", "20n", "2"), Origin::of("a.yaml")).back())
          .value_or(Value());
  EXPECT_EQ(kept["spec"]["fairSharing"]["weight"].text, "2");
  const Value& history = kept["status"]["fairSharing"]["admissionFairSharingStatus"];
  EXPECT_EQ(history["consumedResources"]["cpu"].text, "20n");
}

}  // namespace
}  // namespace muster::test
