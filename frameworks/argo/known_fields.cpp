#include "frameworks/argo/known_fields.hpp"

namespace muster::argo {
namespace {

KnownFields step_container_fields(std::string_view keys) {
  return {keys,
          "ports restartPolicy",
          "args command dependencies env image name source volumeMounts",
          {left_to_read_pod(resources_fields())}};
}

KnownFields workflow_fields(std::string_view key) {
  return {key,
          "activeDeadlineSeconds entrypoint hostNetwork nodeSelector parallelism podMetadata "
          "podPriorityClassName podResources podSpecPatch resourceClaims retryStrategy "
          "schedulerName suspend tolerations volumeClaimTemplates volumes workflowTemplateRef",
          "executor hooks metrics priority volumeClaimGC workflowMetadata",
          {affinity_fields(),
           {"templates templateDefaults",
            "activeDeadlineSeconds nodeSelector parallelism podResources podSpecPatch "
            "priorityClassName resourceClaims retryStrategy schedulerName tolerations volumes",
            "annotations dag data executor metadata metrics name resource steps suspend",
            {affinity_fields(),
             step_container_fields("container script initContainers sidecars"),
             {.keys = "containerSet",
              .others = "retryStrategy volumeMounts",
              .parts = {step_container_fields("containers")}}}}},
          {{"priorityClassName", "did you mean \"podPriorityClassName\"?"}}};
}

}  // namespace

KnownFields argo_fields(bool is_cron) {
  if (!is_cron) return object_fields(workflow_fields("spec"));
  return object_fields(
      {.scheduling =
           "concurrencyPolicy schedule schedules startingDeadlineSeconds suspend timezone",
       .others = "workflowMetadata",
       .parts = {workflow_fields("workflowSpec")}});
}

}  // namespace muster::argo
