// What the cluster itself said, beside muster's verdict.

#include <gmock/gmock.h>

#include "tests/support/dumps.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

nlohmann::json entry_of(const DumpedPod& pod, const std::string& more = "",
                        const Texts& flags = {}) {
  return triage_of(dumped_node("n1", 8) + pod.yaml() + more, flags)["ns/" + pod.name];
}

std::string waiting_for(const std::string& reason, const std::string& phase = "Pending",
                        const std::string& list = "containerStatuses") {
  return "phase: " + phase + ", " + list + ": [{name: c, state: {waiting: {reason: " + reason +
         "}}}]";
}

TEST(Recorded, AContainerThatCannotStartIsNoMatterOfScheduling) {
  for (const std::string& status :
       {waiting_for("ImagePullBackOff"), waiting_for("CrashLoopBackOff", "Running"),
        waiting_for("ErrImagePull", "Pending", "initContainerStatuses")}) {
    const DumpedPod pod{.name = "p", .node = "n1", .status = status};
    EXPECT_EQ(gist_of(entry_of(pod)), "notScheduling startup 0/1") << status;
    const nlohmann::json verdict =
        answer_on(dumped_node("n1", 8) + pod.yaml(), {"explain", "--pod", "ns/p"})["verdict"];
    EXPECT_EQ(verdict["outcome"], "notScheduling");
    EXPECT_THAT(verdict["recorded"], testing::ContainsRegex("^kubelet: .*(BackOff|Pull)$"));
  }
  const auto creating_since = [](const std::string& time) {
    return gist_of(entry_of(
        {.name = "p",
         .node = "n1",
         .status = "startTime: '2026-03-01T" + time + "Z', " + waiting_for("ContainerCreating")}));
  };
  EXPECT_EQ(creating_since("11:59:30"), "placed startup 0/1");
  EXPECT_EQ(creating_since("11:00:00"), "notScheduling startup 0/1");
}

TEST(Recorded, APendingPodIsTheRootCauseOfItsJobsCrashes) {
  const std::string owner = owned_by("PyTorchJob", "train");
  nlohmann::json jobs = triage_of(
      dumped_node("n1", 8) + DumpedPod{"train-master-0", 9, "", owner}.yaml() +
      DumpedPod{"train-worker-0", 1, "n1", owner, "", waiting_for("CrashLoopBackOff", "Running")}
          .yaml());
  EXPECT_EQ(gist_of(jobs["ns/train"]), "never too-large 0/2");
}

TEST(Recorded, AGatedPodTakesNoRoomFromOthers) {
  const DumpedPod gated{.name = "held",
                        .cpus = 8,
                        .spec = "schedulingGates: [{name: a.b/approval}]",
                        .created = "11:00:00"};
  nlohmann::json jobs = triage_of(dumped_node("n1", 8) + gated.yaml() + DumpedPod{"p", 8}.yaml());
  EXPECT_EQ(gist_of(jobs["ns/held"]), "unknown gated 0/1");
  EXPECT_THAT(jobs["ns/held"]["message"], HasSubstr("a.b/approval"));
  EXPECT_EQ(jobs["ns/held"]["fix"], "remove the scheduling gate from its pods");
  EXPECT_EQ(gist_of(jobs["ns/p"]), "fitsNow - 0/1");
  EXPECT_FALSE(
      answer_on(dumped_node("n1", 8) + gated.yaml(), {"place"})["placements"].contains("ns/held"));
}

TEST(Recorded, ASchedulerIsMissingOnlyIfNothingShowsThatItRuns) {
  for (const std::string scheduler : {"yunikorn", "volcano", "own-scheduler"}) {
    const std::string spec = "schedulerName: " + scheduler;
    const DumpedPod old{.name = "p", .spec = spec, .created = "09:00:00"};
    nlohmann::json job = entry_of(old);
    EXPECT_EQ(gist_of(job), "never scheduler-missing 0/1") << scheduler;
    EXPECT_EQ(job["fix"], "set the schedulerName of its pods to default-scheduler");
    job = entry_of(old, DumpedPod{.name = "other", .node = "n1", .spec = spec}.yaml());
    EXPECT_EQ(gist_of(job), "unknown - 0/1") << scheduler;
  }
  EXPECT_EQ(gist_of(entry_of({.name = "p", .spec = "schedulerName: yunikorn"})), "fitsNow - 0/1");
}

TEST(Recorded, ARefusalThatMusterCannotReproduceWithholdsTheVerdict) {
  const DumpedPod pod{.name = "p",
                      .status = refused_with("0/1 nodes are available: 1 Insufficient cpu.")};
  const nlohmann::json job = entry_of(pod);
  EXPECT_EQ(gist_of(job), "unknown insufficient 0/1");
  EXPECT_EQ(job["recorded"], "default-scheduler: 0/1 nodes are available: 1 Insufficient cpu.");
  EXPECT_EQ(job["disagreement"],
            "muster finds that it fits now, but default-scheduler has refused it");
  // The record is about the cluster before the change.
  EXPECT_EQ(gist_of(entry_of(pod, "", {"--set", "objects.Node.n1.status.allocatable.cpu=16"})),
            "fitsNow - 0/1");
  const nlohmann::json agreed = entry_of(pod, DumpedPod{"busy", 8, "n1"}.yaml());
  EXPECT_EQ(gist_of(agreed), "whenJobsEnd insufficient 0/1");
  EXPECT_TRUE(agreed["disagreement"].is_null());
}

TEST(Recorded, AnUnboundClaimOutranksALackOfRoom) {
  const DumpedPod pod{
      .name = "p",
      .status = refused_with(
          "0/1 nodes are available: pod has unbound immediate PersistentVolumeClaims.")};
  EXPECT_EQ(gist_of(entry_of(pod, DumpedPod{"busy", 8, "n1"}.yaml())), "unknown volume 0/1");
}

TEST(Recorded, PodsThatNothingStopsAndNobodyCreatesAreNotSaidToFit) {
  const auto created_at = [](const std::string& time) {
    return triage_of(dumped_node("n1", 8) + "\n---\n{apiVersion: batch/v1, kind: Job, metadata: {" +
                     stored_as("j", time) +
                     "}, spec: {template: {spec: {containers: [{name: c}]}}}}")["ns/j"];
  };
  EXPECT_EQ(gist_of(created_at("11:59:59")), "fitsNow - 0/1");
  EXPECT_EQ(gist_of(created_at("11:00:00")), "unknown submission 0/1");
}

std::string stored_service(const std::string& kind, const std::string& status = "") {
  return "\n---\n{apiVersion: apps/v1, kind: " + kind + ", metadata: {" +
         stored_as("web", "11:59:59") +
         "}, spec: {replicas: 1, template: {spec: {containers: [{name: c}]}}}, status: {" + status +
         "}}";
}

TEST(Recorded, AServiceWhosePodsAreRefusedIsListedWithTheRefusal) {
  const auto refused = [](const std::string& message) {
    return triage_of(
        dumped_node("n1", 8) +
        stored_service(
            "Deployment",
            "conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: '" +
                message + "'}]"))["ns/web"];
  };
  EXPECT_EQ(gist_of(refused("serviceaccount \"a\" not found")), "notScheduling submission 0/1");
  EXPECT_EQ(gist_of(refused("exceeded quota: claims")), "notScheduling quota 0/1");
  EXPECT_EQ(gist_of(triage_of(dumped_node("n1", 8) + stored_service("Deployment") +
                              "\n---\n{kind: ResourceQuota, metadata: {name: q, namespace: ns}, "
                              "spec: {hard: {limits.memory: 1Gi}}}")["ns/web"]),
            "notScheduling submission 0/1");
}

TEST(Recorded, AStatefulSetWaitsForAPodThatDoesNotFinishTerminating) {
  const auto deleted_at = [](const std::string& time) {
    const DumpedPod pod{
        "web-0", 1, "n1",
        "deletionTimestamp: '2026-03-01T" + time + "Z', " + owned_by("StatefulSet", "web")};
    return gist_of(
        triage_of(dumped_node("n1", 8) + stored_service("StatefulSet") + pod.yaml())["ns/web"]);
  };
  EXPECT_EQ(deleted_at("11:00:00"), "notScheduling startup 0/1");
  EXPECT_EQ(deleted_at("12:00:20"), "not listed");
}

TEST(Recorded, ADumpAloneCanBeAskedAboutALaterTime) {
  EXPECT_EQ(gist_of(entry_of({"p", 9}, "", {"--at", "10m"})), "never too-large 0/1");
}

TEST(Recorded, AnAutoscalerThatIsNotAmongTheInputsHasTheLastWord) {
  const DumpedPod pod{"p", 4};
  const std::string full = DumpedPod{"busy", 8, "n1"}.yaml();
  const auto after = [&](const std::string& reason, const std::string& message) {
    return gist_of(entry_of(pod, full + event_on("p", "cluster-autoscaler", reason, message)));
  };
  EXPECT_EQ(after("TriggeredScaleUp", "pod triggered scale-up: [{a 1->2 (max: 4)}]"),
            "whenNodesCome nodes-coming 0/1");
  EXPECT_EQ(
      after("NotTriggerScaleUp", "pod did not trigger scale-up: 1 max node group size reached"),
      "whenJobsEnd autoscaler-limit 0/1");
  EXPECT_EQ(
      gist_of(entry_of(
          pod, full + "\n---\n{kind: ConfigMap, metadata: {name: cluster-autoscaler-status}}")),
      "unknown insufficient 0/1");
}

TEST(Recorded, ANodeThatIsOverdueOrRefusedIsNotPromised) {
  const std::string pool = on_demand_pool(of_types("m6i.4xlarge"));
  EXPECT_EQ(gist_of(entry_of({"p", 12}, pool)), "whenNodesCome nodes-coming 0/1");
  EXPECT_EQ(gist_of(entry_of({.name = "p", .cpus = 12, .created = "11:00:00"}, pool)),
            "unknown autoscaler-limit 0/1");
  EXPECT_THAT(entry_of({"p", 12}, pool + event_on("p", "karpenter", "FailedScheduling",
                                                  "no luck"))["disagreement"],
              HasSubstr("karpenter has refused"));
}

TEST(Recorded, WarningsNameTheirPodAndAppearOnlyForIt) {
  const std::string dump = dumped_node("n1", 8) + DumpedPod{"plain"}.yaml() +
                           DumpedPod{.name = "odd", .spec = "resourceClaims: [{name: gpu}]"}.yaml();
  const nlohmann::json odd = answer_on(dump, {"explain", "--pod", "ns/odd"});
  EXPECT_EQ(odd["verdict"]["outcome"], "unknown");
  EXPECT_THAT(odd["verdict"]["message"], HasSubstr("resourceClaims"));
  EXPECT_THAT(odd["warnings"].dump(), HasSubstr("pod ns/odd: "));
  const nlohmann::json plain = answer_on(dump, {"explain", "--pod", "ns/plain"});
  EXPECT_EQ(plain["verdict"]["outcome"], "fitsNow");
  EXPECT_EQ(plain["warnings"].dump(), "[]");
}

TEST(Recorded, ASnapshotThatLacksOtherPodsProvesNoFit) {
  const std::string gap =
      "\n---\n{apiVersion: snapshot.muster/v1, kind: SnapshotGaps, gaps: [{resource: pods, reason: "
      "Forbidden}]}";
  EXPECT_EQ(gist_of(entry_of({"p"}, gap)), "unknown - 0/1");
  EXPECT_EQ(gist_of(entry_of({"p", 9}, gap)), "never too-large 0/1");
}

}  // namespace
}  // namespace muster::test
