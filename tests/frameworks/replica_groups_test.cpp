#include <gmock/gmock.h>

#include "document/yaml.hpp"
#include "import/objects/object.hpp"
#include "import/snapshot/contents.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "tests/analysis/check/gate.hpp"

namespace muster::test::replica_groups {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kExclusiveJobs =
    "name: a, annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: rack}";
const std::string kExclusiveGroups =
    "name: a, annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}";

// `more` and `job_fields` end in a comma.
std::string replicated(const std::string& name, int jobs, int pods, const std::string& more = "",
                       const std::string& job_fields = "", const std::string& pod_fields = "") {
  return fmt::format(
      "{{name: {0}, replicas: {1}, {3} template: {{spec: {{{4} parallelism: {2}, completions: {2}, "
      "template: {5}}}}}}},",
      name, jobs, pods, more, job_fields, pod("cpu: 1", pod_fields));
}

std::string jobset(const std::string& jobs, const std::string& more = "",
                   const std::string& metadata = "name: a") {
  return object("jobset.x-k8s.io/v1alpha2 JobSet", "replicatedJobs: [" + jobs + "], " + more,
                metadata);
}

std::string groups(int replicas, int size, const std::string& more = "",
                   const std::string& metadata = "name: a") {
  return object(
      "leaderworkerset.x-k8s.io/v1 LeaderWorkerSet",
      fmt::format("replicas: {}, leaderWorkerTemplate: {{size: {}, workerTemplate: {}}}, {}",
                  replicas, size, pod("cpu: 1"), more),
      metadata);
}

// Each rack is one node of 8 cores.
std::string racks(int count) {
  std::string nodes;
  for (int index = 0; index < count; ++index)
    nodes += gate::object("v1", "Node", fmt::format("n{0}, labels: {{rack: r{0}}}", index),
                          "status: {allocatable: {cpu: 8, memory: 32Gi}}");
  return nodes;
}

std::string errors_on(int rack_count, const std::string& objects) {
  return gate::errors_in(gate::reply_to({"check"}, racks(rack_count) + objects));
}

JobTemplate template_of(const std::string& objects) { return Built(objects).job().job_template; }

std::vector<int> start_orders(const std::string& objects) {
  std::vector<int> orders;
  for (const Role& role : template_of(objects).roles) orders.push_back(role.start_order);
  return orders;
}

TEST(JobSets, RunTheParallelPodsOfEveryJob) {
  const std::string set =
      jobset(replicated("x", 1, 1) + replicated("no", 0, 4) + replicated("y", 3, 2));
  EXPECT_EQ(Built(set).roles(), "x 1, y 6");
  EXPECT_EQ(template_of(set).roles.at(1).pod.label("jobset.sigs.k8s.io/replicatedjob-name"), "y");
  EXPECT_EQ(errors_on(1, set), "");
  EXPECT_NE(errors_on(1, jobset(replicated("y", 3, 3))), "");
  EXPECT_THAT(refusal_of(jobset(replicated("y", 1000000, 1000000))), HasSubstr("more than"));
}

TEST(JobSets, StartInOrderOrAfterWhatTheyDependOn) {
  const std::string first = replicated("x", 1, 1) + replicated("no", 0, 1);
  EXPECT_EQ(start_orders(jobset(first + replicated("y", 1, 1),
                                "startupPolicy: {startupPolicyOrder: InOrder}")),
            (std::vector{0, 1}));
  const auto after = [&](const std::string& awaited) {
    return jobset(first + replicated("y", 1, 1, "dependsOn: [{" + awaited + "}],") +
                  replicated("z", 1, 1));
  };
  EXPECT_EQ(start_orders(after("name: x, status: Ready")), (std::vector{0, 1, 0}));
  EXPECT_EQ(errors_on(1, after("name: x, status: Complete")), "");
  EXPECT_THAT(refusal_of(after("name: z, status: Ready")), HasSubstr("no earlier replicated job"));
}

TEST(JobSets, LosePodsByTheJobsPolicyAndThenTheirOwn) {
  const auto on_loss = [](const std::string& job_fields, const std::string& rule) {
    return template_of(jobset(replicated("x", 2, 2, "", job_fields),
                              "failurePolicy: {maxRestarts: 3, rules: [" + rule + "]}"))
        .roles.at(0)
        .on_loss.if_deleted;
  };
  const auto on_disruption = [](const std::string& action) {
    return "podFailurePolicy: {rules: [{action: " + action +
           ", onPodConditions: [{type: DisruptionTarget}]}]},";
  };
  const std::string fatal = "{action: FailJobSet, onJobFailureReasons: [PodFailurePolicy]}";
  EXPECT_EQ(on_loss("", ""), LossAction::kRestart);
  EXPECT_EQ(on_loss("backoffLimit: 0,", fatal), LossAction::kFailAttempt);
  EXPECT_EQ(on_loss(on_disruption("FailJob"), fatal), LossAction::kFailJob);
  EXPECT_EQ(on_loss(on_disruption("Ignore"), fatal), LossAction::kRestart);
}

// One worker to a node of 8 cores, and nodes come back at once. `losses` are "MINUTE:NODE".
Play run_with_losses(const std::string& objects, const Texts& losses, int nodes,
                     const std::string& policy = "runtime: 1h") {
  std::string events;
  for (const std::string& loss : losses) {
    const auto parts = split(loss, ':');
    events += fmt::format("{{at: {0}m, drain: {{node: p-{1}}}}}, {{at: {0}m, uncordon: {{}}}}, ",
                          parts.front(), parts.back());
  }
  return Play(
      fmt::format("nodePools: [{{name: p, count: {}, allocatable: {{cpu: 8}}}}]\n"
                  "events: [{}]\noverlays: [{{{}}}]\n{}",
                  nodes, events, policy, objects));
}

std::string fate_of(const Play& run) {
  return fmt::format("{} at {} in {}", run.events("jobEnded", {"result"}).at(0),
                     run["makespan"] / 60, run["attempts"]);
}

TEST(JobSets, CountEachLostPodAgainstItsOwnJob) {
  const auto fate = [](int jobs, int pods, const std::string& fields) {
    return fate_of(run_with_losses(jobset(replicated("x", jobs, pods, "", fields)), {"10:1"}, 1));
  };
  // All the pods share one node, and the limit is 6.
  EXPECT_EQ(fate(1, 6, ""), "succeeded at 70 in 1");
  EXPECT_EQ(fate(1, 7, ""), "failed at 10 in 1");
  EXPECT_EQ(fate(2, 4, ""), "succeeded at 70 in 1");
  EXPECT_EQ(fate(1, 8, "backoffLimitPerIndex: 1,"), "succeeded at 70 in 1");
}

TEST(JobSets, RestartAsOftenAsTheirRulesAllow) {
  const auto fate = [](const std::string& policy, const std::string& limit = "0") {
    return fate_of(run_with_losses(jobset(replicated("x", 1, 2, "", "backoffLimit: " + limit + ","),
                                          "failurePolicy: {" + policy + "}"),
                                   {"10:1", "20:1", "30:1"}, 1));
  };
  EXPECT_EQ(fate("maxRestarts: 2"), "failed at 30 in 3");
  EXPECT_EQ(fate("maxRestarts: 3"), "succeeded at 90 in 4");
  EXPECT_EQ(fate("rules: [{action: RestartJobSetAndIgnoreMaxRestarts}]"), "succeeded at 90 in 4");
  // The third lost pod, at minute 20, is the one too many.
  EXPECT_EQ(fate("maxRestarts: 9, rules: [{action: FailJobSet}]", "2"), "failed at 20 in 1");
  EXPECT_EQ(fate("maxRestarts: 2, restartStrategy: InPlaceRestart", "2147483647"),
            "failed at 30 in 1");
}

std::string kueue_with(int cores) {
  const std::string version = "kueue.x-k8s.io/v1beta2";
  return gate::object(version, "ResourceFlavor", "f", "spec: {}") +
         gate::object(version, "LocalQueue", "q", "spec: {clusterQueue: c}") +
         gate::object(version, "ClusterQueue", "c",
                      fmt::format("spec: {{namespaceSelector: {{}}, resourceGroups: "
                                  "[{{coveredResources: [cpu], flavors: [{{name: f, resources: "
                                  "[{{name: cpu, nominalQuota: {}}}]}}]}}]}}",
                                  cores));
}

std::string queued(const std::string& name) {
  return "name: " + name + ", labels: {kueue.x-k8s.io/queue-name: q}";
}

TEST(JobSets, KeepTheirAdmissionWhenTheyRestart) {
  const auto set = [](const std::string& name) {
    return jobset(replicated("x", 1, 2, "", "backoffLimit: 0,"), "failurePolicy: {maxRestarts: 1}",
                  queued(name));
  };
  const Play run = run_with_losses(kueue_with(2) + set("a") + set("b"), {"10:1"}, 1);
  EXPECT_EQ(run.of("a", "turnaround.max"), 70 * 60);
  EXPECT_NEAR(run.of("b", "wait.max"), 70 * 60, 5);
}

std::string after_initializers(int pods) {
  return replicated("data", 1, 1) + replicated("model", 1, 1) +
         replicated(
             "x", 1, pods,
             "dependsOn: [{name: data, status: Complete}, {name: model, status: Complete}],");
}

TEST(Initializers, LeaveBeforeTheOtherPodsNeedTheirRoom) {
  const std::string set = jobset(after_initializers(8));
  const Play run = run_with_losses(set, {}, 1, "runtime: 1h, initializerRuntime: 15m");
  EXPECT_EQ(run["wait.max"], 15 * 60);
  EXPECT_EQ(run["resourceHours.cpu.allocated"], 2 * 0.25 + 8);
  EXPECT_EQ(fate_of(run_with_losses(set, {}, 1)), "succeeded at 60 in 1");
  EXPECT_EQ(errors_on(1, set), "");
  EXPECT_EQ(errors_on(1, jobset(after_initializers(9))), "a unreachable-minimum");
  EXPECT_EQ(gate::reply_to({"explain"}, racks(1) + set).json()["jobs"][0]["outcome"], "fitsNow");
}

TEST(Initializers, GiveTheirQuotaBackToKueue) {
  const Play run = run_with_losses(kueue_with(4) + jobset(after_initializers(2), "", queued("a")) +
                                       jobset(replicated("x", 1, 2), "", queued("b")),
                                   {}, 1, "runtime: 1h, initializerRuntime: 15m");
  EXPECT_NEAR(run.of("b", "wait.max"), 15 * 60, 5);
}

TEST(Initializers, AreNotTheLargestStep) {
  const std::string training =
      "{name: train, template: {spec: {template: " + pod("nvidia.com/gpu: 1") + "}}},";
  EXPECT_THAT(errors_on(1, jobset(training + replicated("export", 1, 1,
                                                        "dependsOn: [{name: train, status: "
                                                        "Complete}],"))),
              HasSubstr("a not-checked"));
}

TEST(JobSets, AreAGangUnderVolcanoOnlyWithAPodGroup) {
  const auto bound = [](const std::string& of_job, const std::string& of_pod,
                        const std::string& more = "") {
    const std::string job = fmt::format(
        "{{name: x, template: {{metadata: {{annotations: {{{}}}}}, spec: {{parallelism: 9, "
        "template: {{metadata: {{annotations: {{{}}}}}, spec: {}}}}}}}}}",
        of_job, of_pod, gate::pod_spec(1, "schedulerName: volcano,"));
    return run_with_losses(jobset(job) + more, {}, 1)["pods.bound"];
  };
  EXPECT_EQ(bound("", ""), 8);
  EXPECT_EQ(bound("scheduling.volcano.sh/group-min-member: '9'", ""), 0);
  EXPECT_EQ(bound("", "scheduling.k8s.io/group-name: g",
                  object("scheduling.volcano.sh/v1beta1 PodGroup", "minMember: 9", "name: g")),
            0);
}

TEST(JobSets, HaveTheLabelsThatTheirOwnRulesSelect) {
  const auto apart = [](const std::string& term) {
    return jobset(replicated(
        "x", 2, 2, "", "",
        "affinity: {podAntiAffinity: "
        "{requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, " +
            term + "}]}}"));
  };
  const std::string all =
      apart("labelSelector: {matchLabels: {jobset.sigs.k8s.io/jobset-name: a}}");
  EXPECT_EQ(errors_on(4, all), "");
  EXPECT_NE(errors_on(3, all), "");
  const std::string own = apart("labelSelector: {}, matchLabelKeys: [job-name]");
  EXPECT_EQ(errors_on(2, own), "");
  EXPECT_NE(errors_on(1, own), "");
}

TEST(ExclusivePlacement, TakesOneWholeDomainForEachGroup) {
  const auto check = [](const auto& set) {
    EXPECT_EQ(errors_on(3, set(3, 2)), "");
    for (const std::string& errors : {errors_on(2, set(3, 2)), errors_on(3, set(1, 9))}) {
      EXPECT_THAT(errors, testing::StartsWith("a "));
      EXPECT_THAT(errors, Not(HasSubstr("not-checked")));
    }
  };
  check([](int jobs, int pods) { return jobset(replicated("x", jobs, pods), "", kExclusiveJobs); });
  check([](int count, int size) { return groups(count, size, "", kExclusiveGroups); });
}

TEST(LeaderWorkerSets, CountTheLeaderInTheSize) {
  EXPECT_EQ(Built(groups(2, 3)).roles(), "leader 2, worker 4");
  EXPECT_EQ(Built(groups(2, 1)).roles(), "leader 2");
  EXPECT_EQ(start_orders(groups(2, 3, "startupPolicy: LeaderReady")), (std::vector{0, 1}));
  EXPECT_EQ(errors_on(1, groups(2, 4)), "");
  EXPECT_NE(errors_on(1, groups(3, 3)), "");
}

Play serve(const std::string& objects, const std::string& settings = "") {
  return Play("horizon: 10h\nnodePools: [{name: p, count: 8, allocatable: {cpu: 1}}]\n" + settings +
              "\n" + objects);
}

TEST(LeaderWorkerSets, RestartOnlyTheGroupThatLostAPod) {
  const std::string loss =
      "timing: {podStartup: 30m}\nevents: [{at: 2h, drain: {node: p-1}}, "
      "{at: 2h, uncordon: {}}]";
  const Play run = serve(groups(2, 4), loss);
  EXPECT_EQ(run["pods.bound"], 8 + 4);
  // Both groups start up once, and one of them again.
  EXPECT_EQ(run["services.a.replicaHours.lacking"], 1.5);
  EXPECT_EQ(run["services.a.replicaHours.wanted"], 20);
  std::string never = groups(2, 4);
  never.replace(never.find("size:"), 0, "restartPolicy: None, ");
  EXPECT_EQ(serve(never, loss)["pods.bound"], 8 + 1);
}

TEST(LeaderWorkerSets, AreAdmittedGroupByGroup) {
  const Play run = serve(kueue_with(5) + groups(3, 2, "", queued("a")));
  EXPECT_EQ(run["resourceHours.cpu.allocated"], 2 * 2 * 10);
  EXPECT_EQ(run["services.a.replicaHours.lacking"], 10);
  EXPECT_EQ(errors_on(1, kueue_with(6) + groups(3, 2, "", queued("a"))), "");
}

TEST(LeaderWorkerSets, HaveAGangForEachGroupUnderVolcano) {
  std::string set = groups(3, 3);
  EXPECT_EQ(serve(set)["pods.bound"], 8);
  set.replace(set.find("containers:"), 0, "schedulerName: volcano, ");
  EXPECT_EQ(serve(set)["pods.bound"], 6);
}

TEST(ReplicaGroups, SurviveASnapshot) {
  for (const std::string& set :
       {jobset(replicated("x", 3, 2), "", kExclusiveJobs), groups(3, 2, "", kExclusiveGroups)}) {
    const Value kept = snapshot_of_object(parse_yaml(set, {}).back()).value_or(Value());
    Notes notes;
    const JobObject job =
        find_job_kind(name_of_object(kept))->read(kept, {JobBehaviour(), {}, notes});
    const std::vector<Role> roles = template_of(set).roles;
    ASSERT_EQ(job.build.job_template.roles.size(), roles.size());
    const Role& last = job.build.job_template.roles.back();
    EXPECT_EQ(last.replicas, roles.back().replicas);
    EXPECT_EQ(last.pod.pod_affinity, roles.back().pod.pod_affinity);
    EXPECT_EQ(requests_of(last.pod), requests_of(roles.back().pod));
  }
}

TEST(JobSets, InADumpAreOneJobWithTheirJobsAndAdmission) {
  const std::string owned = ", uid: u, ownerReferences: [{kind: JobSet, name: a}]";
  Scenario scenario = scenario_of(
      racks(1) + jobset(replicated("x", 1, 1), "", "name: a, uid: u") +
      gate::batch_job("a-x-0" + owned, 1) +
      gate::object(
          "kueue.x-k8s.io/v1beta1", "Workload", "jobset-a-1" + owned,
          "spec: {queueName: q, podSets: [{name: x, count: 1, template: " + pod("cpu: 1") + "}]}") +
      gate::object("v1", "Pod",
                   "a-x-0-0-abcde, uid: u, labels: {jobset.sigs.k8s.io/jobset-name: a}, "
                   "ownerReferences: [{kind: Job, name: a-x-0}]",
                   "spec: " + gate::pod_spec(1, "nodeName: n0,") + ", status: {phase: Running}"));
  ASSERT_EQ(scenario.all_workloads().size(), 1U);
  EXPECT_EQ(scenario.all_workloads().front()->templates.front().pods(), 1);
}

}  // namespace
}  // namespace muster::test::replica_groups
