#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"
#include "base/path.hpp"
#include "base/type_map.hpp"
#include "models/cloud/autoscaling.hpp"
#include "models/cloud/commitment.hpp"
#include "models/job/workload.hpp"
#include "models/kube/admission_control.hpp"
#include "models/kube/kube_profile.hpp"
#include "models/kube/node.hpp"
#include "models/kube/pod_group.hpp"
#include "models/scenario/calibration.hpp"
#include "models/scenario/policy.hpp"
#include "models/scenario/script.hpp"
#include "models/scenario/waiver.hpp"

namespace muster {

inline constexpr std::string_view kApiVersion = "muster/v1";

struct PodTiming {
  // From binding to running.
  Millis pod_startup = 0;
  // From deletion to gone, unless the pod's grace period is shorter.
  Millis pod_shutdown = 0;
};

// A bound that a metric must meet, like a service-level objective.
struct Objective {
  Origin origin;
  Path metric;
  // A glob pattern: each workload that matches must meet the objective. Nothing: all jobs together.
  std::optional<std::string> workload;
  bool at_most = true;
  // In seconds, if it is a duration.
  double bound = 0;
  enum class Bound : std::uint8_t { kNumber, kPercentage, kDuration } written_as = Bound::kNumber;
  // `plan` added it, and not the user.
  bool is_implicit = false;
};

struct SchedulerChoice {
  std::string name;
  Origin origin;
};

// How the schedulers are set up, from their own objects among the inputs.
struct SchedulerSettings {
  // The first is default-scheduler.
  std::vector<KubeProfile> profiles = {KubeProfile()};
  std::vector<DisruptionBudget> budgets;
  bool profiles_given = false;
  // The labels of Namespace objects.
  std::map<std::string, Labels> namespaces;
  // The configuration and queues of each scheduler other than kube-scheduler, by their types.
  TypeMap plugins;

  // Those of its Namespace object, and the one that every namespace has.
  [[nodiscard]] Labels labels_of(const std::string& name_space) const;
};

// A job object among the inputs that has become no workload, although it asks for pods.
struct LeftOutJob {
  Origin origin;
  std::string kind;
  std::string name_space;
  std::string name;
  // Why it is left out, as a clause.
  std::string why;
  // What the user can do about it, if there is more than a waiver.
  std::string remedy;
  // Set if it is bad input, which only `check` reads past.
  std::optional<InputError> error;
  // A checksum of its contents, so that `check --base` notices when it changes.
  std::uint64_t fingerprint = 0;
  // A misspelt key is often what made the object unreadable.
  std::vector<Misconfiguration> misspelt_keys;
};

struct Scenario;

// Whether a setting of the cluster bears on a workload.
using JobScope = std::function<bool(const Workload& workload, const Scenario& scenario)>;

struct UnmodelledSetting {
  // If it has no origin, the workload's is used.
  Unmodelled setting;
  JobScope bears_on;
};

// What the inputs are read for.
enum class ReadFor : std::uint8_t {
  // Every Pod and service is part of the cluster's state.
  kSimulation,
  // A Pod that is a manifest is a job.
  kRender,
  // So is such a service, and a job that cannot be read is left out and does not stop the rest.
  kCheck,
};

struct ClusterStatus;

// Everything that the inputs say, with overrides and overlays applied.
struct Scenario {
  std::string name;
  Origin origin;
  // What the prices are in, for reports. Empty if not stated.
  std::string currency;
  // When jobs stop arriving. The default is just after the last arrival.
  std::optional<Millis> horizon;
  Millis drain = 30 * kDay;
  Millis warmup = 0;
  PodTiming timing;
  SchedulerChoice scheduler = {.name = "kube"};
  std::optional<SchedulerChoice> scheduler_override;
  SchedulerSettings settings;
  AdmissionControl admission;
  std::vector<NodePool> pools;
  Autoscaling autoscaling;
  std::vector<Commitment> commitments;
  std::vector<DaemonSet> daemon_sets;
  std::vector<Workload> workloads;
  // Dumped and endless jobs that no overlay gave a run time. They only take up room.
  std::vector<Workload> background;
  std::vector<ScriptedEvent> events;
  std::vector<Objective> objectives;
  std::vector<Waiver> waivers;
  std::vector<PoolPolicy> policies;
  std::vector<RaisedSeverity> severities;
  CalibrationSettings calibration;
  // The factor by which the workloads' arrivals have been multiplied.
  double growth = 1;
  ReadFor read_for = ReadFor::kSimulation;
  std::vector<LeftOutJob> left_out;
  // Those of the cluster. See unmodelled_for.
  std::vector<UnmodelledSetting> unmodelled;
  // What a dump records of its pods and jobs. Null unless the scenario was read from inputs.
  std::shared_ptr<const ClusterStatus> status;
  // Objects that do not bear on scheduling, counted by kind.
  std::map<std::string, int> skipped;
  // The inputs that have no bytes.
  std::vector<std::string> empty_files;
  Notes notes;

  // The workloads, and then the background.
  [[nodiscard]] std::vector<Workload*> all_workloads();

  // Records that `error` keeps a job out, unless the inputs are not read for `check` or a flag is
  // at fault. Then it throws the error.
  void leave_out_or_throw(LeftOutJob job, const InputError& error);

  // Throws an InputError that says that there are no `things`. The message names the inputs that
  // were empty or skipped, which are often the cause.
  [[noreturn]] void refuse_for_lack(std::string_view things, std::string_view remedy) const;
};

}  // namespace muster
