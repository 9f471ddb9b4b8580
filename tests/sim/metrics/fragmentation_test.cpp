#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

const std::string kStrandedGpus = "strandedHours[\"nvidia.com/gpu\"]";

std::string on_gpus(const std::string& name, int pods, int gpus, const std::string& more,
                    const std::string& role = "") {
  return fmt::format("\n- {{name: {}, {}, {}}}", name,
                     gang(pods, fmt::format("nvidia.com/gpu: {}", gpus), role), more);
}

// Two jobs leave 3 GPUs free on each of two nodes until 4h.
std::string half_empty(const std::string& waiting, const std::string& more_pools = "") {
  return "nodePools: [{name: a, count: 2, allocatable: {nvidia.com/gpu: 8}, labels: {pool: a}, "
         "pricePerHour: 30}" +
         more_pools + "]\nworkloads:" +
         on_gpus("five", 1, 5, "count: 2, runtime: 4h", "nodeSelector: {pool: a}") + waiting;
}

TEST(Fragmentation, StrandsWhatIsFreeOnlyWhileItWouldHoldAWaitingJob) {
  for (const std::string scheduler : {"kube", "volcano", "fifo", "kube-gang", "coscheduling"}) {
    SCOPED_TRACE(scheduler);
    const Play run(half_empty(on_gpus("eight", 1, 8, "start: 1m, runtime: 1h") +
                              on_gpus("six", 1, 6, "start: 1h, runtime: 1h")),
                   {"scheduler=" + scheduler});
    EXPECT_NEAR(run[kStrandedGpus], 6 * 3, 0.01);
    EXPECT_NEAR(run["strandedCost[\"nvidia.com/gpu\"]"], 18 * 30.0 / 8, 0.05);
    EXPECT_NEAR(run.of("six", "waited.scattered"), 3 * 3600, 2);
    EXPECT_NEAR(run.of("eight", "waited.full"), 4 * 3600 - 60, 2);
    EXPECT_EQ(run.of("eight", "waited.scattered") + run.of("six", "waited.full"), 0);
    EXPECT_EQ(run["strandedHours.cpu"], 0);
  }
}

TEST(Fragmentation, CountsRoomOnceHoweverManyJobsWaitForIt) {
  const Play run(half_empty(on_gpus("four", 1, 4, "start: 1h, runtime: 1h, count: 2") +
                            on_gpus("late", 1, 4, "start: 2h, runtime: 1h")));
  EXPECT_NEAR(run[kStrandedGpus], 18, 1e-9);
  EXPECT_NEAR(run["waited.scattered"], (3 + 3 + 2) * 3600, 1e-9);
}

TEST(Fragmentation, LeavesOutNodesThatTheJobMayNotUse) {
  const std::string six = on_gpus("six", 1, 6, "start: 1h, runtime: 1h");
  for (const std::string pool :
       {"allocatable: {nvidia.com/gpu: 4}",
        "allocatable: {nvidia.com/gpu: 8}, taints: [{key: k, effect: NoSchedule}]"}) {
    EXPECT_NEAR(Play(half_empty(six, ", {name: b, count: 3, " + pool + "}"))[kStrandedGpus], 18,
                1e-9);
  }
  const Play too_large(half_empty(on_gpus("nine", 1, 9, "runtime: 1h")));
  EXPECT_EQ(too_large[kStrandedGpus], 0);
  EXPECT_EQ(too_large.of("nine", "waited.other"), too_large.of("nine", "wait.max"));
}

// Three pods of 2 need 6 GPUs, and each node has room for one.
TEST(Fragmentation, SetsAWholeGangAgainstTheFreeTotal) {
  const auto waited = [](int pods, const std::string& part) {
    return Play(half_empty(on_gpus("g", pods, 2, "start: 1h, runtime: 1h")), {"scheduler=fifo"})
        .of("g", "waited." + part);
  };
  EXPECT_EQ(waited(3, "scattered"), 3 * 3600);
  EXPECT_EQ(waited(4, "scattered"), 0);
  EXPECT_EQ(waited(4, "full"), 3 * 3600);
}

TEST(Fragmentation, BlamesNeitherAQuotaNorTheOrderOfAQueue) {
  const Play limited(
      half_empty(on_gpus("four", 1, 4, "start: 1h, runtime: 1h")) +
      object("v1", "ResourceQuota", "q", "spec: {hard: {requests.nvidia.com/gpu: 10}}"));
  EXPECT_EQ(limited[kStrandedGpus], 0);
  EXPECT_EQ(limited["waited.quota"], 3 * 3600);

  const Play behind(half_empty(on_gpus("eight", 1, 8, "start: 1m, runtime: 1h") +
                               on_gpus("one", 1, 1, "start: 1h, runtime: 1h")),
                    {"scheduler=fifo"});
  EXPECT_EQ(behind[kStrandedGpus], 0);
  EXPECT_EQ(behind.of("one", "waited.other"), 3 * 3600);
}

// The job waits half a second for Volcano's next cycle after the cluster has emptied.
TEST(Fragmentation, StrandsNothingWhileASchedulerCatchesUp) {
  const Play run(
      under("volcano", 2, 4, {job("a", 2, 4, "runtime: 100500ms"), job("b", 2, 4, "start: 5s")}));
  EXPECT_EQ(run["strandedHours.cpu"], 0);
  EXPECT_EQ(run["waited.full"], run.of("a", "turnaround.max") - 5);
  EXPECT_GE(run.of("b", "waited.other"), 0.5);
}

// A third node has booted at 2h02m. The early job takes 5 of its GPUs, and 9 are then free.
TEST(Fragmentation, FollowsNodesThatCome) {
  const Play run("scheduler: fifo\nevents: [{at: 2h, resize: {pool: a, count: 3}}]\n" +
                 half_empty(on_gpus("early", 1, 5, "start: 1m, runtime: 2h") +
                            on_gpus("eight", 1, 8, "start: 1h, runtime: 1h")));
  EXPECT_NEAR(run[kStrandedGpus], (6 * 121 + 9 * 118) / 60.0, 1e-9);
  EXPECT_EQ(run.of("eight", "waited.full"), 62 * 60);
  EXPECT_EQ(run.of("eight", "waited.scattered"), 118 * 60);
}

TEST(Fragmentation, LeavesJobsOfTheWarmupOutOfTheWaitsAlone) {
  const Play run("warmup: 2h\nhorizon: 5h\n" +
                 half_empty(on_gpus("six", 1, 6, "start: 1h, runtime: 1h")));
  EXPECT_NEAR(run[kStrandedGpus], 18, 1e-9);
  EXPECT_EQ(run["waited.scattered"], 0);
}

}  // namespace
}  // namespace muster::test
