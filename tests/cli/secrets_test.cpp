#include "document/json.hpp"
#include "import/redaction/redaction.hpp"
#include "tests/support/built.hpp"
#include "tests/support/experiments.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// Each job is a driver and two executors of one CPU. Two run at once, so they need three nodes.
const std::string kSparkOnPairs = R"(horizon: 2h
nodePools: [{name: n, count: 4, allocatable: {cpu: 2, memory: 16Gi}, pricePerHour: 1}]
workloads:
- {name: spark, arrivals: {every: 10m}, runtime: 15m, spark: {conf: {spark.executor.instances: 2}}}
objectives: [{metric: wait.max, atMost: 1s}]
)";

class Secrets : public Experiment {
 protected:
  // All that a command prints in any form, and all that it writes.
  std::string everything_from(const std::string& command, const Texts& flags) {
    std::string all;
    for (const char* format : {"table", "json", "markdown"}) {
      const Reply reply =
          ask(command, kSparkOnPairs, flags + Texts{"-o", format, "--out", folder.path(command)});
      EXPECT_EQ(reply.status, 0) << reply.err;
      all += reply.out + reply.err;
    }
    for (const std::string& name : folder.list(command)) all += folder.read(command + "/" + name);
    return all;
  }
};

TEST(Redaction, KeepsWhatIsReadAndNothingElse) {
  struct Case {
    std::string setting;
    std::string shown;
  };
  const std::vector<Case> cases = {
      {"nodePools.conf.count=3", "3"},
      {"workloads.flyte.runtime={lognormal: {median: 1m, p95: 2m}}",
       R"({"lognormal": {"median": "1m", "p95": "2m"}})"},
      {R"(workloads.a.spark.conf["spark.executor.memory"]=4g)", R"("4g")"},
      {R"(workloads.*.spark.conf["spark.dynamicAllocation.pin"]=1234)", R"("X")"},
      {"workloads.a.spark.conf={spark.master: 'k8s://https://u:p@h', spark.a=b}",
       R"({"spark.master": "k8s://...@h"})"},
      {"workloads[0].annotations={a: b, volcano.sh/queue-name: q, volcano.sh/b: c}",
       R"({"a": "X", "volcano.sh/queue-name": "q", "volcano.sh/b": "X"})"},
      {"workloads.a.spark=T=1 spark-submit --num-executors=3 -c a=b --jars j https://h/a.py?s=1 k",
       R"("spark-submit --num-executors 3 -c a=X --jars X X X")"},
      {"workloads.a.spark.submit=--conf 'spark.driver.cores= 2' etl.py",
       R"("spark-submit --conf \"spark.driver.cores= 2\" etl.py")"},
      {"objects.Job.j.spec.template.spec.containers.env.resources.limits.cpu=500m", R"("500m")"},
      {"objects.Job.j.spec.template.spec.containers.c.env.cpu.value=4", R"("X")"},
      {"objects.Job.j.spec.template.spec.containers.c.args=[1, b]", R"(["X", "X"])"},
      {"objects.SparkApplication.s.spec.*.memory=4g", R"("4g")"},
      {"objects.SparkApplication.s.spec.hadoopConf={name: a}", R"({"name": "X"})"},
      {"objects.Secret.s.data={value: a}", R"({"value": "X"})"},
      {R"(objects.ConfigMap.c.data["volcano-scheduler.conf"].tiers[0].plugins.sla.arguments=)"
       "{sla-waiting-time: 1h, extender.token: t}",
       R"({"sla-waiting-time": "1h", "extender.token": "X"})"},
      {"workloads.a.tron={executor: spark, pool: p, env: {pool: a}, spark_args: {k: v}}",
       R"({"executor": "spark", "pool": "p", "env": {"pool": "X"}, "spark_args": {"k": "X"}})"},
      {"flyteConfig={db: {name: a}, plugins: {k8s: {default-cpus: 1m, default-env-vars: [A: b]}}}",
       R"({"db": {"name": "X"}, "plugins": {"k8s": {"default-cpus": "1m", )"
       R"("default-env-vars": [{"A": "X"}]}}})"},
      {"variants=[{name: v, set: {drain: 1h, workloads.a.annotations.k: b}}]",
       R"([{"name": "v", "set": {"drain": "1h", "workloads.a.annotations.k": "X"}}])"},
  };
  for (const Case& each : cases) {
    const Override given = Override::parse(each.setting);
    EXPECT_EQ(json_text(redacted(given.value, given.path, "X")), each.shown) << each.setting;
  }
}

TEST_F(Secrets, StayOutOfEveryAnswerAndFile) {
  const std::string key = R"(workloads.spark.spark.conf["spark.ssl.keyPassword"])";
  const Texts set = {
      "--set", key + "=HUSH",
      "--set", "workloads.spark.spark.conf.k=!HUSH",
      "--set", "workloads.spark.spark.submit=--conf spark.a=HUSH --driver-memory 3g a.jar"};
  const std::vector<std::pair<std::string, Texts>> commands = {
      {"run", {}},
      {"compare",
       {"--runs", "2", "--variant", "v:" + key + "=HUSH2", "--sweep", key + "=HUSH,HUSH1"}},
      {"plan", {"--vary", "nodePools.n.count=1..4", "--vary", key + "=HUSH,HUSH1"}}};
  for (const auto& [command, flags] : commands) {
    const std::string all = everything_from(command, set + flags);
    EXPECT_EQ(all.find("HUSH"), std::string::npos) << command;
    EXPECT_NE(all.find("--driver-memory 3g"), std::string::npos) << command;
  }
  EXPECT_THAT(folder.read("compare/summary.json"), HasSubstr("=<redacted-2>"));

  const nlohmann::json again = call({"run", folder.path("plan/plan.yaml"), "-o", "json"}).json();
  EXPECT_EQ(again["objectives"][0]["met"], true);
  EXPECT_THAT(folder.read("plan/plan.yaml"), HasSubstr(R"("nodePools.n.count": 3)"));
  EXPECT_THAT(call({"render", folder.path("plan/plan.yaml")}).out, HasSubstr("3072 heap"));
}

TEST_F(Secrets, StayOutOfMessages) {
  const std::string spark = "workloads.spark.spark.";
  const std::vector<std::pair<Texts, std::string>> cases = {
      {{"--set", spark + "conf.key:HUSH"}, "conf.key:...: there is no value"},
      {{"--set", spark + "conf[\"key=HUSH"}, "there is no value"},
      {{"--set", spark + "conf=HUSH"}, "conf is a single value, but should be a map"},
      {{"--set", spark + "conf=[key=HUSH]"}, "should be a map"},
      {{"--set", spark + "conf={key:HUSH}"}, "no space after its colon"},
      {{"--set", spark + "conf.key=*HUSH"}, "this is not YAML"},
      {{"--set", spark + "conf.key=\u201CHUSH\u201D"}, "key is in curly quotation marks"},
      {{"--set", "nodePools.n.count=3,key=HUSH"}, "count is \"3,key=...\""},
      {{"--set", "include=['https://u:HUSH@h/a.yaml?sig=HUSH']"}, "https://...@h/a.yaml?..."},
      {{"--set", spark + "submit=--conf spark.key:HUSH"}, "\"spark.key:...\" has no value"},
      {{"--set", spark + "submit=--conf HUSH"}, "the word after a --conf has no value"},
      {{"--set", spark + "submit=--conf spark.key= HUSH --conf a=b"},
       "after the setting spark.key"},
      {{"--set", spark + "submit=-Dkey=HUSH"}, "no option \"-D...\""},
      {{"--set", spark + "submit=a.jar --conf=key=HUSH"}, "--conf=... follows the main file"},
      {{"--set", spark + "submit=--executor-memory 4g,key=HUSH"}, "is \"4g,key=...\""},
      {{"--variant", "key=HUSH"}, "has no name"},
      {{"--conf=key=HUSH"}, "\"--conf=...\" is not expected"},
      {{"key=HUSH"}, "key=...: cannot read it"},
  };
  for (const auto& [flags, message] : cases) {
    const Reply reply =
        ask("compare", kSparkOnPairs, flags + Texts{"--runs", "1", "--sweep", "drain=1d"});
    EXPECT_THAT(reply.err, HasSubstr(message));
    EXPECT_THAT(reply.err + reply.out, Not(HasSubstr("HUSH")));
  }
  folder.write("job.conf", "spark.key=-----BEGIN\nHUSH==\n");
  const Reply stray = ask("check", one("spark: job.conf"));
  EXPECT_THAT(stray.out, HasSubstr("job.conf:2: warning: a: Spark ignores a key with no value"));
}

TEST_F(Secrets, RenderPrintsOnlyAnnotationsThatBearOnScheduling) {
  const nlohmann::json pods = answer("render", one(R"(annotations: {token: HUSH,
      volcano.sh/token: HUSH, karpenter.sh/do-not-disrupt: "true", yunikorn.apache.org/task-groups:
      '[{"name": "w", "minMember": 1, "minResource": {"cpu": 1}, "annotations": {"a": "HUSH"}}]'},
      gang: {roles: [{name: w, requests: {cpu: 1}}]})"))["items"];
  EXPECT_THAT(pods.dump(), Not(HasSubstr("HUSH")));
  const nlohmann::json& annotations = pods.back()["metadata"]["annotations"];
  EXPECT_EQ(annotations.size(), 2);
  EXPECT_EQ(annotations["karpenter.sh/do-not-disrupt"], "true");
  EXPECT_THAT(annotations["yunikorn.apache.org/task-groups"].get<std::string>(),
              HasSubstr(R"("minMember": 1)"));
}

TEST_F(Secrets, InitCopiesNoKeyForItsPrefix) {
  const Reply reply = call({"init", folder.write("dump.yaml", R"(
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: s}
spec:
  sparkConf:
    spark.dynamicAllocation.executorIdleTimeout: 77s
    spark.dynamicAllocation.token: HUSH
    spark.kubernetes.allocation.token: HUSH
    spark.memory.offHeap.token: HUSH
    spark.executor.memoryOverheadToken: HUSH
    spark.kubernetes.podgroup.min.token: HUSH
    spark.kubernetes.driver.annotation.yunikorn.apache.org/task-group-token: HUSH
  driver:
    annotations:
      yunikorn.apache.org/task-groups: >-
        [{"name": "w", "minMember": 1, "minResource": {"cpu": 1}, "annotations": {"a": "HUSH"}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: schedulers}
data:
  volcano-scheduler.conf: |
    actions: enqueue, allocate
    tiers: [{plugins: [{name: binpack, arguments: {binpack.weight: 37, token: HUSH}}]}]
  queues.yaml: |
    partitions: [{name: default, usergroupresolver: {password: HUSH}, queues: [{name: team}]}]
)")});
  EXPECT_THAT(reply.out + reply.err, Not(HasSubstr("HUSH")));
  EXPECT_THAT(reply.out, testing::AllOf(HasSubstr("77s"), HasSubstr("binpack.weight: 37"),
                                        HasSubstr("team"), HasSubstr("minResource")));
}

}  // namespace
}  // namespace muster::test
