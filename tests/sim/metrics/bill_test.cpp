#include "tests/support/cloud.hpp"

namespace muster::test {
namespace {

// Each costs 1 a minute.
std::string priced(const std::string& keys) {
  return "nodePools: [{name: p, allocatable: {cpu: 4, memory: 8Gi}, pricePerHour: 60, " + keys +
         "}]\n";
}

void expect_parts(const Play& run, const std::vector<double>& parts) {
  const Texts names = {"useful", "lost", "held", "booting", "idle"};
  double sum = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    EXPECT_NEAR(run["cost." + names[i]], parts[i], 1e-9) << names[i];
    sum += parts[i];
  }
  EXPECT_NEAR(run["cost.total"], sum, 1e-9);
}

TEST(Bill, SplitsALostAttemptFromTheOneThatSucceeds) {
  // Half a node is held for 2 minutes and works for 28. Its successor boots for 10, and the second
  // attempt starts in 2 and takes 40.
  const Play run(priced("count: 1, provisionDelay: 10m") +
                 "horizon: 100m\ntiming: {podStartup: 2m}\nevents: [{at: 30m, lose: {for: "
                 "0s}}]\nworkloads:\n" +
                 job("j", "runtime: 40m, retries: 1", 1, "cpu: 2, memory: 1Gi"));
  expect_parts(run, {20, 14, 2, 10, 54});
  EXPECT_NEAR(run.of("j", "cost.total"), 36, 1e-9);
}

TEST(Bill, CountsAGangThatWaitsAsHeldAndAFailedJobAsLost) {
  const Play run(priced("count: 2") + "horizon: 1h\nworkloads:\n" +
                 job("doomed", "runtime: 1h, timeout: 20m", 1, "cpu: 4") +
                 job("gang", "runtime: 10m", 2, "cpu: 4"));
  expect_parts(run, {20, 20, 20, 0, 60});
}

TEST(Bill, NeverChargesPodsForMoreThanTheirNode) {
  const Play run(priced("count: 1") + "workloads:\n" +
                 job("cpu", "runtime: 30m", 1, "cpu: 3, memory: 1Gi") +
                 job("memory", "runtime: 1h", 1, "cpu: 1, memory: 6Gi"));
  EXPECT_NEAR(run.of("cpu", "cost.total"), 15, 1e-9);
  EXPECT_NEAR(run.of("memory", "cost.total"), 15 + 22.5, 1e-9);
}

TEST(Bill, FollowsEachProvidersRules) {
  EXPECT_EQ(billed_time(Provider::kAws, 59 * kMinute, true), 0);
  EXPECT_EQ(billed_time(Provider::kAws, 59 * kMinute, false), 59 * kMinute);
  EXPECT_EQ(billed_time(Provider::kAws, 61 * kMinute, true), 61 * kMinute);
  EXPECT_EQ(billed_time(Provider::kGcp, 50 * kSecond, true), 0);
  EXPECT_EQ(billed_time(Provider::kGcp, 50 * kSecond, false), kMinute);
  EXPECT_EQ(billed_time(Provider::kAzure, 50'100, true), 51 * kSecond);
}

TEST(Bill, SpreadsTheFreeFirstHourOverThePoolsParts) {
  // Of nodes that live for 40, 40 and 20 minutes, only the second is young when it is taken back.
  const Play run(priced("count: 1, provisionDelay: 0s, spot: {lifetime: 40m, notice: 0s}") +
                 "horizon: 100m\ncloud: {provider: aws}\nworkloads:\n" +
                 job("j", "runtime: 30m", 1, "cpu: 4"));
  expect_parts(run, {18, 0, 0, 0, 42});
}

TEST(Bill, PaysForCommittedNodesThatDoNotExist) {
  const std::string rest = "horizon: 1h\nautoscaler: cluster-autoscaler\nworkloads:\n" +
                           job("j", "runtime: 10m", 1, "cpu: 4");
  expect_parts(Play(priced("min: 0, max: 5, committed: 2") + rest), {10, 0, 0, 2, 108});
  EXPECT_NEAR(Play(priced("min: 0, max: 5, committed: true") + rest)["pools.p.cost"], 300, 1e-9);
}

}  // namespace
}  // namespace muster::test
