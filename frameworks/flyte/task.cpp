#include "frameworks/flyte/task.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "frameworks/dask/job.hpp"
#include "frameworks/flyte/pod.hpp"
#include "frameworks/flyte/resources.hpp"
#include "frameworks/spark/operators/application.hpp"
#include "models/job/batch.hpp"

namespace muster {
namespace {

// Builds the pods of one attempt, as the plugin for the task's type does.
class TaskPlugins {
 public:
  TaskPlugins(const FlyteTask& task, const FlytePlatform& platform, const SparkFiles& files,
              Notes& notes)
      : task_(&task),
        platform_(&platform),
        files_(&files),
        notes_(&notes),
        pods_(task, platform, notes) {
    const auto usual = platform.kept_off_spot.find(task.type);
    if (usual != platform.kept_off_spot.end()) kept_off_spot_ = usual->second;
    kept_off_spot_ = task.kept_off_spot.value_or(kept_off_spot_);
  }

  BuiltJob build(bool interruptible) {
    interruptible_ = interruptible;
    if (task_->type == "python") return python();
    if (task_->type == "spark") return spark();
    if (task_->type == "dask") return dask();
    return task_->type == "ray" ? ray() : kubeflow();
  }

 private:
  [[nodiscard]] TracedPod pod_of(const std::string& role,
                                 const FlyteResources& replica = {}) const {
    return pods_.build(interruptible_ && !kept_off_spot_.contains(role), replica);
  }

  [[nodiscard]] FlyteRole settings_of(const std::string& role) const {
    const auto found = std::ranges::find(task_->roles, role, &FlyteRole::name);
    return found == task_->roles.end() ? FlyteRole{role} : *found;
  }

  void warn_of_lost_resources(const FlytePod& overlay, const std::vector<Container>& kept,
                              const std::string& cause) const {
    for (const Container& each : overlay.traced.pod.containers) {
      if (each.requests.empty() && each.limits.empty()) continue;
      if (std::ranges::count(kept, each.name, &Container::name) > 0) continue;
      notes_->warn(overlay.origin,
                   fmt::format("the resources of the container {} do nothing, as {}",
                               in_quotes(each.name), cause));
    }
  }

  [[nodiscard]] BuiltJob python() const {
    Role role = Role::of("task", 1, pod_of("task"));
    role.on_loss = PodLossPolicy::always(LossAction::kFailAttempt);
    if (!task_->map) return {.job_template = {.roles = {std::move(role)}}};
    const auto& [completions, concurrency] = *task_->map;
    return {.job_template = batch_template(std::move(role), completions,
                                           concurrency > 0 ? concurrency : completions.count)};
  }

  // A missing limit on cores is copied from the request.
  [[nodiscard]] SparkConf spark_conf() const {
    const SparkConf& own = task_->spark.conf;
    SparkConf conf(task_->origin);
    conf.override_with(platform_->spark_defaults);
    for (const auto& [name, feature] : platform_->spark_features) {
      for (const char* prefix : {"flyte", "flyteorg"}) {
        if (lower_case(own.text(fmt::format("spark.{}.{}.enabled", prefix, name)).value_or("")) ==
            "true")
          conf.override_with(feature);
      }
    }
    conf.override_with(own);
    for (const std::string_view role : {kSparkDriver, kSparkExecutor}) {
      const std::string limit = fmt::format("spark.kubernetes.{}.limit.cores", role);
      for (const std::string& key : {fmt::format("spark.kubernetes.{}.request.cores", role),
                                     fmt::format("spark.{}.cores", role)}) {
        if (const auto cores = conf.text(key); cores && !conf.has(limit))
          conf.set(limit, *cores, conf.origin_of(key));
      }
    }
    return conf;
  }

  // Only the task's placement constraints carry over to Spark's pods, and not its resources or
  // sidecars.
  [[nodiscard]] SparkApplication::Patch spark_patch(const std::string& role) const {
    TracedPod traced = pod_of(role);
    if (const auto overlay = settings_of(role).overlay) {
      pods_.overlay(traced, *overlay);
      warn_of_lost_resources(*overlay, {}, "spark_conf alone sizes Spark's pods");
    }
    const PodTemplate whole = std::move(traced.pod);
    traced.pod = {.labels = whole.labels,
                  .annotations = whole.annotations,
                  .constraints = whole.constraints,
                  .pod_affinity = whole.pod_affinity,
                  .scheduler_name = whole.scheduler_name,
                  .priority_class_name = whole.priority_class_name};
    traced.credit({});
    return {.pod = std::move(traced), .origin = task_->origin};
  }

  [[nodiscard]] BuiltJob spark() const {
    SparkApplication application{.job = task_->spark,
                                 .fields = SparkConf(task_->origin),
                                 .patches = {spark_patch("driver"), spark_patch("executor")},
                                 .name = "task"};
    const SparkConf& conf = application.job.conf = spark_conf();
    for (const char* key : {"spark.driver.cores", "spark.driver.memory", "spark.executor.cores",
                            "spark.executor.memory", "spark.executor.instances"}) {
      if (const auto value = conf.text(key))
        application.fields.set(key, *value, conf.origin_of(key));
    }
    application.batch_scheduler = conf.text("spark.batchScheduler").value_or("");
    application.batch_origin = conf.origin_of("spark.batchScheduler");
    return build_spark_application(std::move(application), *files_, *notes_);
  }

  [[nodiscard]] BuiltJob dask() const {
    const auto resized = [&](const std::string& role) {
      TracedPod traced = pod_of(role);
      pods_.resize(traced, settings_of(role).resources);
      return traced;
    };
    return build_dask({pod_of("runner"), resized("scheduler"), resized("worker"),
                       settings_of("worker").replicas});
  }

  [[nodiscard]] TracedPod ray_pod(const FlyteRole& role, const std::string& kind) const {
    TracedPod traced = pods_.build(interruptible_ && !kept_off_spot_.contains(kind) &&
                                   !kept_off_spot_.contains(role.name));
    traced.pod.main_container().name = "ray-" + kind;
    if (role.overlay) {
      pods_.overlay(traced, *role.overlay);
      warn_of_lost_resources(*role.overlay, traced.pod.containers,
                             "Ray's container is called ray-" + kind);
    }
    // flytekit lets requests and limits stand in for each other.
    const auto& [requests, limits, source] = role.resources;
    override_resources(traced.pod.main_container(),
                       {requests.empty() ? limits : requests, limits.empty() ? requests : limits},
                       *platform_);
    traced.credit(source);
    pods_.tolerate_extended_resources(traced);
    return traced;
  }

  // The submitter is a full copy of the task's pod, GPUs and all.
  [[nodiscard]] BuiltJob ray() const {
    RayJob job = task_->ray;
    job.head = ray_pod(task_->roles.front(), "head");
    job.submitter = pod_of("submitter");
    for (const FlyteRole& group : task_->roles | std::views::drop(1)) {
      job.groups.push_back({group.name, ray_pod(group, "worker"), group.replicas,
                            std::min(group.replicas, group.min_replicas.value_or(group.replicas)),
                            std::max(group.replicas, group.max_replicas.value_or(0))});
    }
    return build_ray(job, *notes_);
  }

  [[nodiscard]] BuiltJob kubeflow() const {
    KubeflowJob job = task_->kubeflow;
    for (const FlyteRole& role : task_->roles) {
      job.replicas.push_back({Role::of(role.name, role.replicas, pod_of(role.name, role.resources)),
                              role.restart.value_or(KubeflowJob::Restart::kNone)});
    }
    return build_kubeflow(std::move(job));
  }

  const FlyteTask* task_;
  const FlytePlatform* platform_;
  const SparkFiles* files_;
  Notes* notes_;
  FlytePodBuilder pods_;
  std::set<std::string> kept_off_spot_;
  bool interruptible_ = false;
};

// Flyte counts the loss of a plain task's pod, and any failed RayJob, as a system failure. The
// failure of another operator's job counts as a user failure, so the threshold on system failures
// is never reached.
RetryRule retry_rule(const FlyteTask& task, const FlytePlatform& platform) {
  if (platform.ignore_retry_cause) return {.fall_back_after = platform.interruptible_threshold};
  if (task.type != "python" && task.type != "ray") return {};
  return {.system_retries = platform.system_retries,
          .system_retries_of = "Flyte",
          .fall_back_after = platform.interruptible_threshold};
}

void warn_of_idle_accelerator(const FlyteTask& task, const FlytePlatform& platform,
                              const JobTemplate& job_template, Notes& notes) {
  if (!task.accelerator || task.accelerator->device.empty()) return;
  for (const Role& role : job_template.roles) {
    if (std::ranges::count(role.pod.constraints.tolerations, platform.gpu_device_label,
                           &Toleration::key) > 0)
      return;
  }
  notes.warn(task.accelerator->origin,
             "accelerator does nothing, as the task itself asks for no GPU");
}

}  // namespace

const std::map<std::string, std::vector<std::string>>& flyte_roles() {
  static const std::map<std::string, std::vector<std::string>> roles = {
      {"python", {"task"}},
      {"spark", {"driver", "executor"}},
      {"dask", {"runner", "scheduler", "worker"}},
      {"ray", {"head", "worker", "submitter"}},
      {"mpi", {"launcher", "worker"}},
      {"pytorch", {"master", "worker"}},
      {"tensorflow", {"chief", "ps", "worker", "evaluator"}}};
  return roles;
}

BuiltJob build_flyte(const FlyteTask& task, const FlytePlatform& platform, const SparkFiles& files,
                     Notes& notes) {
  check_registration(task.resources, platform);
  const bool threshold_is_zero = !platform.ignore_retry_cause &&
                                 platform.interruptible_threshold == -(platform.system_retries + 1);
  const bool interruptible = task.interruptible.value_or(false) && !threshold_is_zero;
  TaskPlugins plugins(task, platform, files, notes);
  BuiltJob build = plugins.build(interruptible);
  RetryRule& retry = build.job_template.retry = retry_rule(task, platform);
  if (!interruptible) retry.fall_back_after = 0;
  if (retry.fall_back_after != 0) {
    build.fallback = plugins.build(false).job_template;
    build.fallback->retry = retry;
  }
  const int retries = task.retries.value_or(0);
  if (retries > 0 || platform.default_max_attempts > 1)
    build.policy.retries = retries > 0 ? retries : platform.default_max_attempts - 1;
  if (task.retries) build.retries_given = {"the task's retries", task.retries_origin};
  build.policy.timeout = task.timeout;
  if (task.active_deadline)
    build.policy.timeout = std::min(*task.active_deadline, task.timeout.value_or(kNever));
  warn_of_idle_accelerator(task, platform, build.job_template, notes);
  return build;
}

}  // namespace muster
