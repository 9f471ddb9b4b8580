#include <gmock/gmock.h>

#include "tests/analysis/check/gate.hpp"

namespace muster::test::gate {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct GateCase {
  std::string name;
  std::string objects;
  std::string errors;
};

void expect_errors(const std::vector<GateCase>& cases) {
  for (const GateCase& each : cases) EXPECT_EQ(errors_of(each.objects), each.errors) << each.name;
}

std::string app_wrapper(int cores) {
  return object(
      "workload.codeflare.dev/v1beta2", "AppWrapper", "set",
      "spec: {components: [{template: {spec: {template: {spec: " + pod_spec(cores) + "}}}}]}");
}

std::string with_template(const std::string& version, const std::string& kind,
                          const std::string& metadata, int cores) {
  return object(version, kind, metadata, "spec: {template: {spec: " + pod_spec(cores) + "}}");
}

TEST(NotChecked, ReportsEachObjectThatAsksForPodsAndIsNotRead) {
  const std::string sound = batch_job("sound", 1);
  expect_errors({
      {"a known kind, alone", app_wrapper(1), "set not-checked"},
      {"an unknown kind with a pod template", with_template("x.io/v1", "Rollout", "r", 1),
       "r not-checked"},
      {"an unknown kind of job", object("x.io/v1", "QueryJob", "q", "spec: {}"), "q not-checked"},
      {"a misspelt kind", object("ray.io/v1", "RayClustr", "r", "spec: {}"), "r not-checked"},
      {"a controller in a dump", sound + with_template("apps/v1", "ReplicaSet", "r, uid: u", 1),
       ""},
      {"a pattern for others' pods", sound + with_template("x.io/v1", "ServingRuntime", "r", 1),
       ""},
      {"a job that has ended",
       sound + object("workload.codeflare.dev/v1beta2", "AppWrapper", "s, uid: u",
                      "status: {conditions: [{type: Completed, status: 'True'}]}"),
       ""},
  });
}

TEST(NotChecked, ReportsAPodsFieldOnlyIfItCouldKeepThePodFromANode) {
  const auto spread = [](const std::string& when) {
    return "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, "
           "labelSelector: {}, matchLabelKeys: [run], whenUnsatisfiable: " +
           when + "}],";
  };
  expect_errors({
      {"a claim", batch_job("j", 1, "resourceClaims: [{name: gpu}],"), "j not-checked"},
      {"a node", batch_job("j", 1, "nodeName: n1,"), "j not-checked"},
      {"a gate", batch_job("j", 1, "schedulingGates: [{name: x.io/wait}],"), "j not-checked"},
      {"a scheduler", batch_job("j", 1, "schedulerName: home-made,"), "j not-checked"},
      {"a deadline", batch_job("j", 1, "activeDeadlineSeconds: 5,"), ""},
      {"an unknown label in a hard rule", batch_job("j", 1, spread("DoNotSchedule")),
       "j not-checked"},
      {"the same in a soft one", batch_job("j", 1, spread("ScheduleAnyway")), ""},
      {"a known label", batch_job("j", 1, spread("DoNotSchedule"), "labels: {run: a}"), ""},
      {"the pod's own request", batch_job("j", 1, "resources: {requests: {cpu: 9}},"),
       "j never-fits"},
      {"its own limit beside a container's request",
       batch_job("j", 1, "resources: {limits: {cpu: 9}},"), ""},
      {"its own limit alone", batch_job("j", 1, "resources: {limits: {memory: 33Gi}},"),
       "j never-fits"},
  });
}

TEST(NotChecked, AQuotaWithScopesLimitsJustThePodsInThem) {
  const auto quota = [](const std::string& scopes) {
    return object("v1", "ResourceQuota", "q", "spec: {hard: {cpu: 1}, " + scopes + "}") +
           object("scheduling.k8s.io/v1", "PriorityClass", "high", "value: 9") +
           object("scheduling.k8s.io/v1", "PriorityClass", "usual",
                  "value: 1, globalDefault: true") +
           batch_job("high", 2, "priorityClassName: high,") +
           batch_job("timed", 2, "activeDeadlineSeconds: 9,");
  };
  const auto of_class = [](const std::string& name) {
    return "scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [" +
           name + "]}]}";
  };
  expect_errors({
      {"a class", quota(of_class("high")), "high unreachable-minimum"},
      {"the default class", quota(of_class("usual")), "timed unreachable-minimum"},
      {"Terminating", quota("scopes: [Terminating]"), "timed unreachable-minimum"},
      {"two scopes", quota("scopes: [NotTerminating, NotBestEffort]"), "high unreachable-minimum"},
      {"neither", quota("scopes: [CrossNamespacePodAffinity]"), ""},
  });
}

TEST(NotChecked, ASettingOfVolcanoOrKubeSchedulerReachesOnlyItsOwnJobs) {
  const std::string jobs =
      batch_job("kube", 1) + batch_job("volcano", 1, "schedulerName: volcano,");
  const auto with_plugin = [&](const std::string& name) {
    return jobs + object("v1", "ConfigMap", "v",
                         "data: {volcano-scheduler.conf: {actions: 'allocate, shuffle', tiers: "
                         "[{plugins: [{name: gang}, {name: predicates}, {name: " +
                             name + "}]}]}}");
  };
  const auto configured = [&](const std::string& settings) {
    return jobs +
           object("kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration", "k", settings);
  };
  expect_errors({
      {"a filter", with_plugin("usage"), "volcano not-checked"},
      {"a score", with_plugin("task-topology"), ""},
      {"a device that nobody requests", with_plugin("deviceshare"), ""},
      {"an extender", configured("extenders: [{filterVerb: f}]"), "kube not-checked"},
      {"one that only scores", configured("extenders: [{prioritizeVerb: p}]"), ""},
      {"one for a device",
       configured("extenders: [{filterVerb: f, managedResources: [{name: x.io/d}]}]"), ""},
      {"a plugin", configured("profiles: [{plugins: {filter: {enabled: [{name: Mine}]}}}]"),
       "kube not-checked"},
      {"a default plugin",
       configured("profiles: [{plugins: {multiPoint: {enabled: [{name: NodePorts}]}}}]"), ""},
      {"another profile's",
       configured("profiles: [{schedulerName: b, plugins: {filter: {enabled: [{name: Mine}]}}}]"),
       ""},
  });
}

std::string kueue_queue(const std::string& name, const std::string& more = "") {
  const std::string version = "kueue.x-k8s.io/v1beta2";
  return object(version, "LocalQueue", name, "spec: {clusterQueue: " + name + "}") +
         object(version, "ClusterQueue", name,
                "spec: {" + more +
                    " namespaceSelector: {}, resourceGroups: [{coveredResources: [cpu], flavors: "
                    "[{name: f, resources: [{name: cpu, nominalQuota: 8}]}]}]}");
}

TEST(NotChecked, ASettingOfKueueReachesOnlyItsOwnJobs) {
  const std::string in_a = "a, labels: {kueue.x-k8s.io/queue-name: a}";
  const std::string base = kueue_queue("a") + batch_job(in_a, 1) + batch_job("free", 1);
  const auto configured = [&](const std::string& settings) {
    return base + object("config.kueue.x-k8s.io/v1beta2", "Configuration", "c", settings);
  };
  const auto asking = [&](const std::string& kind) {
    return kueue_queue("a") +
           batch_job(in_a, 1, "",
                     "annotations: {kueue.x-k8s.io/podset-" + kind + "-topology: rack}");
  };
  expect_errors({
      {"admission checks",
       base + kueue_queue("b", "admissionChecks: [x],") +
           batch_job("b, labels: {kueue.x-k8s.io/queue-name: b}", 1),
       "b not-checked"},
      {"the usual selector",
       configured("managedJobsNamespaceSelector: {matchExpressions: [{key: "
                  "kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]}"),
       ""},
      {"a narrow selector", configured("managedJobsNamespaceSelector: {matchLabels: {x: y}}"),
       "a not-checked"},
      {"all jobs", configured("manageJobsWithoutQueueName: true"), "free not-checked"},
      {"a required rack", asking("required"), "a not-checked"},
      {"a preferred rack", asking("preferred"), ""},
  });
}

TEST(NotChecked, ASettingOfYuniKornReachesOnlyItsOwnJobs) {
  const auto configured = [](const std::string& rules, const std::string& root,
                             const std::string& leaf) {
    const auto in = [](const std::string& queue) {
      return batch_job(queue, 1, "schedulerName: yunikorn,", "labels: {queue: root." + queue + "}");
    };
    return in("a") + in("b") +
           object(
               "v1", "ConfigMap", "yunikorn-configs",
               fmt::format("data: {{queues.yaml: {{partitions: [{{name: default, placementrules: "
                           "[{}], queues: [{{name: root, submitacl: '{}', queues: [{{name: a}}, "
                           "{{name: b, {}}}]}}]}}]}}}}",
                           rules, root, leaf));
  };
  expect_errors({
      {"users' limits", configured("", "*", "limits: [{users: [x]}]"), "b not-checked"},
      {"an ACL below an open root", configured("", "*", "submitacl: x"), ""},
      {"an open leaf below an ACL", configured("", "x", "submitacl: '*'"), "a not-checked"},
      {"a rule that no job reaches", configured("{name: provided}, {name: user}", "*", ""), ""},
      {"a rule that all do", configured("{name: user}, {name: provided}", "*", ""),
       "a not-checked, b not-checked"},
  });
}

TEST(NotChecked, HeedsWhatAFlavorAddsToAPod) {
  const auto with_flavor = [](const std::string& spec) {
    return errors_in(reply_to(
        {"check"},
        object("v1", "Node", "n, labels: {pool: a}",
               "spec: {taints: [{key: t, effect: NoSchedule}]}, status: {allocatable: {cpu: 8}}") +
            kueue_queue("q") +
            object("kueue.x-k8s.io/v1beta2", "ResourceFlavor", "f", "spec: {" + spec + "}") +
            batch_job("j, labels: {kueue.x-k8s.io/queue-name: q}", 1)));
  };
  const std::string tolerating = "tolerations: [{key: t, operator: Exists}]";
  EXPECT_EQ(with_flavor(""), "j never-fits");
  EXPECT_EQ(with_flavor(tolerating), "");
  EXPECT_EQ(with_flavor(tolerating + ", nodeLabels: {pool: b}"), "j never-fits");
}

TEST(NotChecked, ExplainHeedsAFlavorsTolerationBeforeTheJobIsAdmitted) {
  const std::string objects =
      object("v1", "Node", "n",
             "spec: {taints: [{key: t, effect: NoSchedule}]}, status: {allocatable: {cpu: 2}}") +
      kueue_queue("q") +
      object("kueue.x-k8s.io/v1beta2", "ResourceFlavor", "f",
             "spec: {tolerations: [{key: t, operator: Exists}]}");
  const auto verdict_at = [&](int cores) {
    const std::string job = batch_job("j, labels: {kueue.x-k8s.io/queue-name: q}", cores);
    return reply_to({"explain", "--job", "j"}, objects + job).json()["verdict"];
  };
  EXPECT_EQ(verdict_at(1)["outcome"], "fitsNow");
  EXPECT_EQ(verdict_at(3)["cause"], "too-large");
}

TEST(NotChecked, JudgesManifestsAndNotTheDump) {
  const std::string big = "spec: " + pod_spec(9);
  const std::string sound = batch_job("sound", 1);
  const auto member = [](const std::string& name) {
    return object("v1", "Pod", name + ", annotations: {scheduling.k8s.io/group-name: g}",
                  "spec: " + pod_spec(5, "schedulerName: volcano,"));
  };
  const std::string running =
      object("batch/v1", "Job", "j, uid: u", "spec: {}") +
      object("v1", "Pod", "j-1, uid: v, ownerReferences: [{kind: Job, name: j}]",
             "spec: " + pod_spec(1, "nodeName: n1,"));
  expect_errors({
      {"a Pod", object("v1", "Pod", "p", big), "p never-fits"},
      {"a dumped Pod", sound + object("v1", "Pod", "p, uid: u", big), ""},
      {"a Deployment", with_template("apps/v1", "Deployment", "d", 9), "d never-fits"},
      {"a dumped Deployment", sound + with_template("apps/v1", "Deployment", "d, uid: u", 9), ""},
      {"a CronJob",
       object("batch/v1", "CronJob", "c",
              "spec: {schedule: '@daily', jobTemplate: {spec: {template: {" + big + "}}}}"),
       "c never-fits"},
      {"the Pods of a gang",
       member("a") + member("b") +
           object("scheduling.volcano.sh/v1beta1", "PodGroup", "g", "spec: {minMember: 2}"),
       "g unreachable-minimum"},
      {"the next version of a job that runs", batch_job("j", 9) + running, "j never-fits"},
  });
  EXPECT_EQ(reply_to({"render"}, object("v1", "Pod", "p", big)).json()["items"].size(), 1);
  const std::string pending = kNode + object("v1", "Pod", "p, uid: u", big);
  EXPECT_THAT(reply_to({"check"}, pending).err, HasSubstr("muster explain"));
  EXPECT_THAT(reply_to({"check"}, pending + sound).err, HasSubstr("muster explain"));
}

TEST(NotChecked, OneBadJobDoesNotStopTheRest) {
  const std::string big = batch_job("big", 9);
  const std::string bad = batch_job("bad", 1, "tolerations: 3,");
  expect_errors({
      {"a wrong type", bad + big, "bad not-checked, big never-fits"},
      {"a pod that the API server refuses",
       big + object("v1", "Pod", "p",
                    "spec: {containers: [{resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}"),
       "big never-fits, p not-checked"},
      {"no object", big + "---\nreplicas: 3\n", "big never-fits, in.yaml not-checked"},
      {"an entry of a Scenario",
       big + "---\n{apiVersion: muster/v1, kind: Scenario, workloads: [{name: w, gang: {}}]}\n",
       "big never-fits, w not-checked"},
  });
  const Reply reply = reply_to({"check"}, kNode + bad + big);
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(reply.json()["findings"][0]["location"].get<std::string>(), HasSubstr("in.yaml:4"));
  EXPECT_EQ(reply.json()["summary"],
            nlohmann::json({{"judged", 1}, {"notChecked", 1}, {"hasNodes", true}}));
  EXPECT_EQ(reply_to({"render"}, kNode + bad + big).status, 2);
  EXPECT_THAT(errors_of(bad), StartsWith("refused"));
  EXPECT_THAT(errors_of(big + object("v1", "Node", "n2", "status: 3")), StartsWith("refused"));
  EXPECT_THAT(errors_of(big + "---\n{apiVersion: muster/v1, kind: Scenario, horizn: 1h}\n"),
              StartsWith("refused"));
}

TEST(NotChecked, AFlyteSidecarThatTheApiServerRefusesCostsOnlyItsTask) {
  EXPECT_EQ(errors_of(batch_job("big", 9) + R"(---
apiVersion: muster/v1
kind: Scenario
workloads:
  - name: task
    flyte:
      podTemplate:
        podSpec: {containers: [{name: primary}, {name: side, resources: {requests: {cpu: 1}}}]}
)"),
            "big never-fits, task not-checked");
}

TEST(NotChecked, ReportsAFileThatCannotBeParsedUnlessItMayBeTheCluster) {
  TempFolder folder;
  const std::string nodes = folder.write("nodes.yaml", kNode);
  const std::string jobs = folder.write("jobs.yaml", batch_job("big", 9));
  const std::string broken = folder.write("broken.yaml", "kind: Job\nspec: [\n");
  const std::string queues = folder.write("queues.yaml", "kind: Queue\nspec: [\n");
  EXPECT_EQ(errors_in(call({"check", nodes, jobs, broken, "-o", "json"})),
            "big never-fits, broken.yaml not-checked");
  EXPECT_EQ(call({"check", nodes, jobs, queues}).status, 2);
  EXPECT_EQ(call({"check", jobs, broken}).status, 2);
  EXPECT_EQ(call({"check", nodes, jobs, folder.path("absent.yaml")}).status, 2);
}

TEST(NotChecked, ReportsASubfolderThatIsNotRead) {
  TempFolder folder;
  folder.write("a.yaml", kNode + batch_job("sound", 1));
  std::filesystem::create_directory(folder.path("more"));
  folder.write("more/b.yaml", batch_job("other", 1));
  EXPECT_EQ(errors_in(call({"check", folder.path(), "-o", "json"})), "more/ not-checked");
  EXPECT_EQ(call({"check", folder.path(), folder.path("more")}).status, 0);
}

TEST(NotChecked, ALeftOutJobCanBeWaivedAndIsNewWhenItChanges) {
  TempFolder folder;
  const std::string nodes = folder.write("nodes.yaml", kNode);
  const std::string old = folder.write("old.yaml", app_wrapper(1) + batch_job("j", 9));
  const auto beside_old = [&](const std::string& objects) {
    return call({"check", nodes, folder.write("new.yaml", objects), "--base", old, "-o", "json"});
  };
  EXPECT_EQ(errors_in(beside_old("# moved\n" + app_wrapper(1))), "");
  const Reply changed = beside_old(app_wrapper(2) + batch_job("j", 9, "tolerations: 3,"));
  EXPECT_EQ(errors_in(changed), "j not-checked, set not-checked");
  EXPECT_THAT(changed.json()["resolved"], testing::IsEmpty());
  EXPECT_THAT(changed.json()["changes"], testing::IsEmpty());

  const std::string set = folder.write("set.yaml", app_wrapper(1));
  const Reply waived = call({"check", nodes, set, "--waive", "not-checked:set", "-o", "sarif"});
  EXPECT_EQ(waived.status, 0);
  const nlohmann::json result = waived.json()["runs"][0]["results"][0];
  EXPECT_EQ(result["locations"][0]["physicalLocation"]["region"]["startLine"], 2);
  EXPECT_EQ(result["suppressions"].size(), 1);
  EXPECT_THAT(call({"check", nodes, set}).out, HasSubstr("0 workloads, and could not check 1"));
}

TEST(NotChecked, SaysThatFitWasNotJudgedWithoutNodes) {
  TempFolder folder;
  const std::string jobs = folder.write("jobs.yaml", batch_job("j", 1));
  EXPECT_THAT(call({"check", jobs}).out, HasSubstr("fit was not judged"));
  EXPECT_THAT(call({"check", jobs, folder.write("n.yaml", kNode)}).out,
              Not(HasSubstr("not judged")));
}

}  // namespace
}  // namespace muster::test::gate
