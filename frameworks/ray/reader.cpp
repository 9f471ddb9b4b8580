#include "frameworks/ray/reader.hpp"

#include "document/scalars.hpp"
#include "frameworks/ray/job.hpp"
#include "frameworks/ray/known_fields.hpp"
#include "frameworks/ray/routing.hpp"
#include "import/objects/object.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

bool flag_in(const Value& map, std::string_view key) {
  return map.find(key) != nullptr && as_flag(map[key]);
}

RayJob::Group read_worker_group(const Value& value, Notes& notes) {
  RayJob::Group group{.name = as_name(value.require("groupName")),
                      .pod = read_traced_pod(value.require("template"), "workerGroupSpecs", notes),
                      .replicas = replicas_in(value, "replicas", 0),
                      .min_replicas = replicas_in(value, "minReplicas", 0),
                      .hosts = flag_in(value, "suspend") ? 0 : replicas_in(value, "numOfHosts", 1)};
  read_if_given(value, "maxReplicas", group.max_replicas, integer_in(group.min_replicas));
  return group;
}

const Value& cluster_spec_in(const Value& object, const std::string& kind) {
  const Value& spec = object.require("spec");
  if (kind == "RayCluster") return spec;
  return spec.require(kind == "RayService" ? "rayClusterConfig" : "rayClusterSpec");
}

RayJob read_ray_cluster(const Value& spec, Notes& notes) {
  RayJob job{.head = read_traced_pod(spec.require("headGroupSpec").require("template"),
                                     "headGroupSpec", notes),
             .groups = as_list_of(spec["workerGroupSpecs"], [&](const Value& each) {
               return read_worker_group(each, notes);
             })};
  warn_not_modelled(spec["gcsFaultToleranceOptions"], notes);
  if (!flag_in(spec, "enableInTreeAutoscaling")) return job;
  job.autoscaler = default_ray_autoscaler();
  if (const Value* resources = spec["autoscalerOptions"].find("resources")) {
    job.autoscaler->requests = read_resources((*resources)["requests"], notes);
    job.autoscaler->limits = read_resources((*resources)["limits"], notes);
  }
  return job;
}

void read_submission(const Value& spec, RayJob& job, Notes& notes) {
  if (flag_in(spec, "shutdownAfterJobFinishes")) {
    job.retention_after_job = 0;
    read_if_given(spec, "ttlSecondsAfterFinished", job.retention_after_job, as_seconds);
  }
  warn_not_modelled(spec["deletionStrategy"], notes);
  const std::string mode = as_text(spec["submissionMode"]);
  if (mode == "SidecarMode") {
    job.head.pod.containers.push_back(default_ray_submitter().pod.containers.front());
    job.head.credit({"submissionMode", spec["submissionMode"].origin});
  } else if (mode.empty() || mode == "K8sJobMode") {
    const Value* own = spec.find("submitterPodTemplate");
    job.submitter =
        own != nullptr ? read_traced_pod(*own, own->key, notes) : default_ray_submitter();
  }
}

JobObject read_job_on_existing_cluster(const Value& spec, Notes& notes) {
  const Value& mode = spec["submissionMode"];
  if (mode.text == "SidecarMode")
    mode.refuse("which KubeRay refuses beside clusterSelector", "use K8sJobMode or HTTPMode");
  RayJob job;
  read_submission(spec, job, notes);
  if (!job.submitter)
    return {.why_no_pods = "it runs on an existing Ray cluster, and has no pods of its own"};
  notes.assume_of_pods(
      "A RayJob with a clusterSelector has only its submitter pod. Its work goes to the pods of "
      "that cluster, which are taken to be free.");
  BuiltJob build = build_ray_submitter(std::move(*job.submitter));
  read_deadline(spec, build);
  return {std::move(build)};
}

}  // namespace

JobObject read_ray(const Value& object, const JobContext& context) {
  Notes& notes = context.notes;
  find_misspelt_keys(object, ray_fields(object["kind"].text), notes);
  const Value& spec = object.require("spec");
  const Value& labels = object["metadata"]["labels"];
  const std::string& kind = object["kind"].text;
  const bool bare = kind != "RayJob";
  if (!bare && !spec["clusterSelector"].map().empty())
    return read_job_on_existing_cluster(spec, notes);
  RayJob job = read_ray_cluster(cluster_spec_in(object, kind), notes);
  if (kind == "RayService")
    notes.assume_of_pods(
        "A RayService has one cluster, and not the second that an upgrade starts.");
  job.origin = object.origin;
  job.endless = bare;
  job.priority_class = as_text(labels["ray.io/priority-class-name"]);
  if (!bare) read_submission(spec, job, notes);
  BuiltJob build = build_ray(job, notes);
  read_retries(spec, "backoffLimit", build);
  read_deadline(spec, build);
  route_ray_job(object, context, build);
  return {std::move(build), suspension_in(spec)};
}

}  // namespace muster
