#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/job/role.hpp"

// What a dump records of its pods and jobs beyond their specs. Times count from 1970.
namespace muster {

// What a part of the cluster said in a status or an Event. Credentials have been taken out.
struct RecordedMessage {
  enum class Author : std::uint8_t { kScheduler, kAutoscaler, kKubelet, kController };

  Author author = Author::kController;
  // Its name, such as "default-scheduler".
  std::string source;
  std::string reason;
  std::string text;
  Millis time = 0;
};

// Of a pod that has not finished and does not run. Of terminating pods, only a StatefulSet's have
// one.
struct PodStatus {
  enum class Stage : std::uint8_t { kUnbound, kStarting, kFailingToStart, kTerminating };

  Stage stage = Stage::kUnbound;
  // For a terminating pod, when it should have gone.
  std::optional<Millis> created;
  // When it got its node.
  std::optional<Millis> bound;
  // The scheduling gates that no modelled admitter will lift.
  std::vector<std::string> gates;
  // Whether it has a PodScheduled condition, which shows that a scheduler has looked at it.
  bool was_tried = false;
};

// A job object, Deployment or StatefulSet that is in the cluster and has not ended.
struct JobStatus {
  std::string kind;
  std::string name_space;
  std::string name;
  // The name of the object that made it, if any.
  std::string owner;
  std::optional<Millis> created;
  // The pods that it asks for now. Empty if muster cannot read them.
  std::vector<Role> roles;
  // Under dynamic allocation, the workers that it keeps when it is idle.
  std::optional<int> least_workers;
  // Whether `roles` is already less the pods that have succeeded.
  bool discounts_succeeded = false;
  // Whether its pods are created only once its PodGroup is admitted.
  bool holds_back_pods = false;
  // Whether it is suspended, and no admitter will resume it.
  bool is_suspended = false;
  // Its operator's report that it could not submit the job.
  std::optional<RecordedMessage> failure;
};

struct ClusterStatus {
  // The latest time in the dump, which stands for the moment at which it was taken.
  Millis taken_at = 0;
  // By NAMESPACE/NAME.
  std::map<std::string, PodStatus> pods;
  std::vector<JobStatus> jobs;
  // The objects that create jobs on a schedule, and the workflows that a cluster has stored, as
  // NAMESPACE/NAME.
  std::set<std::string> schedules;
  std::set<std::string> workflows;
  // By KIND/NAMESPACE/NAME, the latest message of each source.
  std::map<std::string, std::vector<RecordedMessage>> messages;
  // The schedulers that have bound or refused some pod.
  std::set<std::string> active_schedulers;
  // The name of an autoscaler of which the dump shows signs, or an empty one.
  std::string autoscaler;
  // The resources that a snapshot could not list in full, as kubectl names them.
  std::vector<std::string> gaps;
};

}  // namespace muster
