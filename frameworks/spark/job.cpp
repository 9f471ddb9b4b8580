#include "frameworks/spark/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/maps.hpp"
#include "frameworks/spark/group.hpp"
#include "frameworks/spark/keys.hpp"
#include "frameworks/spark/life_cycle.hpp"
#include "frameworks/spark/ports.hpp"

namespace muster {
namespace {

class SparkRoleBuilder {
 public:
  SparkRoleBuilder(const SparkJob& job, std::string_view role)
      : job_(&job), conf_(&job.conf), name_(role) {}

  Role build(const std::optional<TracedPod>& given, const SparkFiles& files,
             std::vector<Misconfiguration>& misconfigurations, Notes& notes) {
    const std::string file = pod_key("podTemplateFile");
    if (given) {
      traced_ = *given;
    } else if (const auto path = conf_->text(file)) {
      traced_ = files.pod_template(*path, conf_->source_of(file));
    }
    put_spark_container_first();
    size();
    add_scratch_space();
    bind_spark_ports(traced_.pod, *job_, name_, notes);
    if (name_ == kSparkExecutor) set_executor_grace_period(misconfigurations);
    select_nodes("spark.kubernetes.node.selector.");
    select_nodes(pod_key("node.selector."));
    claim_volumes();
    name_scheduler("spark.kubernetes.scheduler.name");
    name_scheduler(pod_key("scheduler.name"));
    merge_into(traced_.pod.labels, conf_->under(pod_key("label.")));
    merge_into(traced_.pod.annotations, conf_->under(pod_key("annotation.")));
    traced_.pod.labels["spark-role"] = name_;
    Role role = Role::of(name_, 1, std::move(traced_));
    role.derivations[std::string(kMemoryName)] = {memory_derivation(), "Spark", "spark."};
    return role;
  }

 private:
  [[nodiscard]] std::string own_key(std::string_view setting) const {
    return fmt::format("spark.{}.{}", name_, setting);
  }
  [[nodiscard]] std::string pod_key(std::string_view setting) const {
    return fmt::format("spark.kubernetes.{}.{}", name_, setting);
  }

  // Spark takes the container that is named, or else the first.
  void put_spark_container_first() {
    std::vector<Container>& containers = traced_.pod.containers;
    const auto name = conf_->text(pod_key("podTemplateContainerName"));
    const auto named = std::ranges::find(containers, name.value_or(""), &Container::name);
    if (name && named != containers.end()) std::rotate(containers.begin(), named, named + 1);
    if (containers.empty()) containers.push_back({.name = "spark-kubernetes-" + name_});
  }

  void size() {
    size_spark_container(traced_.pod.main_container(), *conf_, job_->type, name_);
    traced_.credit(conf_->source_of(own_key("cores")));
    const auto pinpoint = [&](std::string_view resource, const std::string& key) {
      traced_.provenance.pinpoint({PlacementField::Kind::kRequest, std::string(resource)},
                                  conf_->source_of(key));
    };
    const std::string request = pod_key("request.cores");
    pinpoint(kCpuName, conf_->has(request) ? request : own_key("cores"));
    pinpoint(kMemoryName, own_key("memory"));
    for (const auto& [setting, vendor] : conf_->under(own_key("resource."))) {
      if (!setting.ends_with(".vendor")) continue;
      const std::string device = setting.substr(0, setting.rfind('.'));
      pinpoint(vendor + "/" + device, own_key("resource." + device + ".amount"));
    }
  }

  // Spark gives each pod an emptyDir, unless it is told to use memory or a volume of the user's.
  void add_scratch_space() {
    bool is_replaced = conf_->flag(kScratchInMemory).value_or(false);
    for (const auto& [setting, value] : conf_->under(pod_key("volumes."))) {
      is_replaced |= setting.find(".spark-local-dir-") != std::string::npos;
      traced_.pod.has_local_storage |=
          setting.starts_with("hostPath.") || setting.starts_with("emptyDir.");
    }
    traced_.pod.has_local_storage |= !is_replaced;
  }

  // From 4.1, Spark overwrites the template's grace period with its key's value or default. It
  // leaves the driver's alone.
  void set_executor_grace_period(std::vector<Misconfiguration>& misconfigurations) {
    const auto given = conf_->time(kExecutorGracePeriod, kSecond);
    if (!given && job_->version < SparkVersion{4, 1}) return;
    const Millis in_template =
        std::exchange(traced_.pod.grace_period, given.value_or(PodTemplate().grace_period));
    if (given || in_template == traced_.pod.grace_period) return;
    misconfigurations.push_back(
        {std::string(kIgnoredKeyRule), conf_->origin_of(pod_key("podTemplateFile")),
         "from 4.1, Spark replaces the terminationGracePeriodSeconds of the executors' template "
         "with 30",
         fmt::format("set {} to {}", kExecutorGracePeriod, in_template / kSecond)});
  }

  void select_nodes(const std::string& prefix) {
    for (const auto& [key, value] : conf_->under(prefix)) {
      traced_.pod.constraints.node_selector[key] = value;
      traced_.credit(conf_->source_of(prefix + key));
    }
  }

  void claim_volumes() {
    const std::string prefix = pod_key("volumes.persistentVolumeClaim.");
    for (const auto& [setting, name] : conf_->under(prefix)) {
      if (setting.ends_with(kClaimNameOption))
        claim_volume(prefix + setting.substr(0, setting.find('.')), name);
    }
  }

  // Spark makes the claim if it is given a StorageClass. It makes one for each pod if the name
  // holds OnDemand or SPARK_EXECUTOR_ID.
  void claim_volume(const std::string& volume, const std::string& name) {
    const bool is_on_demand = name.find("OnDemand") != std::string::npos;
    const std::string class_key = volume + std::string(kStorageClassOption);
    if (is_on_demand && !conf_->has(class_key)) {
      traced_.pod.constraints.volumes.push_back(
          VolumeTopology::at_fault(VolumeCheck::kClaimExists, name,
                                   "is never made, because Spark is not given " + class_key));
      return;
    }
    VolumeClaim claim{.name = name, .storage_class = conf_->text(class_key)};
    claim.is_template = claim.storage_class.has_value();
    claim.size = Quantity::parse(conf_->text(volume + std::string(kSizeLimitOption)).value_or(""))
                     .value_or(Quantity());
    if (claim.is_template && (is_on_demand || name.find("SPARK_EXECUTOR_ID") != std::string::npos))
      claim.name.clear();
    traced_.pod.volume_claims.push_back(std::move(claim));
  }

  void name_scheduler(const std::string& key) {
    if (!conf_->has(key)) return;
    traced_.pod.scheduler_name = conf_->text(key).value_or("");
    traced_.credit(conf_->source_of(key));
  }

  [[nodiscard]] std::string memory_derivation() const {
    const SparkMemory memory = spark_memory(*conf_, job_->type, name_);
    std::string text = fmt::format("{} heap + {} overhead", memory.heap, memory.overhead);
    if (memory.off_heap > 0) text += fmt::format(" + {} off-heap", memory.off_heap);
    if (memory.pyspark > 0) text += fmt::format(" + {} PySpark", memory.pyspark);
    return fmt::format("{}Mi = {} ({})", memory.total(), text,
                       conf_->origin_of(own_key("memory")).text());
  }

  const SparkJob* job_;
  const SparkConf* conf_;
  std::string name_;
  TracedPod traced_;
};

}  // namespace

BuiltJob build_spark(const SparkJob& job, const SparkFiles& files, Notes& notes) {
  BuiltJob build{.name_space = job.conf.text("spark.kubernetes.namespace").value_or(""),
                 .misconfigurations = ignored_keys(job.conf, job.type)};
  std::vector<Role>& roles = build.job_template.roles;
  const auto add_role = [&](std::string_view role, const std::optional<TracedPod>& given) {
    roles.push_back(
        SparkRoleBuilder(job, role).build(given, files, build.misconfigurations, notes));
  };
  warn_of_unmodelled_keys(job.conf, notes);
  add_role(kSparkDriver, job.templates[0]);
  roles.front().pod.has_controller = job.has_operator;
  if (is_local_master(job.conf.text(kDriverMaster).value_or(""))) {
    roles.front().on_loss = PodLossPolicy::always(LossAction::kFailAttempt);
  } else {
    add_role(kSparkExecutor, job.templates[1]);
    set_life_cycle(job, files, build, notes);
  }
  declare_group(job, files, build, notes);
  return build;
}

}  // namespace muster
