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
  EXPECT_EQ(errors_on(1, after("name: x, status: Complete")), "a not-checked");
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
  EXPECT_EQ(on_loss(on_disruption("Ignore"), fatal), LossAction::kReplace);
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
