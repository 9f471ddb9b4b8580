#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "models/job/provenance.hpp"

namespace muster {

// What a role's pods do for their job.
enum class RoleKind : std::uint8_t {
  // The job advances in proportion to how many of these pods run.
  kWorker,
  // Like a driver, they do no work, but nothing advances unless all of them run.
  kCoordinator,
  // Like an evaluator, they only take up room.
  kAuxiliary,
};

// What a job does when it loses a pod.
enum class LossAction : std::uint8_t {
  kReplace,
  // The pod is replaced, and the whole job goes back to its last checkpoint. The other pods keep
  // their nodes.
  kRestart,
  kFailAttempt,
  // The job fails even if it has retries left.
  kFailJob,
};

// Operators tell a pod that was deleted, as by preemption or a drain, from one that failed, as it
// does when its node goes without warning.
struct PodLossPolicy {
  LossAction if_deleted = LossAction::kReplace;
  LossAction if_failed = LossAction::kReplace;

  static constexpr PodLossPolicy always(LossAction reaction) { return {reaction, reaction}; }
  bool operator==(const PodLossPolicy&) const = default;
};

// How many lost pods each part of a role survives in one attempt. A part is what one batch Job
// runs.
struct LossBudget {
  int pods_in_part = 1;
  int most = 0;
  // What one loss more does, and whether the attempt that then begins uses up no retry.
  LossAction when_spent = LossAction::kFailAttempt;
  bool retry_is_free = false;
};

// How a framework worked out a request.
struct Derivation {
  // Such as "4505Mi = 4096 heap + 409 overhead (a.yaml:12)".
  std::string text;
  // The framework that computed the request, and text that is in the name of each setting behind
  // it.
  std::string_view framework;
  std::string_view setting_marker;
};

// Identical pods with one part in a job.
struct Role {
  std::string name;
  int replicas = 1;
  PodTemplate pod;
  RoleKind kind = RoleKind::kWorker;
  // The role's pods are created only once all pods of a lower start order run. A job's start orders
  // have no gaps.
  int start_order = 0;
  // Whether each pod must also have run to its end by then. Such a role is auxiliary, and comes
  // before the job's other roles.
  bool is_initializer = false;
  // If each of JobTemplate::replica_groups has roles of its own, called ROLE-INDEX: the index.
  std::optional<int> replica_group;
  PodLossPolicy on_loss;
  // Counts the losses whose action is kRestart.
  std::optional<LossBudget> loss_budget;
  // How long the role's running pods keep their resources after the job has ended. It may be
  // kNever.
  Millis retention_after_job = 0;
  bool is_retained_after_failure = true;
  // What its operator counts for one pod in `minResources`, where that is not the pod's requests.
  std::optional<ResourceList> counted;
  // Empty for the pods of a dump or a trace.
  Provenance provenance;
  // By resource.
  std::map<std::string, Derivation> derivations;

  static Role of(std::string name, int replicas, TracedPod traced) {
    return {.name = std::move(name),
            .replicas = replicas,
            .pod = std::move(traced.pod),
            .provenance = std::move(traced.provenance)};
  }

  // Its name without the index of its replica group.
  [[nodiscard]] std::string base_name() const {
    return replica_group ? name.substr(0, name.rfind('-')) : name;
  }
  void credit(const SettingSource& source) { provenance.credit(pod, source); }
};

}  // namespace muster
