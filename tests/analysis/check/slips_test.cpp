// Everyday slips in a change that `check` must not pass, or must not blame on the change.

#include <gmock/gmock.h>

#include "tests/analysis/check/gate.hpp"

namespace muster::test::gate {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

// "SEVERITY RULE" for each finding, in the order of the report.
std::string rules_found(const std::string& objects) {
  const Reply reply = reply_to({"check"}, kNode + objects);
  if (reply.status == 2) return "refused: " + reply.err;
  std::vector<std::string> rules;
  const nlohmann::json result = reply.json();
  for (const auto& each : result["findings"])
    rules.push_back(each["severity"].get<std::string>() + " " + each["rule"].get<std::string>());
  return joined(rules, ", ");
}

std::string nightly_workflow(int cores) {
  return object("argoproj.io/v1alpha1", "Workflow", "nightly",
                fmt::format("spec: {{entrypoint: main, templates: [{{name: main, steps: [[{{name: "
                            "load, template: work}}]]}}, {{name: work, container: {{resources: "
                            "{{requests: {{cpu: {}}}}}}}}}]}}",
                            cores));
}

std::string suspended_job(const std::string& labels) {
  return object("batch/v1", "Job", "j, labels: {" + labels + "}",
                "spec: {suspend: true, template: {spec: " + pod_spec(1) + "}}");
}

std::string kueue_with_local_queue(const std::string& name) {
  const std::string version = "kueue.x-k8s.io/v1beta1";
  return object(version, "ResourceFlavor", "f", "spec: {}") +
         object(version, "ClusterQueue", "c",
                "spec: {namespaceSelector: {}, resourceGroups: [{coveredResources: [cpu], flavors: "
                "[{name: f, resources: [{name: cpu, nominalQuota: 8}]}]}]}") +
         object(version, "LocalQueue", name, "spec: {clusterQueue: c}");
}

TEST(Slips, EveryManifestOfOneNameIsJudged) {
  std::string jobs;
  for (const int cores : {9, 10, 11, 12}) jobs += batch_job("j", cores);
  EXPECT_EQ(errors_of(jobs),
            "Job-2/default/j never-fits, Job/default/j never-fits, default/j never-fits, j "
            "never-fits");
  EXPECT_THAT(errors_of(nightly_workflow(9) + nightly_workflow(1)), HasSubstr("never-fits"));
  EXPECT_EQ(errors_of(batch_job("j", 1) + batch_job("j, uid: u", 9)), "");
}

TEST(Slips, TheClustersOwnJobsAreNoPartOfTheChange) {
  TempFolder folder;
  const std::string started =
      batch_job("started, uid: s", 9) +
      object("v1", "Pod", "p, uid: p, ownerReferences: [{kind: Job, name: started}]",
             "spec: " + pod_spec(9));
  const std::string dump = folder.write("dump.yaml", kNode + batch_job("a, uid: a", 9) + started);
  const std::string old = folder.write("old.yaml", batch_job("j", 1));
  ASSERT_EQ(errors_in(call({"check", dump, old, "-o", "json"})), "a never-fits");
  const nlohmann::json same = call({"check", dump, old, "--base", old, "-o", "json"}).json();
  for (const char* list : {"findings", "resolved", "changes"})
    EXPECT_THAT(same[list], IsEmpty()) << list;
  const std::string copied = folder.write("new.yaml", batch_job("copied, uid: c", 9));
  EXPECT_EQ(errors_in(call({"check", dump, copied, "--base", old, "-o", "json"})),
            "copied never-fits");
}

TEST(Slips, AnEmptyFileFailsWhereNoInputHasNodes) {
  TempFolder folder;
  const std::string job = folder.write("job.yaml", batch_job("j", 1));
  for (const char* text : {"", "\n"}) {
    const std::string empty = folder.write("cluster.json", text);
    EXPECT_THAT(errors_in(call({"check", empty, job, "--base", job, "-o", "json"})),
                HasSubstr("cluster.json: this file is empty, and no other input has nodes"));
    EXPECT_EQ(call({"check", empty, job, folder.write("nodes.yaml", kNode)}).status, 0);
  }
  EXPECT_THAT(call({"check", job, "-o", "sarif"}).out, HasSubstr("fit was not judged"));
  EXPECT_THAT(call({"check", job, folder.path("nodes.yaml"), "-o", "sarif"}).out,
              testing::Not(HasSubstr("fit was not judged")));
}

TEST(Slips, AMissingQueueIsAnErrorBesideOtherQueues) {
  const std::string volcano_job =
      object("batch.volcano.sh/v1alpha1", "Job", "j",
             "spec: {schedulerName: volcano, queue: elt, tasks: [{name: t, replicas: 1, template: "
             "{spec: " +
                 pod_spec(1) + "}}]}");
  EXPECT_EQ(rules_found(volcano_job), "warning missing-queue");
  EXPECT_EQ(rules_found(volcano_job +
                        object("scheduling.volcano.sh/v1beta1", "Queue", "default", "spec: {}")),
            "error missing-queue");
  EXPECT_EQ(
      rules_found(kueue_with_local_queue("q") + suspended_job("kueue.x-k8s.io/queue-name: x")),
      "error missing-queue");
}

TEST(Slips, AJobThatYuniKornPlacesElsewhereGetsAWarning) {
  const auto naming = [](const std::string& queue) {
    return rules_found(
        object("v1", "ConfigMap", "yunikorn-configs",
               "data: {queues.yaml: '{partitions: [{name: default, queues: [{name: root, "
               "submitacl: \"*\", queues: [{name: default}, {name: spark, queues: [{name: "
               "team}]}]}]}]}'}") +
        batch_job("j", 1, "schedulerName: yunikorn,", "labels: {queue: " + queue + "}"));
  };
  EXPECT_EQ(naming("root.spark.team"), "");
  EXPECT_EQ(naming("root.spark.tema"), "warning missing-queue");
  EXPECT_EQ(naming("root.spark"), "warning missing-queue");
}

TEST(Slips, ASystemPriorityClassShowsThatTheClassesAreListed) {
  const std::string jobs = batch_job("j", 1, "priorityClassName: hihg,") + batch_job("k", 1);
  EXPECT_EQ(errors_of(jobs), "");
  EXPECT_EQ(errors_of(jobs + object("scheduling.k8s.io/v1", "PriorityClass", "system-node-critical",
                                    "value: 2000001000")),
            "j not-checked");
}

TEST(Slips, PoliciesAndWaiversMatchAWorkflowByItsName) {
  const auto under = [](const std::string& effect) {
    return kNode + nightly_workflow(1) +
           "---\n{apiVersion: muster/v1, kind: Scenario, policies: [{pools: nodes, " + effect +
           ": {workload: nightly}}]}\n";
  };
  EXPECT_THAT(errors_in(reply_to({"check"}, under("deny"))), testing::EndsWith(" pool-policy"));
  EXPECT_EQ(errors_in(reply_to({"check"}, under("allowOnly"))), "");
  EXPECT_EQ(errors_in(reply_to({"check", "--waive", "pool-policy:nightly"}, under("deny"))), "");
}

TEST(Slips, ARemedyCorrectsASelectorsSpellingFirst) {
  const auto remedy = [](const std::string& selector) {
    std::string objects = batch_job("j", 1, "nodeSelector: {" + selector + "},");
    for (const std::string purpose : {"apps", "spark"}) {
      objects += object("v1", "Node", fmt::format("{0}, labels: {{node-purpose: {0}}}", purpose),
                        "status: {allocatable: {cpu: 8}}");
    }
    return reply_to({"check"}, objects).json()["findings"][0]["remedy"].get<std::string>();
  };
  EXPECT_EQ(remedy("node-purpose: sprak"),
            "change node-purpose in its nodeSelector from sprak to spark");
  EXPECT_EQ(remedy("nodePurpose: spark"),
            "change the key nodePurpose in its nodeSelector to node-purpose");
  EXPECT_THAT(rules_found(batch_job("j", 1, "tolerations: [{value: a}],")),
              HasSubstr("add the key of the taint"));
}

TEST(Slips, ASuspendedJobNeedsKueuesQueueLabel) {
  const std::string kueue = kueue_with_local_queue("q");
  EXPECT_EQ(rules_found(kueue + suspended_job("kueue.x-k8s.io/queue-name: q")), "");
  EXPECT_EQ(rules_found(kueue + suspended_job("")), "warning missing-queue");
  EXPECT_EQ(rules_found(kueue + suspended_job("kueue.x-k8s.io/queue: q")),
            "warning misspelt-key, warning missing-queue");
  EXPECT_EQ(rules_found(suspended_job("volcano.sh/queue-name: q, queue: q")), "");
  EXPECT_EQ(rules_found(kueue_with_local_queue("default") + suspended_job("")), "");
}

TEST(Slips, AnApiVersionWithoutItsGroupIsRefused) {
  for (const char* kind : {"Job", "Deployment"}) {
    EXPECT_EQ(errors_of(batch_job("k", 1) +
                        object("v1", kind, "j", "spec: {template: {spec: " + pod_spec(1) + "}}")),
              "j not-checked")
        << kind;
  }
}

}  // namespace
}  // namespace muster::test::gate
