#include "frameworks/spark/operators/known_fields.hpp"

namespace muster {
namespace {

KnownFields spark_role_fields(std::string_view role, std::string_view scheduling) {
  return {role,
          scheduling,
          "configMaps env envVars hostAliases image javaOptions podName ports secrets "
          "serviceAnnotations serviceLabels volumeMounts",
          {affinity_fields(), {"gpu", "quantity", "name"}, pod_template_fields("template")},
          {{"cpu cpus", "did you mean \"cores\"?"},
           {"resources requests limits", "state cores, coreLimit, memory and gpu in its place"},
           {"replicas executors numExecutors", "state the number in spec.executor.instances"},
           {"taint taints", "did you mean \"tolerations\"?"}}};
}

}  // namespace

const KnownFields& kubeflow_application_fields() {
  static constexpr std::string_view kOfExecutors =
      "instances annotations coreLimit coreRequest cores hostNetwork initContainers "
      "labels memory memoryLimit memoryOverhead nodeSelector priorityClassName schedulerName "
      "sidecars terminationGracePeriodSeconds tolerations";
  static const KnownFields fields = object_fields(
      {.scheduling = "batchScheduler memoryOverheadFactor nodeSelector sparkConf suspend volumes",
       .others = "deps hadoopConf image mode sparkConfigMap type",
       .parts = {spark_role_fields("executor", kOfExecutors),
                 spark_role_fields("driver", kOfExecutors.substr(kOfExecutors.find(' ') + 1)),
                 {"batchSchedulerOptions", "priorityClassName queue resources"},
                 {"dynamicAllocation",
                  "enabled initialExecutors maxExecutors minExecutors shuffleTrackingEnabled "
                  "shuffleTrackingTimeout"},
                 {"restartPolicy", "onFailureRetries onFailureRetryInterval", "type"}},
       .foreign = {{"tolerations affinity", "move it to spec.driver and to spec.executor"},
                   {"schedulerName", "did you mean \"batchScheduler\"?"}}});
  return fields;
}

const KnownFields& apache_application_fields() {
  static const KnownFields fields = object_fields(
      {.scheduling = "deploymentMode pyFiles runtimeVersions sparkConf sparkRFiles",
       .others = "files jars",
       .parts = {{.keys = "executorSpec driverSpec",
                  .parts = {pod_template_fields("podTemplateSpec")},
                  .is_closed = true},
                 {.keys = "applicationTolerations",
                  .parts = {{"applicationTimeoutConfig",
                             "driverReadyTimeoutMillis driverStartTimeoutMillis "
                             "executorStartTimeoutMillis"},
                            {"instanceConfig", "initExecutors maxExecutors minExecutors"},
                            {"restartConfig",
                             "maxRestartAttempts restartBackoffMillis restartPolicy"}}}}});
  return fields;
}

const KnownFields& apache_cluster_fields() {
  static const KnownFields fields = object_fields(
      {.scheduling = "sparkConf",
       .parts = {{.keys = "workerSpec masterSpec",
                  .parts = {{.keys = "statefulSetSpec",
                             .others = "replicas selector",
                             .parts = {pod_template_fields("template")}}}},
                 {.keys = "clusterTolerations",
                  .parts = {{"instanceConfig", "initWorkers maxWorkers minWorkers"}}}}});
  return fields;
}

}  // namespace muster
