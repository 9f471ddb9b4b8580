#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/distribution.hpp"
#include "models/job/arrivals.hpp"
#include "models/job/existing.hpp"
#include "models/job/job_template.hpp"
#include "models/job/replica_curve.hpp"

namespace muster {

struct Checkpoint {
  // Work between checkpoints, at full size.
  Millis every = 0;
  Millis cost = 0;
  // The time to load a checkpoint, before the work goes on from it.
  Millis restore = 0;
};

// Settings that a workload and an overlay share. Each is empty where it was not given.
struct JobPolicy {
  // The run time at full size, with no interruption.
  std::optional<Distribution> runtime;
  std::optional<std::string> queue;
  std::optional<std::string> priority_class_name;
  std::optional<int> retries;
  std::optional<Millis> retry_delay;
  std::optional<Checkpoint> checkpoint;
  // Both count from submission. A deadline only marks a job late; a timeout ends it.
  std::optional<Millis> deadline;
  std::optional<Millis> timeout;
  std::optional<int> max_concurrent;
  // How long each initializer runs.
  std::optional<Millis> initializer_runtime;
  // Makes the workload a service, whose job is one replica.
  std::optional<ReplicaCurve> service;
  // By node label: how much longer the work takes, as a fraction, while the job's workers run on
  // nodes with different values of it.
  std::optional<std::map<std::string, double>> span_slowdown;

  // Takes every setting that `other` gives.
  void override_with(const JobPolicy& other);
};

// A setting that muster does not model, and that could decide whether pods get nodes.
struct Unmodelled {
  Origin origin;
  // The subject of a sentence, such as "the PodGroup's networkTopology".
  std::string what;
};

// A setting of a job that only one scheduler reads, and that does not itself send the job there.
struct SchedulerHint {
  std::string scheduler;
  SettingSource source;
};

// A workload's place in a workflow. A workflow's tasks are adjacent in the list of workloads, each
// after those that it waits for. The first holds the arrivals of the whole workflow.
struct WorkflowTask {
  std::string workflow;
  std::string name;
  std::size_t position = 0;
  std::size_t tasks = 1;
  // How many tasks it waits for, and the positions of those that wait for it.
  std::size_t awaits = 0;
  std::vector<std::size_t> followers;
  // The workflow's own deadline, timeout and maxConcurrent.
  JobPolicy whole;
};

// A source of jobs.
struct Workload {
  std::string name;
  Origin origin;
  std::string name_space = "default";
  Labels labels;
  Labels annotations;
  // The labels and annotations of its job object, which its pods do not get.
  Labels own_labels;
  Arrivals arrivals;
  JobPolicy policy;
  // Usually one. A trace has one for each size of job, and a job that falls back has a second for
  // its later attempts.
  std::vector<JobTemplate> templates;
  // For a workload from a dump: its one job, which is there at time 0.
  std::optional<ExistingJob> existing;
  std::optional<WorkflowTask> task;
  // A long-lived cluster of pods, which stays unless it is given a run time.
  bool endless = false;
  // The name of a service, once split_services has made each of the workload's jobs a replica of
  // it.
  std::string replica_of;
  // A job object among the inputs, which no entry of `workloads` names.
  bool unlisted = false;
  // The framework's settings that would not do what the user meant. `check` reports them.
  std::vector<Misconfiguration> misconfigurations;
  // Those of the job as a whole. See unmodelled_for.
  std::vector<Unmodelled> unmodelled;
  // Decides the scheduler if nothing else does, and the cluster has that one.
  std::optional<SchedulerHint> scheduler_hint;

  // Whether the workload's pods only take up room: they never finish, and no job metric counts
  // them.
  [[nodiscard]] bool is_background() const { return (existing || endless) && !policy.runtime; }
  // Its `queue`, or the default. A label can name a queue too: see queue_of in routing.hpp.
  [[nodiscard]] std::string queue_setting() const {
    return policy.queue.value_or(std::string(kDefaultQueue));
  }

  // A label or annotation of its job object, or else of its first pod that has it. Empty if none.
  [[nodiscard]] std::string label(std::string_view key) const;
  // Applies settings that the user gives beside the framework's. If they give retries, those
  // replace both the framework's retries and its system retries.
  void override_policy(const JobPolicy& given);

  // The priority class of the workload's PodGroup.
  [[nodiscard]] std::string group_priority_class() const {
    return policy.priority_class_name.value_or(templates.front().group.priority_class_name);
  }

  // The attempts that may follow the first, when lost pods are what fails them.
  [[nodiscard]] int retries_after_loss() const;
  // Whether timeouts spend another budget than lost pods do.
  [[nodiscard]] bool counts_timeouts_apart() const {
    return templates.front().retry.system_retries.has_value();
  }
  // Whether a retry follows a timeout. Both counts include it where it spends their budget.
  [[nodiscard]] bool retries_timeout(int timeouts, int failures) const {
    return (counts_timeouts_apart() ? timeouts : failures) <= policy.retries.value_or(0);
  }
  [[nodiscard]] Millis delay_after(int failures) const;
  // Whether the next attempt uses the second template.
  [[nodiscard]] bool falls_back_after(int failures) const;
};

// NAMESPACE/NAME, without what its name may have in front to tell it from another's.
[[nodiscard]] std::string qualified_name_of(const Workload& workload);

// Gives the workload's namespace, labels, annotations and priority class to pods that have none.
void hand_down_to_pods(Workload& workload);

}  // namespace muster
