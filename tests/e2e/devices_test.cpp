#include <fmt/format.h>
#include <gmock/gmock.h>

#include "document/json.hpp"
#include "document/yaml.hpp"
#include "import/snapshot/contents.hpp"
#include "tests/support/initialised.hpp"
#include "tests/support/recorded_test.hpp"

namespace muster::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

std::string dra_object(const std::string& kind, const std::string& name, const std::string& spec,
                       const std::string& more = "") {
  return fmt::format(
      "---\n{{apiVersion: resource.k8s.io/v1, kind: {}, metadata: {{name: {}}}, spec: {{{}}}, "
      "{}}}\n",
      kind, name, spec, more);
}

// A GPU for each letter of `models`.
std::string node_with_gpus(const std::string& name, const std::string& models,
                           const std::string& more = "") {
  std::string devices;
  for (std::size_t index = 0; index < models.size(); ++index) {
    devices += fmt::format(
        "{{name: g{0}, attributes: {{model: {{string: {1}}}, uuid: {{string: {2}-{0}}}}}, {3}}},",
        index, models[index], name, more);
  }
  return "---\n{apiVersion: v1, kind: Node, metadata: {name: " + name +
         "}, status: {allocatable: {cpu: 8}}}\n" +
         dra_object("ResourceSlice", name,
                    fmt::format("driver: d, nodeName: {0}, pool: {{name: {0}}}, devices: [{1}]",
                                name, devices));
}

std::string cel_selector(const std::string& expression) {
  return "selectors: [{cel: {expression: \"" + expression + "\"}}]";
}

std::string of_model(const std::string& model) {
  return cel_selector("device.attributes['d'].model == '" + model + "'");
}

std::string gpu_request(const std::string& fields) {
  return "devices: {requests: [{name: r, exactly: {deviceClassName: gpu, " + fields + "}}]}";
}

std::string gpu_template(const std::string& name, const std::string& fields) {
  return dra_object("ResourceClaimTemplate", name, "spec: {" + gpu_request(fields) + "}");
}

std::string from_template(const std::string& name) {
  return "resourceClaims: [{name: c, resourceClaimTemplateName: " + name + "}]";
}

std::string from_claim(const std::string& name) {
  return "resourceClaims: [{name: c, resourceClaimName: " + name + "}]";
}

std::string claiming_job(const std::string& name, int pods, const std::string& spec,
                         const std::string& requests = "cpu: 1") {
  return fmt::format(
      "---\n{{apiVersion: batch/v1, kind: Job, metadata: {{name: {0}}}, spec: {{parallelism: {1}, "
      "completions: {1}, template: {{spec: {{containers: [{{name: m, resources: {{requests: "
      "{{{3}}}}}}}], {2}}}}}}}}}\n",
      name, pods, spec, requests);
}

std::string claiming_pod(const std::string& name, const std::string& spec,
                         const std::string& status = "") {
  return fmt::format(
      "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {}, uid: u}}, spec: {{containers: "
      "[{{name: m}}], {}}}, status: {{{}}}}}\n",
      name, spec, status);
}

// It holds the first two GPUs of the node a.
std::string allocated_claim(const std::string& name) {
  return dra_object("ResourceClaim", name, gpu_request("count: 2"),
                    "status: {allocation: {devices: {results: [{driver: d, pool: a, device: g0}, "
                    "{driver: d, pool: a, device: g1}]}}}");
}

const std::string kHourLongJobs =
    "apiVersion: muster/v1\nkind: Scenario\noverlays: [{match: {workload: '*'}, runtime: 1h}]\n";
const std::string kGpuClass =
    dra_object("DeviceClass", "gpu", cel_selector("device.driver == 'd'"));
const std::string kTwoNodes = kGpuClass + node_with_gpus("a", "AAAA") + node_with_gpus("b", "HHHH");

class Devices : public RecordedTest {
 protected:
  Reply reply_to(std::vector<std::string> command, const std::string& objects) {
    command.insert(command.end(), {folder.write("in.yaml", kHourLongJobs + objects), "-o", "json"});
    return call(command);
  }

  json metrics_of(const std::string& objects) {
    const Reply reply = reply_to({"run"}, objects);
    EXPECT_EQ(reply.status, 0) << reply.err;
    return reply.json()["metrics"];
  }

  double hours_of(const std::string& objects) {
    return metrics_of(objects)["makespan"].get<double>() / 3600;
  }

  // "OUTCOME CAUSE: MESSAGE" of the job j.
  std::string verdict_on(const std::string& objects, const std::string& flag = "--job") {
    const Reply reply = reply_to({"explain", flag, "j"}, objects);
    EXPECT_EQ(reply.status, 0) << reply.err;
    const json verdict = reply.json()["verdict"];
    return fmt::format("{} {}: {}", verdict["outcome"].get<std::string>(),
                       verdict["cause"].is_null() ? "-" : verdict["cause"].get<std::string>(),
                       verdict["message"].get<std::string>());
  }
};

TEST_F(Devices, AreSharedOutAmongPods) {
  const std::string six = claiming_job("j", 6, from_template("t"));
  const json metrics = metrics_of(kTwoNodes + gpu_template("t", "count: 2") + six);
  EXPECT_EQ(metrics["makespan"], 7200);
  EXPECT_EQ(metrics["resourceHours"]["gpu devices"]["allocated"], 12);
  EXPECT_EQ(hours_of(kTwoNodes + gpu_template("t", "count: 3") + six), 3);
  EXPECT_EQ(hours_of(kTwoNodes + gpu_template("t", "allocationMode: All") + six), 3);
  EXPECT_EQ(hours_of(kTwoNodes + gpu_template("t", "count: 2, " + of_model("H")) + six), 3);
  EXPECT_EQ(hours_of("scheduler: volcano\n" + kTwoNodes + gpu_template("t", "count: 2") + six), 2);
}

TEST_F(Devices, OfOverlappingClassesAreGivenOutOnce) {
  const std::string objects =
      kGpuClass + node_with_gpus("b", "HHHH") + node_with_gpus("a", "A") +
      dra_object("DeviceClass", "large", of_model("H")) + gpu_template("any", "count: 4") +
      dra_object("ResourceClaimTemplate", "large",
                 "spec: {devices: {requests: [{name: r, deviceClassName: large, count: 4}]}}") +
      claiming_job("j", 1, from_template("any")) + claiming_job("k", 1, from_template("large"));
  EXPECT_EQ(hours_of(objects), 2);
}

TEST_F(Devices, OfAPoolArePublishedOnEachOfItsNodes) {
  const std::string pool =
      "nodePools: [{name: p, count: 3, allocatable: {cpu: 8}, devices: [{driver: d, count: 2, "
      "attributes: {model: H}}, {driver: d, count: 4, attributes: {model: A}}]}]\n";
  EXPECT_EQ(hours_of(pool + kGpuClass + gpu_template("t", of_model("H")) +
                     claiming_job("j", 18, from_template("t"))),
            3);
}

TEST_F(Devices, OfASharedClaimAreTakenOnceAndKeepItsPodsOnOneNode) {
  const auto sharing = [](const std::string& name, int pods) {
    return dra_object("ResourceClaim", name, gpu_request("count: 3")) +
           claiming_job(name, pods, from_claim(name));
  };
  const json metrics = metrics_of(kTwoNodes + sharing("j", 8));
  EXPECT_EQ(metrics["makespan"], 3600);
  EXPECT_EQ(metrics["resourceHours"]["gpu devices"]["allocated"], 3);
  // A node has eight cores.
  EXPECT_EQ(hours_of(kTwoNodes + sharing("j", 9)), 2);
  EXPECT_EQ(hours_of(kTwoNodes + sharing("j", 2) + sharing("k", 2)), 1);
  EXPECT_EQ(hours_of(kTwoNodes + sharing("j", 2) + sharing("k", 2) + sharing("l", 2)), 2);
}

TEST_F(Devices, OfADumpComeFreeWhenTheirPodEnds) {
  const std::string cluster = kGpuClass + node_with_gpus("a", "AAAA") + allocated_claim("made") +
                              gpu_template("t", "count: 3") +
                              claiming_job("j", 1, from_template("t"));
  const std::string holder =
      claiming_pod("holder", "nodeName: a, " + from_template("gone"),
                   "phase: Running, resourceClaimStatuses: [{name: c, resourceClaimName: made}]");
  EXPECT_EQ(hours_of(cluster + holder), 2);
  EXPECT_THAT(verdict_on(cluster + holder), HasSubstr("device: "));
  EXPECT_THAT(verdict_on(cluster + holder),
              HasSubstr("needs 3 gpu devices for 1 worker pod, and 2 is free"));
  EXPECT_THAT(verdict_on(cluster), HasSubstr("unknown device: "));
}

TEST_F(Devices, BackAnExtendedResource) {
  const std::string cluster =
      dra_object("DeviceClass", "gpu", "extendedResourceName: example.com/gpu") +
      node_with_gpus("a", "AAAA") + claiming_job("j", 2, "", "example.com/gpu: 2");
  EXPECT_EQ(hours_of(cluster), 1);
  EXPECT_EQ(reply_to({"run", "--set", "overlays[0].requests={example.com/gpu: 3}"}, cluster)
                .json()["metrics"]["resourceHours"]["gpu devices"]["allocated"],
            6);
  EXPECT_EQ(hours_of(cluster + gpu_template("t", "") + claiming_job("k", 1, from_template("t"))),
            2);
}

TEST_F(Devices, CountAgainstAResourceQuota) {
  const std::string cluster = kTwoNodes + gpu_template("t", "count: 2") +
                              "---\n{kind: ResourceQuota, metadata: {name: q}, spec: {hard: "
                              "{gpu.deviceclass.resource.k8s.io/devices: 4}}}\n";
  const std::string four = claiming_job("j", 4, from_template("t"));
  EXPECT_EQ(hours_of(cluster + four), 2);
  EXPECT_EQ(hours_of(cluster + four + dra_object("ResourceClaim", "idle", gpu_request(""))), 4);
  const std::string pods = claiming_pod("a", "nodeName: a, " + from_template("t")) +
                           claiming_pod("b", "nodeName: b, " + from_template("t")) +
                           claiming_pod("j", from_template("t"));
  EXPECT_THAT(verdict_on(cluster + pods, "--pod"), HasSubstr(" quota: "));
}

TEST_F(Devices, AClaimThatNoNodeMeetsIsNeverPlaced) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {gpu_template("t", "count: 8"), "8 gpu devices"},
      {gpu_template("t", of_model("B")), R"(that the claim template \"t\" selects)"},
      {gpu_template("t", "count: 33"), "a claim can hold 32"},
      {gpu_template("other", ""), "does not exist in its namespace"},
      {dra_object("ResourceClaimTemplate", "t",
                  "spec: {devices: {requests: [{name: r, exactly: {deviceClassName: gpus}}]}}"),
       "does not exist (the cluster has gpu)"},
  };
  for (const auto& [claim, words] : cases) {
    const std::string objects = kTwoNodes + claim + claiming_job("j", 1, from_template("t"));
    EXPECT_THAT(json(verdict_on(objects)).dump(),
                testing::AllOf(HasSubstr("never device: "), HasSubstr(words)));
    const Reply checked = reply_to({"check"}, objects);
    EXPECT_NE(checked.status, 0);
    EXPECT_THAT(checked.out, testing::AllOf(HasSubstr(words), Not(HasSubstr("not-checked"))));
  }
}

TEST_F(Devices, WhatIsNotModelledGetsNoVerdictAndNoRun) {
  const std::string plain = gpu_template("t", "");
  const auto with_devices = [](const std::string& devices) {
    return kTwoNodes +
           dra_object("ResourceClaimTemplate", "t", "spec: {devices: {" + devices + "}}");
  };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {kTwoNodes + gpu_template("t", cel_selector("device.driver.reverse() == 'd'")),
       "the selector"},
      {kTwoNodes + gpu_template("t", cel_selector("device.attributes['d'].mig")), "the error"},
      {kTwoNodes + gpu_template("t", "adminAccess: true"), "adminAccess"},
      {with_devices("requests: [{name: r, firstAvailable: [{name: s, deviceClassName: gpu}]}]"),
       "firstAvailable"},
      {with_devices("requests: [{name: r, exactly: {deviceClassName: gpu}}], constraints: "
                    "[{matchAttribute: d/model}]"),
       "a constraint"},
      {kTwoNodes + node_with_gpus("c", "A") + gpu_template("t", "allocationMode: All"), "All"},
      {kGpuClass + node_with_gpus("a", "AH") + plain + gpu_template("u", of_model("H")) +
           claiming_job("k", 1, from_template("u")),
       "unlike devices"},
      {kGpuClass + node_with_gpus("a", "A", "consumesCounters: [{counterSet: s}]") + plain,
       "partitionable"},
      {kGpuClass + node_with_gpus("a", "A", "allowMultipleAllocations: true") + plain, "multiple"},
      {kTwoNodes + plain +
           dra_object("ResourceSlice", "far",
                      "driver: d, allNodes: true, pool: {name: far}, devices: [{name: g}]"),
       "spans nodes"},
      {node_with_gpus("a", "A") + plain, "a DeviceClass that is not among the inputs"},
      {"scheduler: yunikorn\n" + kTwoNodes + plain, "YuniKorn"},
  };
  for (const auto& [cluster, words] : cases) {
    SCOPED_TRACE(words);
    const std::string objects = cluster + claiming_job("j", 1, from_template("t"));
    EXPECT_THAT(verdict_on(objects),
                testing::AllOf(HasSubstr("unknown device: "), HasSubstr(words)));
    EXPECT_THAT(reply_to({"check"}, objects).out, HasSubstr("not-checked"));
    EXPECT_THAT(reply_to({"run"}, objects).err, HasSubstr("cannot be simulated"));
    EXPECT_NEAR(hours_of("waivers: [{rule: not-checked}]\n" + objects), 1, 0.01);
  }
}

TEST_F(Devices, OnNodesThatAnAutoscalerWouldAddGetNoVerdict) {
  const std::string objects =
      "autoscaler: cluster-autoscaler\nnodePools: [{name: p, min: 0, max: 2, allocatable: {cpu: "
      "8}, "
      "devices: [{driver: d, count: 2}]}]\n" +
      kGpuClass + gpu_template("t", "") + claiming_job("j", 1, from_template("t"));
  EXPECT_THAT(verdict_on(objects), HasSubstr("unknown device: "));
  EXPECT_THAT(reply_to({"check"}, objects).out, HasSubstr("not-checked"));
  EXPECT_THAT(reply_to({"run"}, objects).out, HasSubstr("an autoscaler's view of claims"));
}

TEST_F(Devices, GoToThePoolsOfInit) {
  const Initialised first(kTwoNodes + node_with_gpus("c", "HHHH") +
                          gpu_template("t", of_model("H")) +
                          claiming_job("j", 1, from_template("t")));
  std::vector<std::string> pools;
  for (const json& pool : first.scenario["nodePools"])
    pools.push_back(pool["count"].dump() + " " + pool["devices"].dump());
  EXPECT_THAT(pools, testing::UnorderedElementsAre(
                         R"(1 [{"attributes":{"model":"A"},"count":4,"driver":"d"}])",
                         R"(2 [{"attributes":{"model":"H"},"count":4,"driver":"d"}])"));
  EXPECT_GT(first.result["metrics"]["resourceHours"]["gpu devices"]["allocated"], 0);
}

TEST_F(Devices, OfAServiceThatAreNotModelledDoNotStopInit) {
  const Initialised first(kTwoNodes + gpu_template("t", "adminAccess: true") +
                          "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: monitor}, "
                          "spec: {template: {spec: {containers: [{name: m}], " +
                          from_template("t") + "}}}}\n");
  EXPECT_EQ(first.scenario["waivers"].dump(), R"([{"rule":"not-checked","workload":"monitor"}])");
}

TEST_F(Devices, SurviveASnapshotWithoutTheirDriversSettings) {
  const std::string secret =
      "config: [{opaque: {driver: d, parameters: {name: HUSH, spec: {driver: HUSH}}}}]";
  const std::string dump =
      node_with_gpus("a", "AAHH") + node_with_gpus("b", "HHHH") +
      dra_object("DeviceClass", "gpu", of_model("H") + ", " + secret) +
      dra_object("ResourceClaim", "made", gpu_request("count: 1"),
                 "status: {allocation: {devices: {results: [{driver: d, pool: b, device: g0}], " +
                     secret + "}}, devices: [{driver: d, data: {name: HUSH}}]}") +
      claiming_pod("holder", "nodeName: b, " + from_template("t"),
                   "resourceClaimStatuses: [{name: c, resourceClaimName: made}]") +
      gpu_template("t", "count: 4") + claiming_pod("j", from_template("t"));
  std::string snapshot;
  for (Value& object : parse_yaml(dump, Origin::of("dump.yaml")))
    snapshot += "---\n" + json_text(snapshot_of_object(std::move(object)).value_or(Value())) + "\n";
  EXPECT_THAT(snapshot, Not(HasSubstr("HUSH")));
  EXPECT_THAT(verdict_on(snapshot, "--pod"),
              HasSubstr("needs 4 gpu devices for 1 pod, and 3 is free"));
}

TEST_F(Devices, KubeSchedulersDecisionsAreThoseOfExplainAndRun) {
  const auto cases = recordings("kube-devices.jsonl");
  ASSERT_GE(cases.size(), 100);
  for (const json& recorded : cases) {
    SCOPED_TRACE(recorded["name"].get<std::string>());
    const json& expected = recorded["expected"];
    json objects = recorded["objects"];
    const json answer = ask({"explain", "--pod", "default/probe"}, objects);
    const bool has_all = objects.dump().find(R"("allocationMode":"All")") != std::string::npos;
    if (has_all && answer["verdict"]["outcome"] == "unknown") continue;
    EXPECT_NE(answer["verdict"]["outcome"], "unknown");
    EXPECT_EQ(answer["feasible"], expected["feasible"]);
    if (expected.contains("message")) {
      EXPECT_EQ(answer["message"], expected["message"]);
    }
    EXPECT_EQ(answer["preemption"].is_null(), !expected.contains("nominated"));
    if (!expected.contains("copiesBound")) continue;
    for (int copy = 0; copy < 5; ++copy) {
      objects.push_back(recorded["objects"].back());
      objects.back()["metadata"]["name"] = fmt::format("probe-{}", copy);
    }
    const auto is_binding = [](const json& event) {
      return event["event"] == "podBound" && event["pod"].get<std::string>().starts_with("probe");
    };
    EXPECT_EQ(std::ranges::count_if(events_of_run(objects), is_binding) - 1,
              expected["copiesBound"]);
  }
}

// The first two jobs leave one GPU on each node for an hour, while the third waits for two.
TEST_F(Devices, AreStrandedUnderTheirExtendedNameToo) {
  const std::string backed =
      dra_object("DeviceClass", "gpu",
                 cel_selector("device.driver == 'd'") + ", extendedResourceName: x.io/gpu");
  const json metrics =
      metrics_of(backed + node_with_gpus("a", "AAAA") + node_with_gpus("b", "AAAA") +
                 gpu_template("two", "count: 2") + claiming_job("first", 2, "", "x.io/gpu: 3") +
                 claiming_job("second", 1, from_template("two")));
  EXPECT_NEAR(metrics["strandedHours"]["x.io/gpu"], 2, 0.01);
  EXPECT_NEAR(metrics["resourceHours"]["x.io/gpu"]["allocated"], 8, 0.01);
}

TEST_F(Devices, GetNoVerdictUnderKueuesTopology) {
  const std::string queues = R"(---
{apiVersion: config.kueue.x-k8s.io/v1beta2, kind: Configuration, resources: {deviceClassMappings: [{name: gpus, deviceClassNames: [gpu]}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: Topology, metadata: {name: t}, spec: {levels: [{nodeLabel: kubernetes.io/hostname}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: f}, spec: {topologyName: t}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: q}, spec: {namespaceSelector: {}, resourceGroups: [
 {coveredResources: [cpu, gpus], flavors: [{name: f, resources: [{name: cpu, nominalQuota: 9}, {name: gpus, nominalQuota: 9}]}]}]}}
)";
  const Reply reply = reply_to({"run", "--set", "scheduler=kueue"},
                               kTwoNodes + gpu_template("two", "count: 2") +
                                   claiming_job("j", 1, from_template("two")) + queues);
  EXPECT_EQ(reply.status, 2);
  EXPECT_THAT(reply.err, HasSubstr("topology-aware"));
}

}  // namespace
}  // namespace muster::test
