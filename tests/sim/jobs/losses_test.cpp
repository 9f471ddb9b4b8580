#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/built.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

// Each role runs on the pool of its name, and `victim` loses its first node every 10 minutes.
Play strike(const std::string& victim, const Texts& roles, const std::string& job, int blows = 1,
            const std::string& more = "") {
  std::string pools = "nodePools: [";
  std::string overlays = "overlays: [{runtime: 1h, " + more + "}, ";
  for (const std::string& role : roles) {
    pools +=
        "{name: " + role +
        ", count: 2, provisionDelay: 0s, allocatable: {cpu: 1, memory: 2Gi}, labels: {r: " + role +
        "}}, ";
    overlays +=
        "{match: {role: " + role + "}, nodeSelector: {r: " + role + "}, requests: {cpu: 1}}, ";
  }
  std::string events = "events: [";
  for (int disruption = 1; disruption <= blows; ++disruption) {
    const std::string at = "{at: " + std::to_string(disruption * 10) + "m, ";
    events += at + "drain: {pool: " + victim + "}}, " + at + "uncordon: {}}, ";
  }
  return Play(pools + "]\n" + overlays + "]\n" + events + "]\n" + job);
}

// "RESULT at MINUTE in ATTEMPTS".
std::string fate(const Play& run) {
  return run.events("jobEnded", {"result"}).at(0) + " at " +
         std::to_string(std::lround(run["makespan"] / 60)) + " in " +
         std::to_string(std::lround(run["attempts"]));
}

std::string role_of(const std::string& type, int count, const std::string& restart = "") {
  return type + ": {replicas: " + std::to_string(count) + ", template: {}" +
         (restart.empty() ? "" : ", restartPolicy: " + restart) + "}, ";
}

TEST(LostPods, RestartAPyTorchJobOnlyIfItsPodsRestart) {
  const auto job = [](const std::string& restart, const std::string& more = "") {
    return object("kubeflow.org/v1 PyTorchJob", "pytorchReplicaSpecs: {" +
                                                    role_of("Master", 1, restart) +
                                                    role_of("Worker", 2, restart) + "}, " + more);
  };
  const Texts roles = {"master", "worker"};
  EXPECT_EQ(fate(strike("worker", roles, job(""), 3)), "succeeded at 90 in 1");
  EXPECT_EQ(fate(strike("master", roles, job(""), 3, "checkpoint: {every: 4m}")),
            "succeeded at 66 in 1");
  EXPECT_EQ(fate(strike("worker", roles, job("Never"))), "failed at 10 in 1");
  // Each loss restarts the two other containers, so the second brings the sum to 4.
  EXPECT_EQ(fate(strike("master", roles, job("", "runPolicy: {backoffLimit: 4}"), 3)),
            "failed at 20 in 1");
}

TEST(LostPods, EndAnMpiJobUnlessItsLauncherRestarts) {
  const std::string spec =
      "mpiReplicaSpecs: {" + role_of("Launcher", 1) + role_of("Worker", 2) + "}";
  const Texts roles = {"launcher", "worker"};
  EXPECT_EQ(fate(strike("worker", roles, object("kubeflow.org/v1 MPIJob", spec))),
            "failed at 10 in 1");
  EXPECT_EQ(fate(strike("worker", roles, object("kubeflow.org/v2beta1 MPIJob", spec), 5)),
            "succeeded at 110 in 1");
  EXPECT_EQ(fate(strike("worker", roles, object("kubeflow.org/v2beta1 MPIJob", spec), 6)),
            "failed at 60 in 1");
}

TEST(LostPods, CostATensorFlowJobNothingUnlessTheyHoldItsModel) {
  const std::string job =
      object("kubeflow.org/v1 TFJob", "tfReplicaSpecs: {" + role_of("PS", 1, "OnFailure") +
                                          role_of("Worker", 2, "OnFailure") +
                                          role_of("Evaluator", 1) + "}");
  const Texts roles = {"ps", "worker", "evaluator"};
  EXPECT_EQ(fate(strike("worker", roles, job)), "succeeded at 60 in 1");
  EXPECT_EQ(fate(strike("evaluator", roles, job)), "succeeded at 60 in 1");
  EXPECT_EQ(fate(strike("ps", roles, job)), "succeeded at 70 in 1");
  const std::string dynamic =
      object("kubeflow.org/v1 TFJob",
             "enableDynamicWorker: true, tfReplicaSpecs: {" + role_of("Worker", 2) + "}");
  EXPECT_EQ(fate(strike("worker", {"worker"}, dynamic)), "succeeded at 60 in 1");
}

TEST(LostPods, FollowAVolcanoJobsPolicies) {
  const auto job = [](const std::string& of_job, const std::string& of_task = "") {
    return object("batch.volcano.sh/v1alpha1 Job",
                  "policies: [" + of_job +
                      "], tasks: [{name: w, replicas: 2, template: {}, policies: [" + of_task +
                      "]}]");
  };
  const std::string restart = "{event: PodEvicted, action: RestartJob}";
  EXPECT_EQ(fate(strike("w", {"w"}, job(""))), "succeeded at 60 in 1");
  EXPECT_EQ(fate(strike("w", {"w"}, job(restart), 2)), "succeeded at 80 in 3");
  EXPECT_EQ(fate(strike("w", {"w"}, job(restart), 3)), "failed at 30 in 3");
  EXPECT_EQ(fate(strike("w", {"w"}, job(restart, "{event: '*', action: AbortJob}"))),
            "failed at 10 in 1");
  EXPECT_EQ(fate(strike("w", {"w"}, job("{event: PodFailed, action: RestartJob}"))),
            "succeeded at 60 in 1");
}

std::string ray(const std::string& more) {
  return object("ray.io/v1 RayJob",
                more +
                    "rayClusterSpec: {headGroupSpec: {template: {}}, workerGroupSpecs: "
                    "[{groupName: g, replicas: 2, template: {}}]}");
}

TEST(LostPods, EndRayAndDaskJobsOnlyWithTheirHeadOrRunner) {
  const Texts ray_roles = {"head", "worker", "submitter"};
  EXPECT_EQ(fate(strike("worker", ray_roles, ray(""))), "succeeded at 65 in 1");
  EXPECT_EQ(fate(strike("head", ray_roles, ray(""))), "failed at 10 in 1");
  EXPECT_EQ(fate(strike("head", ray_roles, ray("backoffLimit: 1, "))), "succeeded at 70 in 2");
  const std::string dask = object(
      "kubernetes.dask.org/v1 DaskJob",
      "job: {spec: {}}, cluster: {spec: {scheduler: {spec: {}}, worker: {replicas: 2, spec: {}}}}");
  const Texts dask_roles = {"runner", "scheduler", "worker"};
  EXPECT_EQ(fate(strike("runner", dask_roles, dask)), "failed at 10 in 1");
  EXPECT_EQ(fate(strike("scheduler", dask_roles, dask)), "succeeded at 70 in 1");
}

TEST(IdlePods, OutliveTheirJobAsLongAsItsManifestSays) {
  const auto released = [](const std::string& more) {
    return Play(
               "horizon: 1h\ntiming: {podStartup: 10s}\nnodePools: [{name: n, count: 1, "
               "allocatable: {cpu: 8, memory: 8Gi}}]\noverlays: [{runtime: 1m}]\n" +
               ray(more))
        .events("podReleased", {"time", "role"});
  };
  // The submitter is created once the cluster runs, so work begins at 20 s.
  EXPECT_THAT(released(""), ElementsAre("80 submitter", "3600 head", "3600 worker", "3600 worker"));
  EXPECT_THAT(released("shutdownAfterJobFinishes: true, ttlSecondsAfterFinished: 100, "),
              ElementsAre("80 submitter", "180 head", "180 worker", "180 worker"));
}

TEST(IdlePods, OfABareClusterAreAStandingLoad) {
  const Play run("horizon: 1h\nnodePools: [{name: n, count: 1, allocatable: {cpu: 3}}]\n" +
                 one("start: 1m, runtime: 1m, " + gang(1, "cpu: 1")) +
                 object("kubernetes.dask.org/v1 DaskCluster",
                        "scheduler: " + pod("cpu: 1") + ", worker: " + pod("cpu: 2"),
                        "name: standing"));
  EXPECT_EQ(run["jobs.submitted"], 1);
  EXPECT_EQ(run["jobs.unfinished"], 1);
  EXPECT_EQ(run["resourceHours.cpu.allocated"], 3);
}

TEST(LateLaunchers, NeverCompleteAGangThatCountsThem) {
  const std::string job =
      "nodePools: [{name: n, count: 1, allocatable: {cpu: 8}}]\noverlays: [{runtime: 1m, requests: "
      "{cpu: 1}}]\n" +
      object("kubeflow.org/v2beta1 MPIJob",
             "launcherCreationPolicy: WaitForWorkersReady, mpiReplicaSpecs: {" +
                 role_of("Launcher", 1) + role_of("Worker", 2) + "}");
  EXPECT_EQ(Play(job)["jobs.succeeded"], 1);
  EXPECT_EQ(Play(job, {"scheduler=volcano"})["pods.bound"], 0);
}

}  // namespace
}  // namespace muster::test
