#include <algorithm>
#include <array>

#include "base/limits.hpp"
#include "document/scalars.hpp"
#include "frameworks/flyte/stages/pod_templates.hpp"
#include "frameworks/flyte/stages/resources.hpp"
#include "frameworks/flyte/task_fields.hpp"
#include "frameworks/spark/reader.hpp"
#include "import/workloads/fields.hpp"

namespace muster {
namespace {

using Keys = std::vector<std::string>;

constexpr auto kMainFileTypes =
    std::to_array<std::pair<std::string_view, SparkType>>({{"JAVA", SparkType::kJava},
                                                           {"PYTHON", SparkType::kPython},
                                                           {"R", SparkType::kR},
                                                           {"SCALA", SparkType::kJava}});

// The first of several spellings that is given, or else a null.
const Value& any_of_keys(const Value& map, const Keys& keys) {
  const auto found =
      std::ranges::find_if(keys, [&](const std::string& key) { return map.find(key) != nullptr; });
  return map[found == keys.end() ? keys.front() : *found];
}

constexpr auto kFlyteRestarts = std::to_array<std::pair<std::string_view, KubeflowJob::Restart>>(
    {{"always", KubeflowJob::Restart::kOnFailure},
     {"failure", KubeflowJob::Restart::kOnFailure},
     {"never", KubeflowJob::Restart::kNone}});
constexpr auto kFlyteCleansUp = std::to_array<std::pair<std::string_view, bool>>(
    {{"all", true}, {"none", false}, {"running", true}});

// Matches a choice by its last word, as it can be written RESTART_POLICY_ON_FAILURE, FAILURE or
// OnFailure.
template <typename Choices>
auto as_enumeration(Value value, const Choices& choices) {
  for (const auto& [word, meaning] : choices) {
    if (lower_case(as_text(value)).ends_with(word)) value.text = word;
  }
  return as_choice(value, choices);
}

class ConfigReader {
 public:
  ConfigReader(const Value& config, FlyteTask& task, Notes& notes)
      : config_(&config), typed_(!task.printed), task_(&task), notes_(&notes) {}

  void read_spark(const FlytePlatform& platform) {
    allow(*config_, {"sparkConf", "hadoopConf", "applicationType", "applicationsPath",
                     "executorPath", "driverPod", "executorPod", "driverPodTemplate",
                     "executorPodTemplate", "driverPodTemplateName", "executorPodTemplateName"});
    task_->spark.conf = as_spark_conf((*config_)["sparkConf"]);
    const Value* type = config_->find("applicationType");
    task_->spark.type = type != nullptr ? as_choice(*type, kMainFileTypes) : SparkType::kPython;
    for (const std::string role : {"driver", "executor"})
      task_->roles.push_back({.name = role, .overlay = spark_overlay(role, platform)});
  }

  void read_dask() {
    allow(*config_, {"scheduler", "workers"});
    warn_unless(false, (*config_)["scheduler"], {"replicas"}, "for a scheduler");
    add_role("scheduler", (*config_)["scheduler"], 1).replicas = 1;
    const Value& workers = (*config_)["workers"];
    add_role("worker", workers, replicas_in(workers, "numberOfWorkers", typed_ ? 1 : 0));
  }

  void read_ray() {
    allow(*config_,
          {"workerNodeConfig", "headNodeConfig", "enableAutoscaling", "runtimeEnv",
           "autoscalerOptions", "address", "shutdownAfterJobFinishes", "ttlSecondsAfterFinished"});
    const Value& cluster =
        config_->find("rayCluster") != nullptr ? (*config_)["rayCluster"] : *config_;
    add_role("head", any_of_keys(cluster, {"headNodeConfig", "headGroupSpec"}), 1);
    for (const Value& group :
         any_of_keys(cluster, {"workerNodeConfig", "workerGroupSpec"}).list()) {
      FlyteRole& role = add_role(lower_case(as_name(group.require("groupName"))), group, 0);
      // A printed task leaves out a field that is 0.
      if (!typed_) role.min_replicas = 0;
      read_if_given(group, "minReplicas", role.min_replicas, integer_in(0));
      read_if_given(group, "maxReplicas", role.max_replicas, integer_in(0));
    }
    task_->ray.origin = task_->origin;
    read_ray_autoscaler(cluster);
    bool shuts_down = false;
    read_if_given(*config_, "shutdownAfterJobFinishes", shuts_down, as_flag);
    warn_unless(shuts_down, *config_, {"ttlSecondsAfterFinished"},
                "without shutdown_after_job_finishes");
    if (!shuts_down) return;
    task_->ray_time_to_live = 0;
    read_if_given(*config_, "ttlSecondsAfterFinished", task_->ray_time_to_live, as_seconds);
  }

  void read_mpi() {
    allow(*config_,
          {"launcher", "worker", "runPolicy", "slots", "numLauncherReplicas", "numWorkers"});
    begin_kubeflow(KubeflowJob::Kind::kMpi);
    FlyteRole& launcher = add_replicas("launcher", {"numLauncherReplicas"}, 1);
    if (launcher.replicas > 1)
      notes_->warn(config_->origin, "Flyte starts one launcher, whatever its replicas say");
    launcher.replicas = 1;
    add_workers();
  }

  void read_pytorch() {
    allow(*config_,
          {"master", "worker", "runPolicy", "numWorkers", "nnodes", "nprocPerNode", "maxRestarts",
           "startMethod", "monitorInterval", "rdzvConfigs", "increaseSharedMem"});
    begin_kubeflow(KubeflowJob::Kind::kPyTorch);
    task_->mounts_shared_memory = typed_;
    if (typed_) read_if_given(*config_, "increaseSharedMem", task_->mounts_shared_memory, as_flag);
    const bool counts_workers =
        config_->find("worker") != nullptr || config_->find("numWorkers") != nullptr;
    if (const Value* nodes = config_->find("nnodes")) {
      read_nodes(*nodes);
    } else if (config_->find("nprocPerNode") != nullptr && !counts_workers) {
      read_nodes(Value::scalar(config_->origin, "nnodes", "1"));
    } else if (const Value* elastic = config_->find("elasticConfig")) {
      make_elastic(replicas_in(*elastic, "minReplicas", 1), *elastic);
      add_replicas("worker", {"workers"}, replicas_in(*elastic, "maxReplicas", 1));
    } else {
      warn_unless(false, *config_, {"maxRestarts"}, "without nnodes");
      FlyteRole& master = add_replicas("master", {"master"}, 1);
      warn_unless(master.replicas <= 1, (*config_)["master"], {"replicas"}, "for a master");
      master.replicas = 1;
      // The master may run alone, but flytekit wants to be told so.
      const bool has_count = config_->find("numWorkers") != nullptr ||
                             (*config_)["worker"].is_scalar() ||
                             (*config_)["worker"].find("replicas") != nullptr;
      add_workers(/*may_be_none=*/has_count || !typed_);
    }
  }

  void read_tensorflow() {
    allow(*config_, {"chief", "ps", "worker", "evaluator", "runPolicy", "numWorkers",
                     "numPsReplicas", "numChiefReplicas", "numEvaluatorReplicas"});
    begin_kubeflow(KubeflowJob::Kind::kTensorFlow);
    add_replicas("chief", {"numChiefReplicas"}, 0);
    add_replicas("ps", {"numPsReplicas"}, 0);
    add_replicas("evaluator", {"numEvaluatorReplicas"}, 0);
    add_workers();
  }

  void allow(const Value& map, const Keys& keys) const {
    if (typed_) map.allow_only(keys);
  }

 private:
  [[nodiscard]] std::optional<FlytePod> spark_overlay(const std::string& role,
                                                      const FlytePlatform& platform) const {
    const Keys keys = {role + "Pod", role + "PodTemplate", role + "PodTemplateName"};
    if (any_of_keys(*config_, keys).kind == Value::Kind::kNull) return std::nullopt;
    const Value& given = config_->one_of(keys);
    if (given.key != keys.front()) {
      notes_->warn(
          given.origin,
          role + "_pod_template and its _name were proposed and never released; they count as " +
              role + "_pod");
    }
    if (given.key == keys.back())
      return named_pod_template(as_name(given), given.origin, *task_, platform, *notes_);
    FlytePod pod = read_flyte_pod(given, *notes_);
    if (typed_ && given.key == keys.front() && pod.primary_container.empty())
      pod.primary_container = "primary";
    return pod;
  }

  // Any options replace the autoscaler's resources, even if they name none.
  void read_ray_autoscaler(const Value& cluster) {
    const Value* scales = cluster.find("enableAutoscaling");
    if (scales == nullptr || !as_flag(*scales)) return;
    Container& autoscaler = task_->ray.autoscaler.emplace(default_ray_autoscaler());
    const Value* options = cluster.find("autoscalerOptions");
    if (options == nullptr) return;
    allow(*options, {"upscalingMode", "idleTimeoutSeconds", "env", "image", "requests", "limits"});
    const FlyteResources resources =
        with_kubernetes_names(flyte_resources_in(*options, "", *notes_));
    autoscaler.requests = resources.requests;
    autoscaler.limits = resources.limits;
  }

  // `common` wins over the older flat fields.
  FlyteRole& add_role(const std::string& name, const Value& value, int replicas) {
    allow(value, {"replicas", "requests", "limits", "resources", "restartPolicy", "image",
                  "command", "numberOfWorkers", "groupName", "minReplicas", "maxReplicas",
                  "rayStartParams", "podTemplate", "k8sPod"});
    const Value& fields = value.find("common") != nullptr ? value["common"] : value;
    FlyteRole role{.name = name,
                   .replicas = replicas_in(fields, "replicas", replicas),
                   .resources = flyte_resources_in(fields, "task_config." + name, *notes_)};
    if (const Value* restart = fields.find("restartPolicy"))
      role.restart = as_enumeration(*restart, kFlyteRestarts);
    const std::string& type = task_->type;
    const std::string where = "for this role of a " + type + " task";
    warn_unless(type == "ray" && name != "head", fields, {"minReplicas", "maxReplicas"}, where);
    warn_unless(type == "dask" && name == "worker", fields, {"numberOfWorkers"}, where);
    warn_unless(type != "dask" && type != "ray", fields, {"restartPolicy"}, where);
    warn_unless(role.replicas > 0 || type == "ray", fields, {"requests", "limits"},
                "without replicas");
    if (const Value& pod = any_of_keys(fields, {"podTemplate", "k8sPod"}); pod.is_map()) {
      if (task_->type != "ray")
        pod.refuse("but only Ray's roles have one", "move it to the task's pod_template");
      role.overlay = read_flyte_pod(pod, *notes_);
      role.overlay->primary_container.clear();
    }
    return task_->roles.emplace_back(std::move(role));
  }

  // Older tasks give bare counts.
  FlyteRole& add_replicas(const std::string& name, const Keys& count_keys, int replicas) {
    const Value& count = any_of_keys(*config_, count_keys);
    if (count.is_scalar()) replicas = as_integer(count, 0, limits::kPodsPerJob);
    const Value& value = any_of_keys(*config_, {name, name + "Replicas"});
    if (value.is_scalar()) return add_role(name, {}, as_integer(value, 0, limits::kPodsPerJob));
    if (typed_ && count.is_scalar() && replicas > 0) {
      if (replicas_in(value, "replicas", 0) > 0)
        count.refuse("but " + name + " has replicas too, which flytekit refuses",
                     "keep one of them");
      FlyteRole& role = add_role(name, value, replicas);
      role.replicas = replicas;
      return role;
    }
    return add_role(name, value, replicas);
  }

  void add_workers(bool may_be_none = false) {
    if (add_replicas("worker", {"numWorkers", "workers"}, 0).replicas > 0 || may_be_none) return;
    throw InputError(task_->origin, "Flyte refuses a " + task_->type + " task with no workers",
                     "set replicas in task_config.worker");
  }

  // Reads 4 or "2:4". flytekit makes a plain pod of the number 1, but not of the text "1".
  void read_nodes(const Value& nodes) {
    const std::string text = as_text(nodes);
    const auto bounds = split(text, ':');
    const auto least = parse_integer(bounds.front());
    const auto most = parse_integer(bounds.back());
    if (bounds.size() > 2 || least < 1 || most < least || most > limits::kPodsPerJob)
      nodes.refuse("which is no number of nodes", "write it like 4 or \"2:4\"");
    warn_unless(false, *config_, {"master", "numWorkers"}, "beside nnodes");
    if (text == "1" && !nodes.quoted) {
      warn_unless(false, *config_, {"worker"}, "on one node");
      task_->type = "python";
      return;
    }
    make_elastic(static_cast<int>(*least), *config_);
    add_role("worker", (*config_)["worker"], 1).replicas = static_cast<int>(*most);
  }

  void make_elastic(int least, const Value& settings) {
    task_->kubeflow.elastic = KubeflowJob::Elastic{least};
    read_if_given(settings, "maxRestarts", task_->kubeflow.elastic->max_restarts, integer_in(0));
  }

  void begin_kubeflow(KubeflowJob::Kind kind) {
    KubeflowJob& job = task_->kubeflow;
    job.kind = kind;
    job.origin = task_->origin;
    const Value& policy = (*config_)["runPolicy"];
    allow(policy,
          {"cleanPodPolicy", "ttlSecondsAfterFinished", "activeDeadlineSeconds", "backoffLimit"});
    // Flyte cannot tell a zero from a field that is not set.
    Value given = policy;
    std::erase_if(given.items, [](const Value& field) { return field.text == "0"; });
    read_if_given(given, "backoffLimit", job.backoff_limit, integer_in(0));
    read_if_given(given, "ttlSecondsAfterFinished", job.time_to_live, as_seconds);
    read_if_given(given, "activeDeadlineSeconds", task_->active_deadline, as_seconds);
    if (const Value* clean = policy.find("cleanPodPolicy"))
      job.cleans_up = as_enumeration(*clean, kFlyteCleansUp);
  }

  void warn_unless(bool used, const Value& map, const Keys& keys, const std::string& where) const {
    if (used || !typed_) return;
    const Value given = map.only(keys);
    for (const Value& entry : given.items)
      notes_->warn(entry.origin, entry.key + " does nothing " + where);
  }

  const Value* config_;
  bool typed_;
  FlyteTask* task_;
  Notes* notes_;
};

}  // namespace

void read_task_config(const Value& config, const FlytePlatform& platform, FlyteTask& task,
                      Notes& notes) {
  ConfigReader reader(config, task, notes);
  if (task.type == "spark") {
    reader.read_spark(platform);
  } else if (task.type == "dask") {
    reader.read_dask();
  } else if (task.type == "ray") {
    reader.read_ray();
  } else if (task.type == "mpi") {
    reader.read_mpi();
  } else if (task.type == "pytorch") {
    reader.read_pytorch();
  } else if (task.type == "tensorflow") {
    reader.read_tensorflow();
  } else if (!task.printed && !config.items.empty()) {
    config.refuse("but a python task has none", "give the task its type");
  }
}

}  // namespace muster
