#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/scenario/doubts.hpp"
#include "models/scenario/scenario.hpp"
#include "scheduler/core/refusal.hpp"

namespace muster {

class SchedulerPlugin;

// Nodes that are alike, as a new pod would find them if no job ran there.
struct EmptyNodeSet {
  std::string pool;
  // Never cordoned, because a cordon is temporary.
  NodeKind kind;
  // One node's allocatable, less the requests of its DaemonSet pods.
  ResourceList room;
  // The most that there can be.
  int count = 0;
  bool spot = false;
  // One of a NodePool's offerings, which share its limits, so that their counts do not add up.
  bool one_of_many = false;
  // An index into Scenario::pools.
  std::size_t source = 0;
  // The part of `room`'s memory that Karpenter does not expect of a new node.
  Quantity unexpected_memory;
  // How many there are before an autoscaler adds any.
  int existing = 0;

  [[nodiscard]] bool can_grow() const { return existing < count; }
  [[nodiscard]] bool has_room_for(const ResourceList& requests) const;
};

// Whether one role's pods can use a set of empty nodes.
struct PoolAccess {
  const EmptyNodeSet* nodes = nullptr;
  // kNone, kTaint, kVolume, kSelector or kTooLarge.
  Reason refusal = Reason::kNone;
  // The taint, the selector or the resource that is in the way.
  std::string obstacle;
  // How many of the role's pods one such node holds.
  std::int64_t pods = 0;
};

struct RenderedRole : Role {
  // The schedulerName that the pods would have in a real cluster.
  std::string scheduler;
  // The scheduler of that name, or null if it is not modelled.
  const SchedulerPlugin* plugin = nullptr;
  // If its admitter chooses among several sets of selectors and tolerations to add: the pod's
  // constraints under each choice. With only one choice, `pod` has them.
  std::vector<NodeConstraints> admitted_constraints;
  std::vector<PoolAccess> access;
  // If it can use no pool: its access to the offerings of which Karpenter can launch no node.
  std::vector<PoolAccess> withheld;
  // The cheapest of those that would hold the pod, or null. One that only Node objects crowd out of
  // its NodePool's limits comes first.
  const NodePool* withheld_offering = nullptr;
  // Set if what muster does not know could overturn whether any node takes the role's pods.
  std::optional<Doubt> doubt;

  // The pools that the role can use.
  [[nodiscard]] std::set<std::string> pools() const;
  [[nodiscard]] Origin origin_of(PlacementField::Kind field, const std::string& subject) const {
    return provenance.source_of({field, subject}).origin;
  }
  // Whether a host port, or anti-affinity to its own pods, keeps them on different nodes.
  [[nodiscard]] bool is_one_to_a_node() const;
};

// One job of a workload, as its pods would leave the API server.
struct RenderedJob {
  const Workload* workload = nullptr;
  // The first attempt that uses this template.
  int attempt = 1;
  JobTemplate job_template;
  // Parallel to `job_template.roles`.
  std::vector<RenderedRole> roles;
  // The PodGroup that the job or its operator declares, and not one that a scheduler makes for it.
  std::optional<PodGroup> group;
  // Each is null if the job gets no group from such a scheduler.
  const SchedulerPlugin* admitter = nullptr;
  const SchedulerPlugin* gang_scheduler = nullptr;
  // See queue_setting_is_placers.
  bool placer_has_queues = false;
  // Whether one of those schedulers has no queue for the job, although the inputs hold its queues.
  bool lacks_queue = false;
  bool has_placeholders = false;
  // The task groups that its gang scheduler makes for a job which declares none, each under its
  // role's name.
  std::vector<TaskGroup> implied_task_groups;
  // The misconfigurations that those schedulers find in the job.
  std::vector<Misconfiguration> misconfigurations;
  // Set if those schedulers could not be asked about the job.
  std::optional<InputError> routing_error;
  // An index into the workload's templates. Only templates_of sets it.
  std::size_t template_index = 0;

  // The scheduler whose kind of PodGroup `group` is.
  [[nodiscard]] const SchedulerPlugin& group_owner() const;
};

// The pods of a scenario's workloads, and where they can go. It needs neither nodes nor run times.
class Rendering {
 public:
  // Leaves out dumped pods and, if the inputs are read for `check`, the workloads whose pods the
  // API server would refuse.
  explicit Rendering(Scenario scenario);
  Rendering(const Rendering&) = delete;
  Rendering& operator=(const Rendering&) = delete;

  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] Notes& notes() { return scenario_.notes; }
  [[nodiscard]] const std::vector<EmptyNodeSet>& nodes() const { return nodes_; }
  [[nodiscard]] bool has_pools() const { return !nodes_.empty() || !withheld_.empty(); }
  void forget_nodes() {
    nodes_.clear();
    withheld_.clear();
  }

  // Throws InputError if there are no jobs, or none but bad input.
  void require_workloads() const;

  // These throw InputError for a pod that the API server would refuse.
  // The first job of each workload that has such an attempt.
  [[nodiscard]] std::vector<RenderedJob> jobs_at(int attempt);
  // One job for each template that the workload's jobs can use.
  [[nodiscard]] std::vector<RenderedJob> templates_of(const Workload& workload) const;
  [[nodiscard]] RenderedJob render(const Workload& workload, const JobTemplate& job_template,
                                   int attempt) const;

  // For trying a change to the cluster. Jobs that were rendered before keep the nodes that they
  // had.
  void swap_nodes(std::vector<EmptyNodeSet>& nodes) { nodes_.swap(nodes); }
  void swap_quotas(std::vector<QuotaLimit>& quotas) { scenario_.admission.quotas.swap(quotas); }

 private:
  void merge_nodes();

  Scenario scenario_;
  std::int64_t pending_pods_ = 0;
  std::vector<EmptyNodeSet> nodes_;
  // The offerings of which Karpenter can launch no node.
  std::vector<EmptyNodeSet> withheld_;
};

}  // namespace muster
