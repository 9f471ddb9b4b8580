#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "document/files.hpp"
#include "document/yaml_node.hpp"
#include "import/dumps/job_times.hpp"
#include "import/redaction/field_rules.hpp"
#include "import/workloads/behaviour.hpp"
#include "import/workloads/kinds.hpp"
#include "import/workloads/operators.hpp"

namespace muster {

struct HistoryRecord;
struct ObjectName;
struct PodRecord;
namespace init {
struct ObservedJob;
struct SimilarPods;
}  // namespace init

// A key that gives an entry of `workloads` its kind.
struct WorkloadKind {
  std::string_view key;
  Workloads (*read)(const Value& value, const Workload& base, WorkloadContext& context);
};

// What the reader of a job object is given beside the object.
struct JobContext {
  const JobBehaviour& behaviour;
  const ReadObserver& on_read;
  Notes& notes;
  // Null if the job's operator is not among the inputs.
  const OperatorFlags* operator_flags = nullptr;
  // See Operators::referenced_by and Operators::made_by.
  const Value* referenced = nullptr;
  const Value* made = nullptr;
};

// What a job object asks for.
struct JobObject {
  BuiltJob build;
  // Where the object says that it is suspended. The caller warns, unless an admitter will resume
  // it.
  std::optional<Origin> suspended_at;
  // More fields for the caller to warn of, if they are set.
  std::vector<const Value*> not_modelled;
  // For a job that creates no pods: why it has none. The caller leaves it out with a warning.
  std::string_view why_no_pods;
};

// A kind of Kubernetes object that describes a job.
struct JobKind {
  std::string_view group;
  std::string_view kind;
  JobObject (*read)(const Value& object, const JobContext& context);
  // Whether the object is a cluster of workers, which stays until it is deleted.
  bool is_cluster = false;
  // An object without an apiVersion is taken for another group's kind of the same name.
  bool needs_group = false;
  // For a job that takes its pods from another object: the kind and the name of that one.
  std::pair<std::string, std::string> (*refers_to)(const Value& object) = nullptr;
};

// A kind of object from which jobs take their pods.
struct ReferencedKind {
  std::string_view group;
  std::string_view kind;
  bool is_namespaced = false;
};

// A kind of object that creates jobs on a cron schedule.
struct ScheduleKind {
  std::string_view group;
  std::string_view kind;
  // The kind of the jobs that it creates, which is in the same group.
  std::string_view job_kind;
  // From the schedule, a map with the `spec` and any `metadata` of such a job.
  Value (*job_template)(const Value& schedule);
  // Warns of what the schedule's controller does differently from what its spec seems to say.
  void (*warn_of_traps)(const Value& spec, Notes& notes) = nullptr;
};

// A kind of object that describes a whole workflow.
struct WorkflowKind {
  std::string_view group;
  std::string_view kind;
  // The workflow's tasks, with the settings of `base`.
  Workloads (*read)(const Value& object, const Workload& base, WorkloadContext& context);
  bool (*has_ended)(const Value& status) = nullptr;
  // Whether such objects are stored for others to use, so that a faulty one stops no command.
  bool is_template = false;
};

// Settings that all of a framework's workloads share. See WorkloadContext::platform.
struct FrameworkSettings {
  // The key of a Scenario that holds the settings.
  std::string_view scenario_key;
  // A ConfigMap holds such settings if its namespace or name contains this word. Empty if none
  // does.
  std::string_view config_map_word;
  // In messages, the program whose files are no Kubernetes objects.
  std::string_view program;
  // Whether a document with no kind is such a file, which then needs no Scenario to name it.
  bool (*is_settings_file)(const Value& document) = nullptr;
  // Whether the settings take in this file of that ConfigMap.
  bool (*reads_file)(const ObjectName& config_map, const Value& file) = nullptr;
  // A further kind of the core API group whose objects hold such settings.
  std::string_view core_kind;
};

// A trace format in which each job has a log of its own, from which the whole job is built.
struct LogFormat {
  // The trace's `format`.
  std::string_view name;
  // What messages call such logs.
  std::string_view title;
  // Text that every log has near its start.
  std::string_view marker;
  Workloads (*read)(const Value& trace, const Workload& base, WorkloadContext& context);
  // For one of the `sources` of a trace.
  std::vector<HistoryRecord> (*read_records)(const Value& source, const ReadObserver& on_read,
                                             Notes& notes);
  // Whether an entry of a folder is a log, and whether a path is a folder with nothing but logs.
  bool (*is_log)(const std::string& path);
  bool (*is_log_folder)(const std::string& path);
};

// The inputs that a framework reads. Each reader throws InputError.
struct FrameworkFormats {
  std::vector<WorkloadKind> workload_kinds;
  std::vector<JobKind> job_kinds;
  // What a message calls its job objects, if it has any.
  std::string_view job_title;
  std::optional<FrameworkSettings> platform;
  std::vector<LogFormat> log_formats;
  // The groups and kinds of its job objects that are not modelled, and so are left out.
  std::vector<std::pair<std::string_view, std::string_view>> unmodelled_kinds;
  // The names and summaries of the rules of `check` that only its misconfigurations come under.
  std::vector<std::pair<std::string_view, std::string_view>> check_rules;
  std::optional<ScheduleKind> schedule;
  std::vector<WorkflowKind> workflow_kinds;
  // For objects that the lists of fields cannot redact: all that a snapshot keeps beside the kind
  // and the metadata. It returns nothing for any other object.
  std::vector<Value> (*snapshot_of)(const Value& object) = nullptr;
  std::vector<OperatorKind> operators;
  std::vector<ReferencedKind> referenced_kinds;
};

// How to recognise a framework's pods in a dump or a history of pods.
struct PodRecognitionRules {
  // The label that holds a pod's role.
  std::string_view role_label;
  // The label that holds the name of the job object that a pod belongs to.
  std::string_view job_object_label;
  // The label that holds the name of a job, which may have a generated suffix.
  std::string_view job_name_label;
  // The label that holds the name of the schedule or the task whose run a pod or an object is.
  std::string_view recurring_name_label;
  // The label that holds the ID of one run.
  std::string_view application_id_label;
  // The label that the pods of one gang share.
  std::string_view gang_label;
  // Whether the pods with one `job_object_label` work together, although their owners differ. For a
  // service, only those do that also share the value of `replica_label`.
  bool joins_owners = false;
  std::string_view replica_label;
  // The role of a pod that creates and owns the job's other pods. Its name ends in "-ROLE".
  std::string_view driver_role;
  // The role of the pods that come and go while the driver runs.
  std::string_view executor_role;
  // Labels and annotations that affect scheduling: those that one run can copy from another, and
  // those whose value names one job.
  std::vector<std::string_view> reusable_scheduling_keys;
  std::vector<std::string_view> job_scheduling_keys;
  // The name of the job object behind a pod's owner reference, where the owner is an object in
  // between. Otherwise it returns an empty name.
  std::string (*job_behind_owner)(const Value& owner) = nullptr;
  // Whether a Pod belongs to a job, although its owner or restart policy suggests a service.
  bool (*is_job_pod)(const Value& pod) = nullptr;
  bool (*is_driver)(const PodRecord& pod) = nullptr;
  // Whether all the pods of this pod's owner run together.
  bool (*is_owned_by_gang)(const PodRecord& pod) = nullptr;
};

// Where a job object's `status` departs from Kubernetes' conventions. Objects of every kind are put
// to these rules, so each must find nothing in another framework's status.
struct JobStatusRules {
  // The job's phase, where no condition shows it.
  std::string (*phase)(const Value& status) = nullptr;
  // When the job's pods were running, so that the time before counts as its wait.
  std::optional<Millis> (*running_since)(const Value& status) = nullptr;
  // The fields that take the place of `startTime` and `completionTime`.
  std::string_view start_field;
  std::string_view end_field;
  // The field that holds the value of PodRecognitionRules::application_id_label.
  std::string_view application_id_field;
  // Whether the conditions list every phase so far, so that a job with no Running never ran.
  bool (*lists_every_phase)(const Value& status) = nullptr;
  // Fills in the times of a job for which no other rule has found a start.
  void (*infer_times)(const Value& status, JobTimes& times) = nullptr;
  // The state and the message with which the operator says that it could not submit the job.
  std::optional<std::pair<std::string, std::string>> (*submission_failure)(const Value& status) =
      nullptr;
};

// A job object that `init` has rebuilt from pods.
struct RebuiltJob {
  // What the scenario's comment calls the job.
  std::string_view title;
  YamlNode manifest;
};

// What `init` does for a framework's jobs.
struct InitRules {
  // Adds to what was observed of a job object, which may be another framework's.
  void (*observe)(const Value& object, init::ObservedJob& observed) = nullptr;
  // For a job whose object is not in the dump. It returns nothing for another framework's pods.
  std::optional<RebuiltJob> (*rebuild)(std::span<const init::SimilarPods> pods,
                                       const Workload& job) = nullptr;
};

// All that generic code knows of one kind of job. A framework must state every set of rules. Within
// a set, an empty name or a null function means that the framework needs no such rule.
struct Framework {
  Framework(FrameworkFormats input_rules, FieldRules field_rules, PodRecognitionRules pod_rules,
            JobStatusRules status_rules, InitRules init_rules)
      : inputs(std::move(input_rules)),
        fields(std::move(field_rules)),
        pods(std::move(pod_rules)),
        status(status_rules),
        init(init_rules) {}

  FrameworkFormats inputs;
  FieldRules fields;
  PodRecognitionRules pods;
  JobStatusRules status;
  InitRules init;
};

// The table in registry/frameworks.cpp. Messages name the frameworks in this order, and where the
// rules of several apply, the first counts.
[[nodiscard]] std::span<const Framework* const> frameworks();

}  // namespace muster
