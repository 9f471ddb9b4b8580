#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string document(const std::string& text) { return "\n---\n{" + text + "}"; }

std::string dumped_pod(const std::string& name, const std::string& metadata, int cpus,
                       const std::string& phase = "Running") {
  return document(
      "kind: Pod, metadata: {name: " + name + ", " + metadata + "}, status: {phase: " + phase +
      "}, spec: {nodeName: a, containers: [{resources: {requests: {cpu: " + std::to_string(cpus) +
      "}}}]}");
}

std::string owned_by(const std::string& kind, const std::string& name) {
  return "ownerReferences: [{kind: " + kind + ", name: " + name + ", controller: true}]";
}

// Of 8 CPUs, a Spark job has 5 and a DaemonSet 1.
std::string busy_dump() {
  return document("kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 8}}") +
         dumped_pod("pi-driver", "", 1) + dumped_pod("pi-exec-1", owned_by("Pod", "pi-driver"), 2) +
         dumped_pod("pi-exec-2", owned_by("Pod", "pi-driver"), 2) +
         dumped_pod("done", "", 8, "Succeeded") +
         dumped_pod("logs-x", owned_by("DaemonSet", "logs"), 1) +
         document(
             "kind: DaemonSet, metadata: {name: logs}, spec: {template: {spec: {containers: "
             "[{resources: {requests: {cpu: 1}}}]}}}");
}

std::string job_of_cpus(int cpus) {
  return "horizon: 1h\nworkloads: [{name: j, runtime: 10m, " +
         gang(1, "cpu: " + std::to_string(cpus)) + "}]";
}

TEST(Dump, PodsStayAndCountOnce) {
  EXPECT_EQ(Play(job_of_cpus(2) + busy_dump())["jobs.succeeded"], 1);
  const Play run(job_of_cpus(3) + busy_dump());
  EXPECT_EQ(run["jobs.submitted"], 1);
  EXPECT_EQ(run["pods.bound"], 0);
  EXPECT_EQ(run["duration"], 3600);
  EXPECT_EQ(run["resourceHours.cpu.allocated"], 6);
}

TEST(Dump, AnOverlayEndsAllThePodsOfAnOwnerTogether) {
  const Play run(job_of_cpus(7) + busy_dump(),
                 {"overlays=[{match: {workload: pi-driver}, runtime: 20m}]"});
  EXPECT_EQ(run.of("j", "wait.max"), 1200);
  EXPECT_EQ(run.of("pi-driver", "jobs.succeeded"), 1);
}

TEST(Dump, DaemonSetsTakeTheirRoomOnPoolNodes) {
  const auto succeeded = [](int cpus) {
    return Play("nodePools: [{name: p, count: 1, allocatable: {cpu: 4}}]\n" + job_of_cpus(cpus) +
                busy_dump())["jobs.succeeded"];
  };
  EXPECT_EQ(succeeded(3), 1);
  EXPECT_EQ(succeeded(4), 0);
}

TEST(Dump, DaemonSetsOutlastOverlaysAndLostNodes) {
  EXPECT_EQ(
      Play(job_of_cpus(8) + busy_dump(), {"overlays=[{runtime: 1m}]"}).of("j", "jobs.succeeded"),
      0);
  EXPECT_EQ(Play(job_of_cpus(8) + busy_dump(),
                 {"events=[{at: 1m, lose: {node: a, for: 1m}}]"})["jobs.succeeded"],
            0);
}

TEST(Dump, ABatchJobsPodsRunByThemselves) {
  const Play run("overlays: [{match: {workload: job}, runtime: 1h}]" +
                 document("kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 4}}") +
                 dumped_pod("job-x", owned_by("Job", "job"), 3) +
                 document("kind: Pod, metadata: {name: job-y, " + owned_by("Job", "job") +
                          "}, spec: {containers: [{resources: {requests: {cpu: 3}}}]}"));
  EXPECT_THAT(run.events("jobEnded", {"time", "job"}), ElementsAre("3600 job-x", "7200 job-y"));
}

TEST(Dump, ADrainedPodComesBackOnlyIfSomethingOwnsIt) {
  const Play run(
      "horizon: 1h\nnodePools: [{name: p, count: 1, allocatable: {cpu: 4}}]\nevents: [{at: 1m, "
      "drain: {node: a}}]" +
      document("kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 8}}") +
      dumped_pod("bare", "", 1) + dumped_pod("web-x", owned_by("ReplicaSet", "web"), 1) +
      dumped_pod("logs-x", owned_by("DaemonSet", "logs"), 1));
  EXPECT_THAT(run.events("podLost", {"pod"}), ElementsAre("bare", "web-x"));
  EXPECT_EQ(run.events("podBound", {"time", "job", "node"}).back(), "60 web p-1");
  EXPECT_EQ(run["pods.bound"], 1);
}

// Two pods of one CPU, one on each node, that run for an hour.
Play scripted(const std::string& events, const std::string& pod = "") {
  return Play(
      "horizon: 3h\nnodePools: [{name: p, count: 2, allocatable: {cpu: 1}, labels: {zone: a}, "
      "pricePerHour: 1, provisionDelay: 5m}]\n"
      "workloads: [{name: j, count: 2, runtime: 1h, retries: 1, " +
      gang(1, "cpu: 1", pod) + "}]\nevents: [" + events + "]");
}

TEST(Script, DrainEvictsAndCordonsUntilLifted) {
  const Play run = scripted("{at: 10m, drain: {node: p-1}}, {at: 30m, uncordon: {pool: p}}");
  EXPECT_EQ(run["pods.evicted"], 1);
  EXPECT_EQ(run["makespan"], 90 * 60);
}

TEST(Script, ATaintEvictsWhenTheTolerationEndsUnlessLiftedInTime) {
  const std::string taint = "{at: 10m, taint: {pool: p, key: k, effect: NoExecute}}";
  const std::string patient = "tolerations: [{key: k, effect: NoExecute, tolerationSeconds: 300}]";
  EXPECT_THAT(scripted(taint).events("podLost", {"time"}), ElementsAre("600", "600"));
  EXPECT_EQ(scripted(taint, patient).events("podLost", {"time"}).at(0), "900");
  EXPECT_EQ(scripted(taint + ", {at: 14m, untaint: {key: k}}", patient)["pods.evicted"], 0);
}

TEST(Script, ALostZoneIsNotBilledAndComesBackAfterItsOutage) {
  const Play run = scripted("{at: 10m, lose: {labels: {zone: a}, for: 30m}}");
  EXPECT_EQ(run["pods.interrupted"], 2);
  EXPECT_EQ(run["makespan"], 105 * 60);
  EXPECT_EQ(run["cost.total"], 5);
  EXPECT_EQ(scripted("{at: 10m, lose: {labels: {zone: a}}}")["jobs.unfinished"], 2);
}

TEST(Script, ResizeAddsAndRemovesNodes) {
  const Play run =
      scripted("{at: 30m, resize: {pool: p, count: 1}}, {at: 2h, resize: {pool: p, count: 3}}");
  EXPECT_EQ(run["cost.total"], 0.5 * 2 + 1.5 * 1 + 1 * 3);
  EXPECT_EQ(run["pods.evicted"], 1);
  EXPECT_EQ(run["nodes.interrupted"], 0);
  EXPECT_THAT(error_of([] { return scripted("{at: 0s, drain: {pool: q}}"); }),
              HasSubstr("s.yaml:4: this event matches no node"));
}

std::string on_gpu_node(const std::string& workload) {
  return "nodePools: [{name: p, count: 1, allocatable: {cpu: 4, memory: 8Gi, a.com/gpu: "
         "1}}]\nworkloads: [{name: j, runtime: 1m, " +
         workload + "}]";
}

TEST(AdmissionInARun, AQuotaHoldsPodsBackUntilOthersEnd) {
  const Play run(
      on_gpu_node("count: 3, " + gang(1, "cpu: 1")) +
      document("kind: ResourceQuota, metadata: {name: r}, spec: {hard: {requests.cpu: 2}}"));
  EXPECT_THAT(run.events("podBound", {"time"}), ElementsAre("0", "0", "60"));
  EXPECT_EQ(run.main_reason("j"), "a ResourceQuota refuses its pods");
  EXPECT_THAT(
      error_of([] {
        return Play(
            on_gpu_node(gang(1, "cpu: 1")) +
            document(
                "kind: ResourceQuota, metadata: {name: r}, spec: {hard: {limits.memory: 1Gi}}"));
      }),
      HasSubstr("does not state limits.memory"));
}

TEST(AdmissionInARun, ALimitRangeFillsInAndBoundsRequests) {
  // With only a maximum, that is the default limit, and so the default request.
  const std::string range = document(
      "kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, max: {cpu: 3}}]}");
  EXPECT_EQ(Play(on_gpu_node("count: 2, " + gang(1, "")) + range)["makespan"], 120);
  EXPECT_THAT(
      error_of([&] {
        return Play(
            on_gpu_node(gang(1, "", "template: {containers: [{resources: {limits: {cpu: 4}}}]}")) +
            range);
      }),
      HasSubstr("a limit of at most 3"));
}

TEST(AdmissionInARun, ARuntimeClassAddsOverheadAndTolerations) {
  const Play run(on_gpu_node("count: 2, " + gang(1, "cpu: 2", "template: {runtimeClassName: r}")) +
                     document("kind: RuntimeClass, metadata: {name: r}, overhead: {podFixed: {cpu: "
                              "1}}, scheduling: {tolerations: [{key: k}]}"),
                 {"nodePools.p.taints=[{key: k, effect: NoSchedule}]"});
  EXPECT_EQ(run["makespan"], 120);
}

TEST(AdmissionInARun, ExtendedResourceTolerationIsAnOption) {
  const std::string scenario = on_gpu_node(gang(1, "a.com/gpu: 1"));
  const std::string taint =
      "nodePools.p.taints=[{key: a.com/gpu, value: present, effect: NoSchedule}]";
  EXPECT_EQ(Play(scenario, {taint})["jobs.succeeded"], 0);
  EXPECT_EQ(
      Play(scenario, {taint, "admission={extendedResourceToleration: true}"})["jobs.succeeded"], 1);
}

TEST(Versions, WarnOnlyOfOneThatIsNotModelled) {
  EXPECT_THAT(
      scenario_of("versions: {kubernetes: v1.34.3, volcano: 1.1, spark: 4.1}").notes.warnings(),
      ElementsAre("s.yaml:1: volcano 1.1 is not modelled; muster follows 1.16"));
}

}  // namespace
}  // namespace muster::test
