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

// KubeRay names the cluster of a job or a service JOB-raycluster-XXXXX or JOB-XXXXX.
std::string ray_job_behind(const Value& owner) {
  if (owner["kind"].text != kRayCluster) return "";
  const std::string& cluster = owner["name"].text;
  return cluster.substr(0, std::min(cluster.rfind("-raycluster-"), cluster.rfind('-')));
}

// Its jobTemplate is a RayJob's spec.
Value job_of_ray_cron_job(const Value& cron_job) {
  Value job{.kind = Value::Kind::kMap, .origin = cron_job.origin};
  job.items.emplace_back(cron_job.require("spec").require("jobTemplate")).key = "spec";
  return job;
}

FieldRules ray_field_rules() {
  FieldRules rules;
  rules.redaction.in_fields = {
      {&scopes::kRead,
       "backoffLimit clusterSelector deletionStrategy groupName jobStatus maxReplicas minReplicas "
       "numOfHosts submissionMode"},
      {&scopes::kFields,
       "autoscalerOptions headGroupSpec rayClusterConfig rayClusterSpec rayJobInfo "
       "submitterPodTemplate workerGroupSpecs"}};
  rules.copying = {.whole =
                       "backoffLimit clusterSelector enableInTreeAutoscaling groupName maxReplicas "
                       "minReplicas numOfHosts shutdownAfterJobFinishes submissionMode",
                   .searched =
                       "autoscalerOptions headGroupSpec rayClusterConfig rayClusterSpec "
                       "submitterPodTemplate workerGroupSpecs"};
  return rules;
}

FrameworkFormats ray_input_rules() {
  return {.job_kinds =
              {{.group = "ray.io", .kind = kRayCluster, .read = read_ray, .is_cluster = true},
               {"ray.io", "RayJob", read_ray},
               {.group = "ray.io", .kind = "RayService", .read = read_ray, .is_cluster = true}},
          .job_title = "RayJob",
          .schedule = ScheduleKind{"ray.io", "RayCronJob", "RayJob", job_of_ray_cron_job},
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
