#include "frameworks/flyte/stages/plugins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "frameworks/dask/job.hpp"
#include "frameworks/flyte/stages/api_server.hpp"
#include "frameworks/flyte/stages/pod_builder.hpp"
#include "frameworks/flyte/stages/pod_templates.hpp"
#include "frameworks/flyte/stages/resources.hpp"
#include "frameworks/flyte/stages/retention.hpp"
#include "frameworks/flyte/traps.hpp"
#include "frameworks/spark/operators/application.hpp"
#include "models/job/batch.hpp"

namespace muster {
namespace {

class TaskPlugins {
 public:
  TaskPlugins(FlyteLaunch& launch, const SparkFiles& files, bool interruptible)
      : launch_(&launch),
        task_(&launch.task),
        platform_(&launch.platform),
        files_(&files),
        notes_(&launch.notes),
        pods_(launch),
        interruptible_(interruptible) {
    const auto usual = platform_->kept_off_spot.find(task_->type);
    if (usual != platform_->kept_off_spot.end()) kept_off_spot_ = usual->second;
    kept_off_spot_ = task_->kept_off_spot.value_or(kept_off_spot_);
  }

  [[nodiscard]] BuiltJob build() const {
    if (task_->type == "python") return python();
    if (task_->type == "spark") return spark();
    if (task_->type == "dask") return dask();
    return task_->type == "ray" ? ray() : kubeflow();
  }

 private:
  [[nodiscard]] bool is_interruptible(const std::string& role) const {
    return interruptible_ && !kept_off_spot_.contains(role);
  }

  // The pod from which the plugin of an operator starts.
  [[nodiscard]] TracedPod base_pod(bool interruptible, const FlyteResources& overrides) const {
    TracedPod traced = pods_.build(interruptible, overrides);
    pods_.tolerate_extended_resources(traced);
    return traced;
  }

  [[nodiscard]] TracedPod pod_of(const std::string& role) const {
    return base_pod(is_interruptible(role), with_kubernetes_names(task_->overrides));
  }

  [[nodiscard]] TracedPod submitted(const std::string& role, TracedPod traced) const {
    submit_flyte_pod(role, traced.pod, *launch_);
    return traced;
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

  // This plugin alone skips add-tolerations-for-extended-resources.
  [[nodiscard]] BuiltJob python() const {
    TracedPod traced =
        pods_.build(is_interruptible("task"), with_kubernetes_names(task_->overrides));
    Role role = Role::of("task", 1, submitted("task", std::move(traced)));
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

  void require_primary_container(const FlytePod& overlay, const PodTemplate& pod) const {
    const std::string& name = overlay.primary_container;
    // The container of a task without a pod has a generated name, which nothing can match.
    const bool has_names = task_->pod || task_->pod_override;
    if (name.empty() || (has_names && find_container(pod.containers, name) != nullptr)) return;
    throw InputError(
        overlay.origin,
        "the task's own pod has no container " + in_quotes(name) + ", so Flyte fails the task",
        "give the task a pod_template with that primary_container_name");
  }

  // Only the task's placement constraints carry over to Spark's pods, and not its resources or
  // sidecars.
  [[nodiscard]] SparkApplication::Patch spark_patch(const std::string& role) const {
    TracedPod traced = pod_of(role);
    if (const auto overlay = settings_of(role).overlay) {
      require_primary_container(*overlay, traced.pod);
      overlay_flyte_pod(traced, *overlay, *launch_);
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

  // A role's resources take the place of the task's in the finished pod.
  [[nodiscard]] TracedPod dask_pod(const FlyteRole& role, const char* container) const {
    TracedPod traced = pod_of(role.name);
    traced.pod.main_container().name = container;
    if (!role.resources.empty()) {
      const FlyteResources own = completed_by_itself(role.resources, *launch_);
      traced.pod.main_container().requests = own.requests;
      traced.pod.main_container().limits = own.limits;
      traced.credit(own.source);
    }
    return role.replicas > 0 ? submitted(role.name, std::move(traced)) : traced;
  }

  [[nodiscard]] BuiltJob dask() const {
    const FlyteRole worker = settings_of("worker");
    return build_dask({dask_pod({"runner"}, "job-runner"),
                       dask_pod(settings_of("scheduler"), "scheduler"),
                       dask_pod(worker, "dask-worker"), worker.replicas});
  }

  [[nodiscard]] TracedPod ray_pod(const FlyteRole& role, const std::string& kind) const {
    TracedPod traced = base_pod(is_interruptible(kind) && is_interruptible(role.name),
                                with_kubernetes_names(task_->overrides));
    traced.pod.main_container().name = "ray-" + kind;
    if (kind == "head" && platform_->ray_logs_sidecar) {
      traced.pod.containers.push_back(*platform_->ray_logs_sidecar);
      // The two containers share Ray's logs through an emptyDir.
      traced.pod.has_local_storage = true;
      traced.credit(platform_->source_of("logsSidecar"));
    }
    if (role.overlay) {
      overlay_flyte_pod(traced, *role.overlay, *launch_);
      warn_of_lost_resources(*role.overlay, traced.pod.containers,
                             "Ray's container is called ray-" + kind);
    }
    pods_.tolerate_extended_resources(traced);
    return role.replicas > 0 ? submitted(role.name, std::move(traced)) : traced;
  }

  // The submitter is a full copy of the task's pod.
  [[nodiscard]] TracedPod ray_submitter() const {
    TracedPod traced = submitted("submitter", pod_of("submitter"));
    const ResourceList requests = requests_of(traced.pod);
    if (!amount_of(requests, platform_->gpu_resource).is_zero()) {
      launch_->report(flyte_traps::kResourcesCopied, task_->resources.source.origin,
                      "Ray's submitter is a copy of the task's pod, so it holds GPUs that it never "
                      "uses",
                      "ask for GPUs in worker_node_config, and not on the task");
    }
    return traced;
  }

  [[nodiscard]] BuiltJob ray() const {
    RayJob job = task_->ray;
    job.head = ray_pod(task_->roles.front(), "head");
    job.submitter = ray_submitter();
    job.retention_after_job = flyte_ray_retention(*launch_);
    for (const FlyteRole& group : task_->roles | std::views::drop(1)) {
      job.groups.push_back({group.name, ray_pod(group, "worker"), group.replicas,
                            std::min(group.replicas, group.min_replicas.value_or(group.replicas)),
                            std::max(group.replicas, group.max_replicas.value_or(0))});
    }
    BuiltJob build = build_ray(job, *notes_);
    // Ray's is the only plugin that deletes its object when the task fails.
    for (Role& role : build.job_template.roles) role.is_retained_after_failure = false;
    return build;
  }

  // A replica's resources are completed alone, and then stand in for the node's overrides. So they
  // hide the task's CPU and memory even where they name neither.
  [[nodiscard]] BuiltJob kubeflow() const {
    KubeflowJob job = task_->kubeflow;
    job.time_to_live = std::min(job.time_to_live, flyte_object_lifetime(*platform_));
    for (const FlyteRole& role : task_->roles) {
      if (role.replicas == 0) continue;
      TracedPod traced = role.resources.empty()
                             ? pod_of(role.name)
                             : base_pod(is_interruptible(role.name),
                                        completed_by_itself(role.resources, *launch_));
      traced.pod.main_container().name = task_->type;
      job.replicas.push_back(
          {Role::of(role.name, role.replicas, submitted(role.name, std::move(traced))),
           role.restart.value_or(KubeflowJob::Restart::kNone)});
    }
    return build_kubeflow(std::move(job));
  }

  FlyteLaunch* launch_;
  const FlyteTask* task_;
  const FlytePlatform* platform_;
  const SparkFiles* files_;
  Notes* notes_;
  FlytePodBuilder pods_;
  std::set<std::string> kept_off_spot_;
  bool interruptible_;
};

}  // namespace

BuiltJob build_flyte_attempt(FlyteLaunch& launch, const SparkFiles& files, bool interruptible) {
  return TaskPlugins(launch, files, interruptible).build();
}

}  // namespace muster
