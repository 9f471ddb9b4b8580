#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/job/workload.hpp"
#include "models/scenario/cluster_status.hpp"

namespace muster {

// The Pods and PodGroups among the inputs. Times count from 1970, and are kNever where absent.
struct Dump {
  struct Pod {
    Origin origin;
    PodTemplate spec;
    ExistingPod state;
    // Its controlling owner, if it has one.
    std::string owner_kind;
    std::string owner_name;
    // Whether the pod has a scheduling gate.
    bool is_gated = false;
    // See ExistingJob::job_object.
    std::optional<std::size_t> job_object;
  };

  struct PodSet {
    std::string name;
    int count = 0;
    PodTemplate pod;
  };

  struct Group {
    Origin origin;
    std::string name_space;
    ExistingGroup state;
    Millis created = kNever;
    // The job that it was made for, if any.
    std::string owner_name;
    // For an admitter's record of a job. If the dump has none of the job's pods, muster creates
    // them from these.
    std::vector<PodSet> pod_sets;
    std::optional<std::size_t> job_object;
  };

  std::vector<Pod> pods;
  std::vector<Group> groups;
};

// Makes a workload with one existing job for each PodGroup and, for pods in no PodGroup, for each
// owner. Pods that a driver pod owns join the driver's job, and a batch Job's pods are separate
// jobs. Time 0 is one second after the latest timestamp.
[[nodiscard]] std::vector<Workload> existing_workloads(Dump dump, Notes& notes);

// Sends a dumped job back to its checkpoint when it loses a pod, if its pods work in step or it has
// only one.
void set_loss_rule(Workload& workload, const ClusterStatus& status);

}  // namespace muster
