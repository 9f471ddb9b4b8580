#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <any>
#include "models/kube/pod.hpp"
#include "models/kube/pod_group.hpp"
#include "models/scenario/scenario.hpp"
#include "scheduler/core/refusal.hpp"
#include "scheduler/core/state/ids.hpp"
#include "scheduler/core/state/resources.hpp"

namespace muster {

// A pod's request for one resource.
struct ResourceNeed {
  ResourceId resource;
  std::int64_t amount;

  auto operator<=>(const ResourceNeed&) const = default;
};

// A claim whose devices several pods use together. Its first pod takes them from a node, the others
// must join it there, and the last gives them back.
struct SharedClaim {
  std::size_t id = 0;
  std::vector<ResourceNeed> needs;
};

// An equivalence class of pods: those with one template and one scheduler. The values that the hot
// loops read are computed once here.
struct PodClass {
  const PodTemplate* pod = nullptr;
  ConstraintsId constraints{};
  SchedulerId scheduler{};
  // Includes 1 of the resource `pods`.
  Amounts request;
  // The entries of `request` above zero.
  std::vector<ResourceNeed> needs;
  std::vector<SharedClaim> shared_claims;
  // The requests as scoring sees them: a container without a request counts as 100m and 200Mi.
  std::int64_t scored_cpu = 0;
  std::int64_t scored_memory = 0;
  // The pod's request for kGpuShareName.
  std::int64_t gpu_share = 0;
  std::int32_t priority = 0;
  bool may_preempt = true;
  // Indices into SchedulerSettings::profiles and SchedulerSettings::budgets.
  std::size_t profile = 0;
  std::vector<std::size_t> budgets;
  // The pod only holds room for another.
  bool is_placeholder = false;
  // Data that only the pod's scheduler reads. See SchedulerPlugin::describe_pod.
  std::any details;

  [[nodiscard]] bool best_effort() const { return needs.size() == 1; }
};

// The labels that name a topology domain, from the widest level down.
using DomainLabels = std::vector<std::pair<std::string, std::string>>;

// What becomes of a job's pods once an admitter lets the job start.
struct AdmissionSpec {
  static constexpr std::uint32_t kNoPodSet = std::numeric_limits<std::uint32_t>::max();

  struct Role {
    // The admitter picks one of these, and so can add selectors and tolerations to the pods.
    std::vector<ClassId> classes;
    bool joins_gang = false;
    // The roles of one pod set share its topology domains. See AssignedDomain.
    std::uint32_t pod_set = kNoPodSet;
  };

  // An AssignedDomain as a dump names it.
  struct DumpedDomain {
    std::uint32_t pod_set = 0;
    DomainLabels labels;
    int count = 0;
  };

  std::vector<Role> roles;
  // For a job that a dump shows admitted, the index of each role's class. Empty if it is not known.
  std::vector<std::uint32_t> dumped_choices;
  std::vector<DumpedDomain> dumped_domains;
  std::map<std::uint32_t, std::string> pod_set_names;
  // The group that the job then gets from its gang scheduler. kNo if its pods are placed singly.
  GroupSpecId gang = kNo<GroupSpecId>;
};

// The settings that groups of one kind share.
struct GroupSpec {
  SchedulerId scheduler{};
  // An index into the scheduler's queues. kNo if the queue does not exist.
  QueueId queue{};
  int min_member = 1;
  std::optional<Amounts> min_resources;
  std::int32_t priority = 0;
  // Why the group can never start, where its settings alone decide that.
  Refusal inadmissible;
  // Set if the scheduler is an admitter, which places no pods.
  std::optional<AdmissionSpec> admission;
  // The settings that only its scheduler reads.
  std::any details;
};

// The pod classes, group specs and scheduler settings of a scenario. It is read-only once built, so
// all runs share it.
class Catalog {
 public:
  Catalog(ResourceTable resources, SchedulerSettings settings)
      : resources_(std::move(resources)),
        settings_(std::move(settings)),
        healthy_at_start_(settings_.budgets.size()) {}
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  // Requires: `pod` has passed admission.
  ClassId intern(const PodTemplate& pod, SchedulerId scheduler);

  GroupSpecId add(GroupSpec spec) { return groups_.add(std::move(spec)); }
  [[nodiscard]] AdmissionSpec& edit_admission(GroupSpecId id) { return *groups_[id].admission; }
  // For a scheduler that adds to its settings as jobs are bound, such as by creating queues.
  [[nodiscard]] TypeMap& edit_plugin_settings() { return settings_.plugins; }
  // The resources that jobs can use when the cluster is at its largest.
  void set_capacity(Amounts capacity) { capacity_ = std::move(capacity); }
  [[nodiscard]] const Amounts& capacity() const { return capacity_; }

  [[nodiscard]] const ResourceTable& resources() const { return resources_; }
  [[nodiscard]] const SchedulerSettings& settings() const { return settings_; }
  [[nodiscard]] const PodClass& operator[](ClassId id) const { return classes_[id]; }
  [[nodiscard]] const GroupSpec& operator[](GroupSpecId id) const { return groups_[id]; }

  [[nodiscard]] std::int32_t lowest_priority() const { return lowest_priority_; }
  [[nodiscard]] bool has_inter_pod_constraints() const { return has_inter_pod_constraints_; }
  [[nodiscard]] const std::vector<const PodTemplate*>& pods_with_affinity() const {
    return pods_with_affinity_;
  }
  // Whether binding one pod can let another fit, through required affinity or spread.
  [[nodiscard]] bool binding_can_help() const { return binding_can_help_; }

  // Counts a pod that was running in the dump, and so is reflected in the status of its
  // PodDisruptionBudgets.
  void count_running_at_start(ClassId cls) {
    for (const std::size_t budget : classes_[cls].budgets) ++healthy_at_start_[budget];
  }
  [[nodiscard]] int healthy_at_start(std::size_t budget) const { return healthy_at_start_[budget]; }

 private:
  void note_inter_pod(const PodTemplate& pod);
  void add_shared_claims(PodClass& cls);

  ResourceTable resources_;
  SchedulerSettings settings_;
  std::vector<int> healthy_at_start_;
  Amounts capacity_;
  std::vector<const PodTemplate*> pods_with_affinity_;
  bool has_inter_pod_constraints_ = false;
  bool binding_can_help_ = false;
  IdVector<ClassId, PodClass> classes_;
  IdVector<GroupSpecId, GroupSpec> groups_;
  std::map<std::pair<SchedulerId, PodTemplate>, ClassId> class_ids_;

  std::map<NodeConstraints, ConstraintsId> constraint_ids_;
  std::map<std::string, std::size_t> shared_claim_ids_;
  std::int32_t lowest_priority_ = std::numeric_limits<std::int32_t>::max();
};

}  // namespace muster
