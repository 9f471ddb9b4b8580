#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/built.hpp"

namespace muster::test::services {
namespace {

using testing::HasSubstr;

const std::string kDayTime = "service: {daily: {'08:00': 6, '20:00': 2}}";

// Eight nodes of one GPU.
Play with(const std::string& settings, const std::string& objects = "") {
  return Play("nodePools: [{name: p, count: 8, allocatable: {nvidia.com/gpu: 1}}]\n" + settings +
              "\n" + objects + priority_classes());
}

std::string chat(const std::string& more) {
  return "{name: chat, " + more + ", gang: {roles: [{name: w, requests: {nvidia.com/gpu: 1}}]}}";
}

std::string training(int gpus, const std::string& more) {
  return fmt::format(
      "{{name: train, priorityClassName: low, {}, gang: {{roles: [{{name: w, replicas: {}, "
      "requests: {{nvidia.com/gpu: 1}}}}]}}}}",
      more, gpus);
}

std::string deployment(const std::string& kind, int replicas) {
  return object("apps/v1 " + kind,
                fmt::format("replicas: {}, template: {}", replicas, pod("nvidia.com/gpu: 1")),
                "name: chat");
}

double gpu_hours(const Play& run) { return run["resourceHours[\"nvidia.com/gpu\"].allocated"]; }

TEST(Services, HoldWhatTheirCurveSays) {
  const Play run = with("horizon: 2d\nworkloads: [" + chat(kDayTime) + "]");
  EXPECT_EQ(gpu_hours(run), 2 * (12 * 6 + 12 * 2));
  EXPECT_EQ(run["services.chat.replicaHours.wanted"], 2 * (12 * 6 + 12 * 2));
  EXPECT_EQ(run["services.chat.replicaHours.lacking"], 0);
  EXPECT_EQ(run["duration"], 48 * 3600);
}

TEST(Services, GoByTheStartDateAndCountOnlyAfterTheWarmUp) {
  const std::string workloads = "\nworkloads: [" + chat(kDayTime) + "]";
  EXPECT_EQ(gpu_hours(with("horizon: 3h\nstartDate: '2026-03-02T19:00:00Z'" + workloads)),
            6 + 2 * 2);
  EXPECT_EQ(with("horizon: 10h\nwarmup: 7h" + workloads)["services.chat.replicaHours.wanted"],
            2 + 2 * 6);
}

TEST(Services, LackTheReplicasThatDoNotFitOrStillStart) {
  const Play run = with("horizon: 1d\ntiming: {podStartup: 30m}\nworkloads: [" +
                        chat("service: {daily: {'00:00': 2, '12:00': 10, '18:00': 8}}") + "]");
  // Eight replicas start up, and two wait for six hours and are then the ones to go.
  EXPECT_EQ(run["services.chat.replicaHours.lacking"], 8 * 0.5 + 2 * 6);
  EXPECT_EQ(run["pods.bound"], 8);
}

TEST(Services, DisplaceTrainingByDayAndLeaveItTheNight) {
  const std::string job = training(6, "runtime: 10h, retries: 5, checkpoint: {every: 1h}");
  const Play run = with("horizon: 1d\nworkloads: [" + chat(kDayTime + ", priorityClassName: high") +
                        ", " + job + "]");
  // It has done eight hours by 08:00, and does the other two from 20:00.
  EXPECT_EQ(run.of("train", "turnaround.max"), 22 * 3600);
  EXPECT_EQ(run["services.chat.replicaHours.lacking"], 0);

  const Play meek = with("horizon: 1d\nworkloads: [" + chat(kDayTime + ", priorityClassName: low") +
                         ", " + job + "]");
  EXPECT_EQ(meek.of("train", "turnaround.max"), 10 * 3600);
  EXPECT_EQ(meek["services.chat.replicaHours.lacking"], 4 * 2);
}

TEST(Services, FollowTheirCurveAfterTheHorizonUntilNoJobCanProgress) {
  const auto run = [](int gpus) {
    return with("horizon: 10h\nworkloads: [" + chat(kDayTime + ", priorityClassName: high") + ", " +
                training(gpus, "start: 9h, runtime: 1h") + "]");
  };
  EXPECT_EQ(run(6).of("train", "wait.max"), 11 * 3600);
  const Play stuck = run(7);
  EXPECT_EQ(stuck.of("train", "jobs.neverStarted"), 1);
  EXPECT_FALSE(stuck.outcome().cut_short);
  EXPECT_LT(stuck["duration"], 3 * 24 * 3600);
}

// A spare is ready at each detection, so only the hours before it are lacking.
TEST(Services, LackAReplicaWhoseNodeHasFailedUnnoticed) {
  const Play run =
      with("horizon: 300d\nfailures: {mtbf: 20d, repair: 1s, detection: 6h}\nworkloads: [" +
           chat("service: {replicas: 1}") + "]");
  ASSERT_GT(run["pods.nodeFailed"], 5);
  EXPECT_NEAR(run["services.chat.replicaHours.lacking"], 6 * run["pods.nodeFailed"], 6);
}

TEST(Services, AreMadeOfObjectsByAnOverlay) {
  const std::string settings =
      "horizon: 1d\noverlays: [{match: {workload: chat}, " + kDayTime + "}]";
  for (const char* kind : {"Deployment", "StatefulSet"})
    EXPECT_EQ(gpu_hours(with(settings, deployment(kind, 4))), 12 * 6 + 12 * 2);
  const Play groups = with(
      settings,
      object("leaderworkerset.x-k8s.io/v1 LeaderWorkerSet",
             "leaderWorkerTemplate: {size: 2, workerTemplate: " + pod("nvidia.com/gpu: 1") + "}",
             "name: chat"));
  // By day, four of the six groups fit.
  EXPECT_EQ(gpu_hours(groups), 12 * 8 + 12 * 4);
  EXPECT_EQ(groups["services.chat.replicaHours.lacking"], 12 * 2);
}

TEST(Services, BeginWithThePodsOfADump) {
  std::string pods;
  for (const char* name : {"1", "2", "3"}) {
    pods += fmt::format(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: chat-5d8f7c9b6d-{0}, uid: u, "
        "ownerReferences: [{{kind: ReplicaSet, name: chat-5d8f7c9b6d}}]}}, status: {{phase: "
        "Running}}, "
        "spec: {{nodeName: p-{0}, containers: [{{resources: {{limits: {{nvidia.com/gpu: "
        "1}}}}}}]}}}}\n",
        name);
  }
  const Play run =
      with("horizon: 1d\ntiming: {podStartup: 1h}\noverlays: [{match: {workload: chat}, " +
               kDayTime + "}]",
           pods);
  // Two of the three stay. Four more come at 08:00.
  EXPECT_EQ(run["pods.bound"], 4);
  EXPECT_EQ(run["services.chat.replicaHours.lacking"], 4);
}

TEST(Services, WithoutACurveKeepTheirGpusFromALaterGang) {
  const Play run = with("horizon: 1d\nworkloads: [" + training(8, "start: 10m, runtime: 1h") + "]",
                        deployment("Deployment", 4) +
                            "---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, "
                            "metadata: {name: usual}, value: 10, globalDefault: true}\n");
  EXPECT_EQ(run.of("train", "jobs.neverStarted"), 1);
}

TEST(Services, RefuseWhatIsNoCurve) {
  const auto refusal = [](const std::string& keys) {
    return refusal_of("workloads: [" + chat(keys) + "]");
  };
  EXPECT_THAT(refusal("service: {daily: [1, 2]}"), HasSubstr("24 numbers"));
  EXPECT_THAT(refusal("service: {daily: {'24:00': 1}}"), HasSubstr("no time of day"));
  EXPECT_THAT(refusal("service: {daily: {'8:00': 1, '08:00': 2}}"), HasSubstr("already"));
  EXPECT_THAT(refusal("service: {replicas: 1}, runtime: 1h"), HasSubstr("never end"));
  EXPECT_THAT(refusal_of(one("service: {replicas: 1}, batch: {}")),
              HasSubstr("cannot be a service"));
}

}  // namespace
}  // namespace muster::test::services
