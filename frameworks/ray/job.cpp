#include "frameworks/ray/job.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

int pods_for(const RayJob::Group& group, int replicas) {
  const std::int64_t clamped = std::min(std::max(replicas, group.min_replicas), group.max_replicas);
  return static_cast<int>(std::min<std::int64_t>(clamped * group.hosts, limits::kPodsPerJob + 1));
}

void add_metrics_port(Role& role) { add_default_port(role.pod, {"metrics", 8080}); }

Role head_of(const RayJob& job) {
  Role head = Role::of("head", 1, job.head);
  head.kind = RoleKind::kCoordinator;
  head.counted = container_requests(head.pod);
  // A bare cluster is rebuilt, whereas a job dies with the head's state.
  head.on_loss =
      PodLossPolicy::always(job.endless ? LossAction::kRestart : LossAction::kFailAttempt);
  add_metrics_port(head);
  if (job.autoscaler) head.pod.containers.push_back(*job.autoscaler);
  head.credit({"enableInTreeAutoscaling", job.origin});
  return head;
}

Role workers_of(const RayJob& job, const RayJob::Group& group) {
  Role role = Role::of(job.groups.size() == 1 ? "worker" : lower_case(group.name),
                       pods_for(group, group.replicas), group.pod);
  role.counted = container_requests(role.pod);
  add_metrics_port(role);
  Container& init = role.pod.init_containers.emplace_back(container_of("wait-gcs-ready", 200, 256));
  init.limits = init.requests;
  role.credit({"the operator's init container"});
  return role;
}

// KubeRay sums the pod templates, and so misses the autoscaler's container. The submitter counts
// towards minResources, but not towards minMember.
GroupRule ray_group(const RayJob& job, const JobTemplate& job_template) {
  GroupRule rule{.kind = GroupRule::Kind::kWholeMinimum,
                 .min_member = job_template.pods() - (job.submitter ? 1 : 0),
                 .sum = GroupRule::Sum::kAllPods,
                 .priority_class_name = job.priority_class,
                 .origin = job.origin,
                 .min_resources_setting = ""};
  if (!job.autoscaler) return rule;
  rule.min_member = 1;
  rule.sum = GroupRule::Sum::kNothing;
  rule.stated = container_requests(job.head.pod);
  if (job.submitter) add_to(rule.stated, container_requests(job.submitter->pod));
  for (const RayJob::Group& group : job.groups) {
    const int pods = pods_for(group, 0);
    if (pods > 0) add_to(rule.stated, container_requests(group.pod.pod), pods);
    *rule.min_member += pods;
  }
  return rule;
}

}  // namespace

Container default_ray_autoscaler() {
  Container autoscaler = container_of("autoscaler", 500, 512);
  autoscaler.limits = autoscaler.requests;
  return autoscaler;
}

TracedPod default_ray_submitter() {
  TracedPod submitter{.pod = {.containers = {container_of("ray-job-submitter", 500, 200)}}};
  submitter.credit({"the operator's default"});
  return submitter;
}

BuiltJob build_ray_submitter(TracedPod submitter) {
  // The Ray job goes on without its submitter, which a batch Job creates again.
  return {.job_template = {.roles = {Role::of("submitter", 1, std::move(submitter))},
                           .shortfall_fails = false}};
}

BuiltJob build_ray(const RayJob& job, Notes& notes) {
  BuiltJob build{.job_template = {.roles = {head_of(job)},
                                  .shortfall_fails = false,
                                  .rework_window = kDefaultReworkWindow,
                                  .terms = {.worker = "worker of Ray or Dask"}},
                 .endless = job.endless};
  JobTemplate& job_template = build.job_template;
  for (const RayJob::Group& group : job.groups) {
    if (Role role = workers_of(job, group);
        role.replicas > 0 || (job.autoscaler && pods_for(group, 1) > 0))
      job_template.roles.push_back(std::move(role));
  }
  check_size(job_template, job.origin);
  if (job_template.workers() == 0) job_template.roles.front().kind = RoleKind::kWorker;
  for (Role& role : job_template.roles)
    role.retention_after_job = job.endless ? 0 : job.retention_after_job;
  if (job.submitter) {
    Role& submitter = job_template.roles.emplace_back(Role::of("submitter", 1, *job.submitter));
    submitter.kind = RoleKind::kCoordinator;
    submitter.start_order = 1;
  }
  job_template.group = ray_group(job, job_template);
  if (job.autoscaler)
    notes.warn(job.origin, "Ray's autoscaler is not modelled, so each group keeps its replicas");
  if (!job.endless && job.retention_after_job == kNever) {
    build.misconfigurations.push_back({"pods-outlive-job", job.origin,
                                       "the Ray cluster keeps its room after the job has ended",
                                       "set shutdownAfterJobFinishes to true"});
  }
  return build;
}

}  // namespace muster
