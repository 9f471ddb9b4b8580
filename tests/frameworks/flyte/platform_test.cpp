// Flyte's configuration in the forms in which users have it, and the quotas of its projects.

#include "document/json.hpp"
#include "import/override.hpp"
#include "import/redaction/redaction.hpp"
#include "tests/frameworks/flyte/tasks.hpp"

namespace muster::test::flyte {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string config(const std::string& settings) { return "flyteConfig: " + settings + "\n"; }

std::string config_map(const std::string& metadata, const std::string& file,
                       const std::string& text) {
  std::string document =
      "\n---\nkind: ConfigMap\nmetadata: {" + metadata + "}\ndata:\n  " + file + ": |\n";
  for (const std::string_view line : split(text, '\n'))
    document += "    " + std::string(line) + "\n";
  return document;
}

std::string quotas_of(const Built& built) {
  Texts parts;
  for (const QuotaLimit& each : built.scenario().admission.quotas)
    parts.push_back(each.name_space + " " + each.measure + " " + each.hard.text());
  return joined(parts, ", ");
}

const std::string kQuotaTemplate =
    "apiVersion: v1\nkind: ResourceQuota\nmetadata:\n  name: cap\n  namespace: {{ namespace }}\n"
    "spec:\n  hard:\n    limits.cpu: {{ quotaCpu }}";

std::string with_quota_template(const std::string& body) {
  return body + config_map("name: clusterresource-template", "cap.yaml", kQuotaTemplate);
}

TEST(FlyteCharts, LieUnderTheirValuesAsFlyteConfigOrAmongTheInputs) {
  struct Case {
    std::string values;
    std::string requests;
    bool refuses_three_cpus;
  };
  const std::vector<Case> cases = {
      {"{flytepropeller: {replicaCount: 2}}", "cpu 100m, memory 500Mi", true},
      {"{flyte-core: {configmap: {}}}", "cpu 100m, memory 500Mi", true},
      {"{flyte: {configmap: {}}}", "cpu 100m, memory 200Mi", true},
      {"{configuration: {inline: {}}}", "cpu 2, memory 200Mi", true},
      {"{flyte-binary: {enabled: true}}", "cpu 500m, memory 1Gi", false},
      // Helm removes a default that is set to null, which uncovers FlyteAdmin's own.
      {"{configmap: {task_resource_defaults: {task_resources: {defaults: {cpu: null}}}}}",
       "cpu 2, memory 500Mi", true},
      // FlyteAdmin's settings are elsewhere.
      {"{flyteadmin: {enabled: false}, configmap: {}}", "cpu 2, memory 200Mi", false},
      {"{configuration: {inlineConfigMap: more}}", "cpu 2, memory 200Mi", false},
  };
  for (const Case& c : cases) {
    SCOPED_TRACE(c.values);
    EXPECT_EQ(Built(config(c.values) + task("")).requests("task"), c.requests);
    EXPECT_EQ(Built(task("") + "---\n" + c.values).requests("task"), c.requests);
    const std::string large = config(c.values) + task("requests: {cpu: 3}");
    if (c.refuses_three_cpus) {
      EXPECT_THAT(refusal_of(large), HasSubstr("above the platform's limit of 2"));
    } else {
      EXPECT_EQ(amount_of(requests_of(Built(large)["task"].pod), "cpu"), Quantity::whole(3));
    }
  }
}

TEST(FlyteCharts, DeliverOnlyWhatTheyRender) {
  const Built misplaced(config("{configmap: {k8s: {task_resources: {defaults: {cpu: 1}}}}}") +
                        task(""));
  EXPECT_EQ(misplaced.requests("task"), "cpu 100m, memory 500Mi");
  EXPECT_THAT(misplaced.warnings(), HasSubstr("move it under configmap.task_resource_defaults"));
  const std::string spark =
      "{sparkoperator: {plugin_config: {plugins: {spark: {spark-config-default: "
      "[{spark.executor.instances: 5}]}}}}}";
  const std::string job = task("type: spark");
  EXPECT_EQ(Built(config(spark) + job).roles(), Built(job).roles());
  EXPECT_EQ(Built(config("[" + spark + ", {sparkoperator: {enabled: true}}]") + job).roles(),
            "driver 1, executor 5");
}

TEST(FlyteSettings, MergeMapsAndReplaceLists) {
  const auto selector = [](const std::string& first, const std::string& second) {
    const std::string start = "{plugins: {k8s: {default-node-selector: ";
    return Built(config("[" + start + first + "}}}, " + start + second + "}}}]") + task(""))
        .selector("task");
  };
  EXPECT_EQ(selector("{a: x, b: x}", "{b: z}"), "a=x b=z");
  EXPECT_EQ(selector("[{a: x}]", "[{b: z}]"), "b=z");
}

TEST(FlyteSettings, MatchInAnyCaseAndAreIgnoredIfUnknown) {
  const Built built(
      config(
          "{task_resources: {Defaults: {CPU: 1, ephemeralstorage: 1Gi, ephemeral-storage: 9Gi}}}") +
      task(""));
  EXPECT_EQ(built.requests("task"), "cpu 1, ephemeral-storage 1Gi, memory 200Mi");
  EXPECT_THAT(built.warnings(), HasSubstr("Flyte ignores the key \"ephemeral-storage\""));
}

TEST(FlyteSettings, BoundTasksOnlyIfFlyteAdminsAreAmongThem) {
  const std::string large = task("requests: {cpu: 64}");
  const Built unknown(k8s("default-cpus: 100m") + large);
  EXPECT_EQ(unknown.requests("task"), "cpu 64, memory 200Mi");
  EXPECT_THAT(assumptions_of(unknown), HasSubstr("limits that allow every task"));
  EXPECT_THAT(unknown.warnings(), HasSubstr("default-cpus does nothing"));
  EXPECT_THAT(refusal_of(large + config_map("name: flyte-admin-base-config", "server.yaml",
                                            "flyteadmin: {profilerPort: 1}")),
              HasSubstr("above the platform's limit of 2"));
}

TEST(FlyteSettings, CanMakeTasksInterruptibleByDefault) {
  const std::string platform = k8s(kSpot, "flyteadmin: {interruptible: true}");
  EXPECT_EQ(Built(platform + task("")).tolerations("task"), "spot");
  EXPECT_EQ(Built(platform + task("interruptible: false")).tolerations("task"), "");
}

TEST(FlyteSettings, AreNotMissedInAChartThatHasNone) {
  const Files files = {{"c.yaml", "{kind: Service, metadata: {name: a, namespace: flyte}}"}};
  EXPECT_THAT(Built(config("c.yaml") + task(""), files).warnings(), HasSubstr("no settings"));
}

TEST(FlyteProjects, HaveTheChartsQuotaForTheirDomain) {
  const std::string values = config("{configmap: {}}");
  EXPECT_EQ(quotas_of(Built(values + task_in("ml-production"))),
            "ml-production limits.cpu 5, ml-production limits.memory 4000Mi");
  EXPECT_EQ(quotas_of(Built(values + task_in("a-b-staging"))),
            "a-b-staging limits.cpu 2, a-b-staging limits.memory 3000Mi");
  EXPECT_EQ(quotas_of(Built(config("{cluster_resource_manager: {enabled: false}}") +
                            task_in("ml-production"))),
            "");
  const Built elsewhere(values + task(""));
  EXPECT_EQ(quotas_of(elsewhere), "");
  EXPECT_THAT(assumptions_of(elsewhere), HasSubstr("a project's namespace is PROJECT-DOMAIN"));
  // The cluster's own object has the values of the project.
  EXPECT_EQ(quotas_of(Built(values + task_in("ml-production") +
                            "---\n{kind: ResourceQuota, metadata: {name: project-quota, namespace: "
                            "ml-production}, spec: {hard: {limits.cpu: 99}}}")),
            "ml-production limits.cpu 99");
}

TEST(FlyteProjects, FillTemplatesFromTheDomainsDataAndThenTheCommonData) {
  const std::string platform = config(
      "{namespace_mapping: {template: '{{ domain }}'}, domains: [{id: a, name: a}, {id: b, name: "
      "b}], cluster_resources: {templateData: [{quotaCpu: {value: 3}}], customData: [{a: "
      "[{quotaCpu: {value: 7}}]}]}}");
  EXPECT_EQ(quotas_of(Built(with_quota_template(platform + task_in("a")))), "a limits.cpu 7");
  EXPECT_EQ(quotas_of(Built(with_quota_template(platform + task_in("b")))), "b limits.cpu 3");
  const Files files = {
      {"t.json", R"({"id": {"project": "p", "domain": "a"}, "type": "container"})"}};
  EXPECT_EQ(quotas_of(Built(with_quota_template(platform + task("file: t.json")), files)),
            "a limits.cpu 7");
}

TEST(FlyteProjects, GoWithoutATemplateWhosePlaceholderWasLowerCased) {
  const Built built(with_quota_template(
      config("{cluster_resources: {customData: {staging: {quotaCpu: {value: 7}}}}}") +
      task_in("ml-staging")));
  EXPECT_EQ(quotas_of(built), "");
  EXPECT_THAT(built.warnings(), HasSubstr("\"quotaCpu\" has no value"));
}

TEST(FlyteProjects, CanHaveAPodTemplateOfTheirOwn) {
  const Built built(task_in("ml-ops-staging", "pod_template_name: t") +
                    config_map("name: flyte-templates", "t.yaml",
                               "kind: PodTemplate\nmetadata: {name: t}\ntemplate:\n  spec:\n    "
                               "nodeSelector:\n      team: {{ project }}"));
  EXPECT_EQ(built.selector("task"), "team=ml-ops");
}

// 4000Mi holds four tasks of 1000Mi, so ten take three rounds.
TEST(FlyteProjects, RunOnlyAsManyTasksAsTheirQuotaHolds) {
  const Play run(config("{configmap: {}}") +
                 "nodePools: [{name: n, count: 1, allocatable: {cpu: 64, memory: 256Gi}}]\n" +
                 one("namespace: ml-production, count: 10, runtime: 1h, flyte: {requests: {mem: "
                     "1000Mi}}"));
  EXPECT_NEAR(run["makespan"], 3 * 3600, 60);
}

TEST(FlyteProjects, AdmitTheContainersThatOperatorsAdd) {
  for (const std::string settings :
       {"type: pytorch, task_config: {num_workers: 1}", "type: mpi, task_config: {num_workers: 1}",
        "type: ray, task_config: {enable_autoscaling: true, worker_node_config: [{group_name: g, "
        "replicas: 1}]}"}) {
    const Built built(config("{configmap: {}}") + task_in("ml-production", settings));
    ASSERT_EQ(built.scenario().admission.quotas.size(), 2);
    for (const QuotaLimit& quota : built.scenario().admission.quotas) {
      for (const Role& role : built.job().roles) EXPECT_FALSE(quota.is_unstated_in(role.pod));
    }
  }
}

TEST(FlyteProjects, KeepTheirQuotasAndNoSecretsWhenRedacted) {
  const Override given = Override::parse(
      "flyteConfig={cluster_resource_manager: {config: {cluster_resources: {customData: [{staging: "
      "[{quotaCpu: {value: 7}}, {token: {value: HUSH}}]}]}}, templates: [{key: cap, value: " +
      json_text(Value::scalar({}, "", kQuotaTemplate + " # HUSH")) +
      R"(}, {key: s, value: "kind: Secret\nstringData: {a: HUSH}"}]}})");
  const std::string shown = json_text(redacted(given.value, given.path, "X"));
  EXPECT_THAT(shown, Not(HasSubstr("HUSH")));
  EXPECT_EQ(quotas_of(Built(config(shown) + task_in("ml-staging"))), "ml-staging limits.cpu 7");
}

}  // namespace
}  // namespace muster::test::flyte
