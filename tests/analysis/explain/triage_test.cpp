// Which jobs the triage lists, and how many pods it says that they want.

#include <gmock/gmock.h>

#include "tests/support/dumps.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

std::string stored_application(const std::string& executor, const std::string& more = "",
                               const std::string& state = "state: RUNNING") {
  return "\n---\n{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, metadata: {" +
         stored_as("app", "11:00:00") + "}, spec: {type: Scala, driver: {cores: 1, memory: 1g}, " +
         "executor: {memory: 1g, " + executor + "}, " + more + "}, status: {applicationState: {" +
         state + "}}}";
}

std::string stored_driver(const std::string& node) {
  return DumpedPod{
      .name = "app-driver",
      .node = node,
      .metadata = "labels: {spark-role: driver}, " + owned_by("SparkApplication", "app")}
      .yaml();
}

std::string stored_executor(int number, int cpus) {
  return DumpedPod{.name = "app-exec-" + std::to_string(number),
                   .cpus = cpus,
                   .node = "n1",
                   .metadata = "labels: {spark-role: executor}, " + owned_by("Pod", "app-driver")}
      .yaml();
}

std::string quota_of(const std::string& hard) {
  return "\n---\n{kind: ResourceQuota, metadata: {name: cap, namespace: ns}, spec: {hard: {" +
         hard + "}}}";
}

std::string stored_batch_job(const std::string& spec, const std::string& status = "") {
  return "\n---\n{apiVersion: batch/v1, kind: Job, metadata: {" + stored_as("batch", "11:00:00") +
         "}, spec: {template: {spec: {containers: [{resources: {requests: {cpu: 2}}}]}}, " + spec +
         "}, status: {" + status + "}}";
}

std::string pod_of_batch_job(const std::string& suffix, const std::string& node) {
  return DumpedPod{"batch-" + suffix, 2, node, owned_by("Job", "batch")}.yaml();
}

TEST(Triage, CountsTheExecutorsThatAQuotaKeptFromBeingCreated) {
  const std::string dump = dumped_node("n1", 64) + quota_of("requests.cpu: 5") +
                           stored_application("instances: 10, cores: 4") + stored_driver("n1") +
                           stored_executor(1, 4);
  nlohmann::json job = triage_of(dump)["ns/app"];
  EXPECT_EQ(gist_of(job), "never quota 2/11");
  EXPECT_THAT(job["message"], HasSubstr("36 more + 5 used = 41, above 5"));
  EXPECT_EQ(job["fix"], "raise requests.cpu of the ResourceQuota ns/cap to 41");
  EXPECT_EQ(job["waitedSeconds"], 3600);
  for (const char* name : {"app", "ns/app", "app-driver"})
    EXPECT_EQ(answer_on(dump, {"explain", "--job", name})["verdict"]["cause"], "quota") << name;
}

TEST(Triage, JudgesTheExecutorsOfADriverThatIsStillPending) {
  const std::string dump = dumped_node("n1", 8) + stored_driver("");
  EXPECT_EQ(gist_of(triage_of(dump + stored_application("instances: 1, cores: 4"))["ns/app"]),
            "fitsNow - 0/2");
  EXPECT_EQ(gist_of(triage_of(dump + stored_application("instances: 1, cores: 9"))["ns/app"]),
            "never too-large 0/2");
}

TEST(Triage, ListsNoJobThatHasWhatItAsksFor) {
  const std::string running = dumped_node("n1", 64) + stored_driver("n1") + stored_executor(1, 4);
  const auto dynamic = [](int least) {
    return stored_application(
        "cores: 4", fmt::format("dynamicAllocation: {{enabled: true, initialExecutors: 5, "
                                "minExecutors: {}, maxExecutors: 20}}",
                                least));
  };
  EXPECT_THAT(triage_of(running + stored_application("instances: 1, cores: 4")),
              testing::IsEmpty());
  EXPECT_THAT(triage_of(running + dynamic(1)), testing::IsEmpty());
  EXPECT_EQ(triage_of(running + dynamic(3))["ns/app"]["wanted"], 4);
  // Nine of its ten completions are done, so one pod is all that it wants.
  EXPECT_THAT(triage_of(dumped_node("n1", 8) + pod_of_batch_job("a", "n1") +
                        stored_batch_job("parallelism: 4, completions: 10", "succeeded: 9")),
              testing::IsEmpty());
  EXPECT_THAT(
      triage_of(dumped_node("n1", 8) + "\n---\n{apiVersion: batch/v1, kind: CronJob, metadata: {" +
                stored_as("nightly", "01:00:00") +
                "}, spec: {schedule: '0 1 * * *', jobTemplate: {spec: {template: {spec: "
                "{containers: [{resources: {requests: {cpu: 99}}}]}}}}}}"),
      testing::IsEmpty());
}

TEST(Triage, ListsABatchJobOnceWithOrWithoutItsObject) {
  const std::string pods = dumped_node("n1", 4) + pod_of_batch_job("a", "n1") +
                           pod_of_batch_job("b", "") + pod_of_batch_job("c", "");
  for (const std::string& object : {std::string(), stored_batch_job("parallelism: 3")}) {
    nlohmann::json jobs = triage_of(pods + object);
    EXPECT_EQ(jobs.size(), 1);
    // Its third pod takes the room of the first that ends.
    EXPECT_EQ(gist_of(jobs["ns/batch"]), "whenJobsEnd insufficient 1/3");
  }
}

TEST(Triage, ListsAWorkflowWithoutPodsOnlyIfSomethingWouldStopItsFirstStep) {
  const std::string dump = dumped_node("n1", 8) +
                           "\n---\n{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {" +
                           stored_as("flow", "11:00:00") +
                           "}, spec: {entrypoint: a, templates: [{name: a, container: {image: i, "
                           "resources: {requests: {cpu: 1}}}}]}}";
  EXPECT_THAT(triage_of(dump), testing::IsEmpty());
  EXPECT_EQ(gist_of(triage_of(dump + quota_of("pods: 0"))["ns/flow"]), "never quota 0/1");
  EXPECT_EQ(answer_on(dump, {"explain", "--job", "flow"})["verdict"]["outcome"], "unknown");
}

TEST(Triage, NamesAFailedSubmissionAndASuspension) {
  const auto failed = [](const std::string& error) {
    return triage_of(
        dumped_node("n1", 8) +
        stored_application("instances: 2, cores: 1", "",
                           "state: SUBMISSION_FAILED, errorMessage: '" + error + "'"))["ns/app"];
  };
  EXPECT_EQ(gist_of(failed("no such account")), "notScheduling submission 0/3");
  EXPECT_EQ(failed("no such account")["recorded"],
            "its operator: SUBMISSION_FAILED: no such account");
  EXPECT_EQ(failed("is forbidden: exceeded quota: cap")["cause"], "quota");
  EXPECT_EQ(
      gist_of(triage_of(dumped_node("n1", 8) + stored_batch_job("suspend: true"))["ns/batch"]),
      "notScheduling gated 0/1");
}

TEST(Triage, ShowsNoSecretThatAnOperatorsErrorRepeats) {
  const nlohmann::json jobs =
      triage_of(dumped_node("n1", 8) +
                stored_application(
                    "instances: 2, cores: 1", "",
                    "state: SUBMISSION_FAILED, errorMessage: 'Exception: submit --conf a.b=hush1 "
                    "--token hush2 password: hush3 at https://me:hush4@host/x?k=hush5 got "
                    "{\"value\":\"hush6\"}'"));
  EXPECT_THAT(jobs.dump(),
              testing::AllOf(HasSubstr("Exception: submit"), testing::Not(HasSubstr("hush"))));
}

TEST(Triage, GroupsJobsThatWaitAlikeAndPutsTheHopelessFirst) {
  std::string dump = "apiVersion: muster/v1\nkind: Scenario" + dumped_node("n1", 4) +
                     DumpedPod{"busy", 4, "n1"}.yaml() + DumpedPod{"next", 3}.yaml();
  for (const char* name : {"picky1", "picky2"})
    dump += DumpedPod{.name = name, .spec = "nodeSelector: {tier: fast}"}.yaml();
  TempFolder folder;
  const Reply reply = call({"explain", folder.write("dump.yaml", dump)});
  EXPECT_EQ(reply.status, 0);
  EXPECT_THAT(reply.out, testing::ContainsRegex(
                             "3 jobs lack a running pod.\n\nJOB .*\n"
                             "ns/picky1 +0 of 1 +10s +selector +never fits\n"
                             "ns/picky2 +0 of 1 +10s +selector +never fits\n"
                             " +why: +its pods select tier=fast, and no node has that label .*\n"
                             "ns/next +0 of 1 +10s +insufficient +fits when jobs end\n"
                             " +why: +it needs 3 cpu for 1 pod, and 0 is free on the 1 node"));
}

TEST(Triage, SharesRerunsAmongTheJobsOfALargeBacklog) {
  std::string dump;
  for (const char* name : {"a", "b", "c", "d", "e"})
    dump += dumped_node(name, 100, "", "taints: [{key: own, effect: NoSchedule}]");
  for (int pod = 0; pod < 450; ++pod) dump += DumpedPod{"p" + std::to_string(pod)}.yaml();
  const nlohmann::json jobs = triage_of(dump);
  EXPECT_EQ(jobs.size(), 450);
  for (const nlohmann::json& job : jobs) {
    ASSERT_EQ(job["fix"], "let its pods tolerate own:NoSchedule");
    EXPECT_EQ(job["group"], 1);
  }
}

TEST(Triage, ListsSimulatedJobsAtATimeAndOffersOneWithout) {
  const std::string scenario =
      "nodePools: [{name: n, count: 1, allocatable: {cpu: 4}}]\nworkloads:\n- {name: a, runtime: "
      "1h, " +
      gang(1, "cpu: 3") + "}\n- {name: b, start: 1m, runtime: 1h, " + gang(2, "cpu: 2") + "}";
  nlohmann::json jobs = triage_of(scenario, {"--at", "11m"});
  EXPECT_EQ(jobs.size(), 1);
  EXPECT_EQ(gist_of(jobs["default/b-1"]), "whenJobsEnd insufficient 0/2");
  EXPECT_EQ(jobs["default/b-1"]["waitedSeconds"], 600);
  EXPECT_EQ(answer_on(scenario, {"explain"})["idleWorkloads"].dump(), R"(["a","b"])");
}

}  // namespace
}  // namespace muster::test
