#include "tests/frameworks/flyte/tasks.hpp"
#include "tests/support/command.hpp"

namespace muster::test::flyte {
namespace {

// The rules that `check` reports, other than those about nodes.
std::string traps_in(const std::string& body) {
  TempFolder folder;
  const nlohmann::json result =
      call({"check", folder.write("s.yaml", "apiVersion: muster/v1\nkind: Scenario\n" + body), "-o",
            "json"})
          .json();
  Texts rules;
  for (const auto& finding : result["findings"]) {
    EXPECT_NE(finding["remedy"], "");
    rules.push_back(finding["rule"]);
  }
  return joined(rules, " ");
}

struct TrapCase {
  std::string rule;
  std::string trapped;
  // The same scenario after the finding's remedy.
  std::string remedied;
};

void expect_found_and_remedied(const std::vector<TrapCase>& cases) {
  for (const TrapCase& c : cases) {
    EXPECT_EQ(traps_in(c.trapped), c.rule) << c.trapped;
    EXPECT_EQ(traps_in(c.remedied), "") << c.remedied;
  }
}

TEST(FlyteTraps, InTheConfigurationAreNamedUntilTheyAreRemedied) {
  const std::string usual = k8s("default-pod-template-name: t") + task_in("ml-production");
  const std::string off_spot =
      k8s("non-interruptible-node-selector-requirement: {key: spot, operator: DoesNotExist}") +
      task("pod_template_name: t");
  const std::string amd = k8s("gpu-resource-name: amd.com/gpu");
  expect_found_and_remedied({
      {"flyte-lower-cased-key", k8s("default-node-selector: {nodeGroup: a}") + task(""),
       k8s("default-node-selector: [{nodeGroup: a}]") + task("")},
      {"flyte-lower-cased-key",
       k8s("interruptible-node-selector: {a.io/capacityType: b}") + task("interruptible: true"),
       k8s("interruptible-node-selector: {a.io/capacityType: b}") + task("")},
      {"flyte-template-ignored", usual + pod_template("t, namespace: ml-staging", ""),
       usual + pod_template("t, namespace: flyte", "")},
      {"flyte-affinity-bypassed", off_spot + pod_template("t", requiring("a")),
       off_spot + pod_template("t", "nodeSelector: {a: b}")},
      {"flyte-gpu-name", amd + task("limits: {gpu: 1}"),
       amd + task("limits: {gpu: 1}, pod_template: {}")},
      {"flyte-evictable", k8s("default-annotations: {a: b}") + task(""),
       k8s("default-annotations: {a: b, cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}") +
           task("")},
  });
}

TEST(FlyteTraps, InATaskAreNamedUntilTheyAreRemedied) {
  const auto sidecar = [](const std::string& resources, const std::string& more = "") {
    return task(more + "pod_template: {pod_spec: {containers: [{name: s, resources: {" + resources +
                "}}]}}");
  };
  const std::string sized = "requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 1, memory: 1Gi}";
  const std::string primary = "containers: [{name: primary, resources: {" + sized + "}}";
  const std::string ray = "type: ray, task_config: {shutdown_after_job_finishes: true}";
  const std::string gpu = "{key: nvidia.com/gpu, operator: Exists}";
  const std::string by_resource = k8s("resource-tolerations: {nvidia.com/gpu: [" + gpu + "]}");
  const std::string dask = "type: dask, task_config: {workers: {limits: {gpu: 1}}}";
  const std::string init =
      "pod_template: {pod_spec: {init_containers: [{name: i, restart_policy: Always}]}}, ";
  const std::string mpi = task("type: mpi, task_config: {num_workers: 1}");
  expect_found_and_remedied({
      {"flyte-zero-limit", sidecar(""), sidecar(sized)},
      {"flyte-zero-limit", sidecar("limits: {cpu: 1, memory: 1Gi}"), sidecar("", "type: spark, ")},
      {"flyte-resources-cut", k8s("", kLimits) + task("limits: {cpu: 8}"),
       k8s("", kLimits) + task("limits: {cpu: 4}")},
      {"flyte-resources-cut", task("overrides: {requests: {cpu: 8}}"),
       task("overrides: {requests: {cpu: 8}, limits: {cpu: 8}}")},
      {"flyte-resources-copied",
       sidecar("", "pod_template_name: t, ") + pod_template("t", primary + "]"),
       sidecar(sized, "pod_template_name: t, ") + pod_template("t", primary + ", {name: s}]")},
      {"flyte-resources-copied", task(init + "overrides: {limits: {cpu: 8}}"),
       task(init + "limits: {cpu: 8}")},
      {"flyte-resources-copied", task(ray + ", limits: {gpu: 1}"), task(ray)},
      {"flyte-missing-toleration", by_resource + task(dask),
       by_resource + task(dask + ", pod_template: {pod_spec: {tolerations: [" + gpu + "]}}")},
      {"flyte-missing-toleration",
       k8s("add-tolerations-for-extended-resources: [nvidia.com/gpu]") + task("limits: {gpu: 1}"),
       by_resource + task("limits: {gpu: 1}")},
      {"pods-outlive-job", task("type: ray"), task(ray)},
      {"pods-outlive-job", mpi, k8s("delete-resource-on-finalize: true") + mpi},
  });
}

}  // namespace
}  // namespace muster::test::flyte
