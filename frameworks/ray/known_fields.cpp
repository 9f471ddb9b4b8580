#include "frameworks/ray/known_fields.hpp"

namespace muster {
namespace {

// A group's own `resources` and `labels` are Ray's, and Kubernetes does not schedule by them.
KnownFields ray_cluster_fields(std::string_view key) {
  return {key,
          "enableInTreeAutoscaling suspend",
          "authOptions tlsOptions",
          {{"workerGroupSpecs",
            "groupName maxReplicas minReplicas numOfHosts replicas suspend",
            "labels priority resources",
            {pod_template_fields("template")}},
           // There is always one head, so a stray `replicas` decides nothing.
           {"headGroupSpec", "", "labels replicas resources", {pod_template_fields("template")}},
           {.keys = "autoscalerOptions", .parts = {resources_fields()}}}};
}

}  // namespace

KnownFields ray_fields(std::string_view kind) {
  if (kind == "RayCluster") return object_fields(ray_cluster_fields("spec"));
  if (kind == "RayService")
    return object_fields({.others = "suspend", .parts = {ray_cluster_fields("rayClusterConfig")}});
  return object_fields(
      {.scheduling = "activeDeadlineSeconds backoffLimit clusterSelector shutdownAfterJobFinishes "
                     "submissionMode suspend ttlSecondsAfterFinished",
       .others = "metadata",
       .parts = {ray_cluster_fields("rayClusterSpec"),
                 pod_template_fields("submitterPodTemplate")}});
}

}  // namespace muster
