#include "frameworks/ray/framework.hpp"

#include <algorithm>

#include "frameworks/ray/reader.hpp"
#include "frameworks/ray/routing.hpp"
#include "import/dumps/objects.hpp"
#include "import/history/pod_record.hpp"
#include "import/redaction/field_scopes.hpp"

namespace muster {
namespace {

constexpr std::string_view kRayCluster = "RayCluster";

// KubeRay names a job's cluster JOB-raycluster-XXXXX or JOB-XXXXX.
std::string ray_job_behind(const Value& owner) {
  if (owner["kind"].text != kRayCluster) return "";
  const std::string& cluster = owner["name"].text;
  return cluster.substr(0, std::min(cluster.rfind("-raycluster-"), cluster.rfind('-')));
}

FieldRules ray_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead,
       "backoffLimit clusterSelector deletionStrategy groupName jobStatus maxReplicas minReplicas "
       "numOfHosts submissionMode"},
      {&scopes::kFields,
       "autoscalerOptions headGroupSpec rayClusterSpec rayJobInfo submitterPodTemplate "
       "workerGroupSpecs"}};
  rules.copying = {.whole =
                       "backoffLimit clusterSelector enableInTreeAutoscaling groupName maxReplicas "
                       "minReplicas numOfHosts shutdownAfterJobFinishes submissionMode",
                   .searched =
                       "autoscalerOptions headGroupSpec rayClusterSpec submitterPodTemplate "
                       "workerGroupSpecs"};
  return rules;
}

FrameworkFormats ray_input_rules() {
  return {
      .job_kinds = {{.group = "ray.io", .kind = kRayCluster, .read = read_ray, .is_cluster = true},
                    {"ray.io", "RayJob", read_ray}},
      .job_title = "RayJob",
      .operators = {kuberay_operator()}};
}

PodRecognitionRules ray_pod_rules() {
  return {.role_label = "ray.io/node-type",
          .reusable_scheduling_keys = {"ray.io/gang-scheduling-enabled",
                                       "ray.io/priority-class-name", "ray.io/scheduler-name"},
          .job_behind_owner = ray_job_behind,
          .is_job_pod = [](const Value& pod) { return owner_of(pod)["kind"].text == kRayCluster; },
          .is_owned_by_gang = [](const PodRecord& pod) { return pod.owner_kind == kRayCluster; }};
}

JobStatusRules ray_status_rules() {
  return {.phase = [](const Value& status) { return status["jobStatus"].text; },
          .running_since =
              [](const Value& status) { return time_in(status["rayJobInfo"], "startTime"); },
          .end_field = "endTime"};
}

}  // namespace

const Framework& ray_framework() {
  static const Framework framework(ray_input_rules(), ray_field_rules(), ray_pod_rules(),
                                   ray_status_rules(), InitRules{});
  return framework;
}

}  // namespace muster
