#include "frameworks/kubeflow/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"

namespace muster {
namespace {

using KubeflowKind = KubeflowJob::Kind;
using Restart = KubeflowJob::Restart;

constexpr int kNoLimit = LossLimit().most;
constexpr int kLauncherBackoffLimit = 6;

bool is_mpi(const KubeflowJob& job) { return job.kind <= KubeflowKind::kMpiV2; }

int count_of(const KubeflowJob& job, std::string_view name) {
  int count = 0;
  for (const auto& each : job.replicas) count += each.role.name == name ? each.role.replicas : 0;
  return count;
}

void validate(const KubeflowJob& job) {
  if (is_mpi(job) && count_of(job, "launcher") != 1)
    throw InputError(job.origin, "an MPIJob needs exactly one Launcher", "give it replicas: 1");
  if (count_of(job, "master") + count_of(job, "chief") > 1)
    throw InputError(job.origin, "there is more than one Master or Chief", "keep one replica");
}

Restart restart_of(const KubeflowJob& job, const KubeflowJob::Replicas& replicas) {
  const bool usually_restarts =
      job.kind == KubeflowKind::kPyTorch ||
      (job.kind == KubeflowKind::kMpiV2 && replicas.role.name == "launcher");
  return replicas.restart.value_or(usually_restarts ? Restart::kOnFailure : Restart::kNone);
}

RoleKind role_kind_of(const KubeflowJob& job, const std::string& role) {
  if (role == "evaluator") return RoleKind::kAuxiliary;
  const bool has_workers = count_of(job, "worker") > 0;
  return (role == "launcher" && has_workers) || role == "ps" ? RoleKind::kCoordinator
                                                             : RoleKind::kWorker;
}

// How many pod losses the job survives. The loss of any pod kills mpirun or the collective, so the
// job goes on only if the containers that die are restarted.
int restarts_survived(const KubeflowJob& job, int pods) {
  const auto restarts = [&](const KubeflowJob::Replicas& each) {
    return restart_of(job, each) == Restart::kOnFailure;
  };
  const auto matters = [&](const KubeflowJob::Replicas& each) {
    return is_mpi(job) ? each.role.name == "launcher" : each.role.kind == RoleKind::kWorker;
  };
  const bool restartable = std::ranges::all_of(
      job.replicas, [&](const auto& each) { return !matters(each) || restarts(each); });
  // The launcher is a batch Job, which fails when its container restarts reach backoffLimit, or
  // when its replaced pods exceed it.
  if (job.kind == KubeflowKind::kMpiV2)
    return std::max(0, job.backoff_limit.value_or(kLauncherBackoffLimit) - (restartable ? 1 : 0));
  const int own = job.elastic ? job.elastic->max_restarts : 0;
  // With no peer to crash, a deleted pod is simply created again.
  if (pods == 1 || (restartable && !job.backoff_limit)) return kNoLimit;
  if (!restartable) return own;
  // The limit is on the sum over all containers, and each loss restarts all the others.
  const int each_loss = is_mpi(job) ? 1 : pods - 1;
  const std::int64_t rounds = std::max(0, *job.backoff_limit - 1) / each_loss + 1;
  return static_cast<int>(std::min<std::int64_t>(kNoLimit, rounds * (own + 1LL) - 1));
}

// Parameter servers hold the model, so the workers around them can come and go.
bool has_replaceable_workers(const KubeflowJob& job) {
  return job.dynamic_workers || count_of(job, "ps") > 0;
}

PodLossPolicy loss_rule(const KubeflowJob& job, const KubeflowJob::Replicas& replicas) {
  const Role& role = replicas.role;
  const bool replaceable =
      role.kind == RoleKind::kAuxiliary || (role.name == "worker" && has_replaceable_workers(job));
  const LossAction usual = replaceable ? LossAction::kReplace : LossAction::kRestart;
  const bool forgiven = job.kind == KubeflowKind::kMpiV2 ||
                        restart_of(job, replicas) != Restart::kNone ||
                        (job.dynamic_workers && role.name == "worker");
  return {usual, forgiven ? usual : LossAction::kFailAttempt};
}

void inject_init_container(const KubeflowJob& job, Role& role) {
  std::vector<Container>& init = role.pod.init_containers;
  if (job.kind == KubeflowKind::kMpi && role.name == "launcher") {
    init.push_back(container_of("kubectl-delivery", 100, 512));
    init.back().requests[std::string(kDiskName)] = Quantity::mebibytes(5 << 10);
    init.back().limits = init.back().requests;
  } else if (job.kind == KubeflowKind::kPyTorch && role.name == "worker" &&
             count_of(job, "master") > 0) {
    init.push_back(container_of("init-pytorch", 50, 10));
    init.back().limits = container_of("", 100, 20).requests;
  }
  role.credit({"the operator's init container"});
}

// Neither operator gives the pods of an MPIJob a port.
void add_operator_port(const KubeflowJob& job, PodTemplate& pod) {
  if (job.kind == KubeflowKind::kPyTorch)
    add_default_port(pod, {"pytorchjob-port", 23456}, "pytorch");
  if (job.kind == KubeflowKind::kTensorFlow)
    add_default_port(pod, {"tfjob-port", 2222}, "tensorflow");
}

// Keeps the pods that never exit by themselves.
void keep_idle_pods(const KubeflowJob& job, Role& role, BuiltJob& build) {
  if (job.cleans_up || (role.name != "ps" && (!is_mpi(job) || role.name != "worker"))) return;
  role.retention_after_job = job.time_to_live;
  if (role.retention_after_job != kNever) return;
  build.misconfigurations.push_back(
      {"pods-outlive-job", job.origin,
       fmt::format("its {} pods keep their room after the job has ended", role.name),
       "set runPolicy.cleanPodPolicy to Running"});
}

int least_workers(const KubeflowJob& job, const JobTemplate& job_template) {
  if (job.elastic)
    return std::clamp(job.elastic->min_replicas.value_or(job_template.workers()), 1,
                      job_template.workers());
  return has_replaceable_workers(job) ? 1 : job_template.workers();
}

// The training operator reads a container's limits only if it has no request at all.
ResourceList counted_by_operator(const KubeflowJob& job, PodTemplate pod) {
  for (Container& each : pod.containers) {
    if (job.kind != KubeflowKind::kMpiV2 && !each.requests.empty()) each.limits.clear();
  }
  return container_requests(pod);
}

GroupRule kubeflow_group(const KubeflowJob& job, const JobTemplate& job_template) {
  return {.kind = GroupRule::Kind::kWholeMinimum,
          .min_member = job.min_available.value_or(job_template.pods()),
          .stated = job.min_resources.value_or(ResourceList()),
          .sum = job.min_resources ? GroupRule::Sum::kNothing : GroupRule::Sum::kFirstPods,
          .holds_back_pods = job.kind != KubeflowKind::kMpiV2,
          .priority_class_name = job.priority_class,
          .origin = job.origin,
          .min_resources_setting = "runPolicy.schedulingPolicy.minResources"};
}

}  // namespace

BuiltJob build_kubeflow(KubeflowJob job) {
  std::erase_if(job.replicas, [](const auto& each) { return each.role.replicas == 0; });
  validate(job);
  // Where priorities tie, the workers are the ones that a smaller minimum leaves out.
  std::ranges::stable_partition(job.replicas,
                                [](const auto& each) { return each.role.name != "worker"; });
  BuiltJob build;
  JobTemplate& job_template = build.job_template;
  for (KubeflowJob::Replicas& each : job.replicas) {
    Role& role = each.role;
    role.kind = role_kind_of(job, role.name);
    role.on_loss = loss_rule(job, each);
    role.start_order = job.launcher_waits && role.kind == RoleKind::kCoordinator ? 1 : 0;
    role.pod.labels["training.kubeflow.org/replica-type"] = role.name;
    role.counted = counted_by_operator(job, role.pod);
    inject_init_container(job, role);
    add_operator_port(job, role.pod);
    keep_idle_pods(job, role, build);
    job_template.roles.push_back(role);
  }
  check_size(job_template, job.origin);
  if (job_template.workers() == 0)
    throw InputError(job.origin, "this job has no workers", "add one");
  job_template.min_workers = least_workers(job, job_template);
  job_template.shortfall_fails = false;
  job_template.loss_limit.most =
      restarts_survived(job, job_template.pods() - job_template.role_counts().auxiliaries);
  job_template.group = kubeflow_group(job, job_template);
  return build;
}

}  // namespace muster
