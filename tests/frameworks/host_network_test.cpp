#include <gmock/gmock.h>

#include <set>

#include "tests/support/built.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kOnHost = "{spec: {hostNetwork: true, containers: [{name: c}]}}";

std::multiset<int> bound_ports(const Built& built, const std::string& role) {
  std::multiset<int> ports;
  for (const HostPort& each : built[role].pod.host_ports) ports.insert(each.port);
  return ports;
}

std::string on_host_with(const std::string& container, const std::string& ports) {
  return "{spec: {hostNetwork: true, containers: [{name: " + container + ", ports: [" + ports +
         "]}]}}";
}

std::string application_on_host(const std::string& spec) {
  return object("sparkoperator.k8s.io/v1beta2 SparkApplication", spec);
}

TEST(HostNetwork, MakesHostPortsOfContainersAndSidecarsAlone) {
  const auto ports = [](const std::string& network) {
    return bound_ports(
        Built(one("gang: {roles: [{name: w, template: {spec: {hostNetwork: " + network +
                  ", containers: [{ports: [{containerPort: 80}]}], initContainers: ["
                  "{ports: [{containerPort: 81}]},"
                  "{restartPolicy: Always, ports: [{containerPort: 82}]}]}}}]}")),
        "w");
  };
  EXPECT_THAT(ports("true"), ElementsAre(80, 82));
  EXPECT_THAT(ports("false"), IsEmpty());
}

TEST(HostNetwork, BindsSparksPortsHoweverItIsAskedFor) {
  const std::string files =
      "spark: {conf: {spark.kubernetes.driver.podTemplateFile: p.yaml,"
      " spark.kubernetes.executor.podTemplateFile: p.yaml}}";
  for (const std::string& body :
       {one(files),
        application_on_host("driver: {hostNetwork: true}, executor: {hostNetwork: true}"),
        application_on_host("driver: {template: " + kOnHost +
                            "}, executor: {hostNetwork: true, template: " + kOnHost + "}"),
        object("spark.apache.org/v1 SparkApplication",
               "driverSpec: {podTemplateSpec: " + kOnHost +
                   "}, executorSpec: {podTemplateSpec: " + kOnHost + "}")}) {
    const Built built(body, {{"p.yaml", kOnHost}});
    EXPECT_THAT(bound_ports(built, "driver"), ElementsAre(4040, 7078, 7079, 15002)) << body;
    EXPECT_THAT(bound_ports(built, "executor"), ElementsAre(7079)) << body;
  }
  EXPECT_THAT(bound_ports(Built(application_on_host("driver: {hostNetwork: true}")), "executor"),
              IsEmpty());
}

TEST(HostNetwork, TakesSparksPortsFromItsConf) {
  const std::string roles = "driver: {hostNetwork: true}, executor: {hostNetwork: true}, ";
  const Built moved(application_on_host(
      roles +
      "sparkVersion: 3.5.1, sparkConf: {spark.blockManager.port: 9000, spark.ui.port: 9001,"
      " spark.driver.port: 9002}"));
  EXPECT_THAT(bound_ports(moved, "driver"), ElementsAre(9000, 9001, 9002));
  EXPECT_THAT(bound_ports(moved, "executor"), ElementsAre(9000));

  const std::string any_port = roles + "sparkConf: {spark.blockManager.port: 0";
  const Built free(application_on_host(any_port + ", spark.driver.blockManager.port: 9000}"));
  EXPECT_THAT(bound_ports(free, "driver"), ElementsAre(4040, 7078, 9000, 15002));
  EXPECT_THAT(bound_ports(free, "executor"), IsEmpty());
  EXPECT_THAT(Built(application_on_host(any_port + "}")).warnings(),
              HasSubstr("set spark.driver.blockManager.port above 0"));
}

TEST(HostNetwork, FromTheSparkOperatorCoversEveryContainersPorts) {
  const Built built(application_on_host(
      "executor: {hostNetwork: true, ports: [{name: jmx, containerPort: 8090}],"
      " sidecars: [{name: s, ports: [{containerPort: 8091}]}],"
      " template: {spec: {containers: [{name: c, ports: [{containerPort: 8092}]}]}}}"));
  EXPECT_THAT(bound_ports(built, "executor"), ElementsAre(7079, 8090, 8091, 8092));
}

TEST(HostNetwork, KeepsOneSparkPodToANode) {
  const Play play(
      "nodePools: [{name: p, count: 3, allocatable: {cpu: 64, memory: 256Gi}}]\n"
      "overlays: [{runtime: 10m}]" +
      application_on_host(
          "driver: {hostNetwork: true}, executor: {hostNetwork: true, instances: 6}"));
  EXPECT_EQ(play["pods.bound"], 3);
}

TEST(HostNetwork, BindsTheTrainingOperatorsPortUnlessOneHasItsName) {
  const auto ports = [](const std::string& kind, const std::string& key, const std::string& pod) {
    const std::string launcher = key == "mpi" ? "Launcher: {template: " + pod + "}, " : "";
    return bound_ports(Built(object(kind, key + "ReplicaSpecs: {" + launcher +
                                              "Worker: {replicas: 2, template: " + pod + "}}")),
                       "worker");
  };
  const std::string pytorch = "kubeflow.org/v1 PyTorchJob";
  EXPECT_THAT(ports(pytorch, "pytorch", kOnHost), ElementsAre(23456));
  EXPECT_THAT(ports(pytorch, "pytorch", pod("cpu: 1")), IsEmpty());
  EXPECT_THAT(ports(pytorch, "pytorch",
                    on_host_with("pytorch", "{name: pytorchjob-port, containerPort: 7}")),
              ElementsAre(7));
  EXPECT_THAT(ports(pytorch, "pytorch", on_host_with("pytorch", "{name: web, containerPort: 7}")),
              ElementsAre(7, 23456));
  EXPECT_THAT(ports("kubeflow.org/v1 TFJob", "tf", kOnHost), ElementsAre(2222));
  EXPECT_THAT(ports("kubeflow.org/v1 MPIJob", "mpi", kOnHost), IsEmpty());
  EXPECT_THAT(ports("kubeflow.org/v2beta1 MPIJob", "mpi", kOnHost), IsEmpty());
}

TEST(HostNetwork, BindsRaysPortForMetrics) {
  const Built built(
      object("ray.io/v1 RayJob",
             "rayClusterSpec: {headGroupSpec: {template: " +
                 on_host_with("head", "{name: metrics, containerPort: 9090}") +
                 "}, workerGroupSpecs: [{groupName: g, replicas: 2, template: " + kOnHost + "}]}"));
  EXPECT_THAT(bound_ports(built, "head"), ElementsAre(9090));
  EXPECT_THAT(bound_ports(built, "worker"), ElementsAre(8080));
  EXPECT_THAT(bound_ports(built, "submitter"), IsEmpty());
}

}  // namespace
}  // namespace muster::test
