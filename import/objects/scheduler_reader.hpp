#pragma once

#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "import/objects/kinds.hpp"
#include "scheduler/core/registry.hpp"

namespace muster {

struct RedactionScope;

// A file of a scheduler's configuration, which a ConfigMap holds.
struct SchedulerFile {
  // Its key in the ConfigMap's data. Empty if the scheduler has no such file.
  std::string_view key;
  // Further keys of that ConfigMap that are read, with spaces between.
  std::string_view other_keys;
  // Text that the file must hold to count, because other programs use the same key.
  std::string_view marker;
  // The kind of object that the file holds, if that can also be given by itself.
  std::string_view kind;
  // For a file that has no kind and can be given by itself: a key at its top, and the ConfigMap
  // that would hold it.
  std::string_view top_key;
  std::string_view config_map;
  // A ConfigMap of defaults, which is read before `config_map`.
  std::string_view defaults_config_map;
  // The ConfigMap belongs to the cluster, so the base of `check` borrows it if it has none.
  bool is_cluster_wide = false;
  // What may be shown of it, if that is not the fields of SchedulerInputs.
  const RedactionScope* scope = nullptr;
};

// What a scheduler reads, as data.
struct SchedulerInputs {
  std::vector<KindReader> kinds;
  SchedulerFile file;
  // That of its controllers.
  SchedulerFile controller_file;
  // The labels and annotations that it acts on: those that can hold for many jobs, and those whose
  // value names one job.
  std::vector<std::string_view> setting_keys;
  std::vector<std::string_view> job_keys;
  // A dumped pod keeps the annotations that begin with this.
  std::string_view key_prefix;
  // A pod annotation that gives a workload its `queue`, if it has none.
  std::string_view queue_annotation;
  // The keys that name a pod's queue in a history of pods.
  std::vector<std::string_view> history_queue_keys;
  // The label or annotation that the pods of one gang share.
  std::string_view group_key;
  // The annotation that lists a job's task groups, and the one that puts a pod in one of them.
  std::string_view task_groups_key;
  std::string_view task_group_name_key;
  // A pod annotation or label that names the pod's role.
  std::string_view role_key;
  // The scheduling gates with which it holds pods back, with spaces between them.
  std::string_view scheduling_gates;
  // The fields of the scheduler's objects and files that reports may show, with spaces between
  // their names: fields that are read whole, fields that hold more fields, and lists of such
  // parents. See RedactionRules.
  std::string_view read_fields;
  std::string_view parent_fields;
  std::string_view list_fields;
  // The same for the arguments of its plugins.
  std::string_view read_arguments;
};

// How a scheduler's objects, labels and annotations get into a Scenario. The base class reads
// nothing beyond `inputs`.
class SchedulerReader {
 public:
  explicit SchedulerReader(SchedulerInputs own_inputs = {}) : inputs(std::move(own_inputs)) {}
  virtual ~SchedulerReader() = default;

  // Called for each ConfigMap that holds the file of any scheduler.
  virtual void read_config_map(const Value& /*config_map*/, ObjectReading& /*reading*/) const {}
  // For a plugin of kube-scheduler: reads its part of a KubeSchedulerConfiguration, and removes
  // that part.
  virtual void take_from_kube_configuration(Value& /*configuration*/,
                                            ObjectReading& /*reading*/) const {}
  // Reads its annotations on a Namespace or a PriorityClass.
  virtual void read_annotations(const Value& /*object*/, ObjectReading& /*reading*/) const {}
  // Whether a Deployment of that name is its admission controller.
  [[nodiscard]] virtual bool is_admission_controller(const std::string& /*name*/) const {
    return false;
  }
  // Called for each Deployment that is.
  virtual void add_admission_controller(SchedulerSettings& /*settings*/) const {}
  // Whether a SchedulerHint sends a job here. The inputs must show that the cluster has it.
  [[nodiscard]] virtual bool takes_hinted_jobs(const SchedulerSettings& /*settings*/) const {
    return false;
  }
  // Gives new pods the schedulerName that its admission controller would. It is called before
  // `link`.
  virtual void redirect_pods(Scenario& /*scenario*/) const {}
  // What the pods of one dumped job share when the dump has no group object for them, or else "".
  [[nodiscard]] virtual std::string job_id_of(const PodTemplate& /*pod*/) const { return ""; }
  // Follows the names by which its objects refer to each other, and jobs to them. It is called once
  // overlays are applied, and may throw InputError.
  virtual void link(Scenario& /*scenario*/) const {}
  // Whether a job that schedulerOverride moves here can keep a queue of that name.
  [[nodiscard]] virtual bool has_queue(const std::string& /*name*/, const Workload& /*workload*/,
                                       const SchedulerSettings& /*settings*/) const {
    return false;
  }

  const SchedulerInputs inputs;
};

// The readers of all schedulers, in the order of the registry.
[[nodiscard]] inline auto scheduler_readers() {
  return scheduler_plugins() |
         std::views::transform([](const SchedulerPlugin* plugin) -> const SchedulerReader& {
           return plugin->answers.reader;
         });
}

// The configuration files of the schedulers that have one.
[[nodiscard]] std::span<const SchedulerFile* const> scheduler_files();

// Whether a file of a ConfigMap holds a scheduler's configuration that is an object with a kind.
[[nodiscard]] bool holds_configuration_object(const Value& file);

// Whether it is the Deployment of an operator or an admission controller, which can choose the
// scheduler of others' pods.
[[nodiscard]] bool picks_schedulers(const Value& object);

// Whether the key begins with some scheduler's `key_prefix`.
[[nodiscard]] bool has_scheduler_prefix(std::string_view key);

// Whether the key is some scheduler's `group_key`.
[[nodiscard]] bool is_group_key(std::string_view key);
// Whether the key begins with an admitter's `key_prefix`. An admitter reads such keys from the job
// object, and not from its pods.
[[nodiscard]] bool has_admitter_prefix(std::string_view key);
// Whether the key is the label by which a job names its queue to an admitter.
[[nodiscard]] bool is_admitter_queue_label(std::string_view key);

}  // namespace muster
