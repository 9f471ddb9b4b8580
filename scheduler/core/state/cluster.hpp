#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "scheduler/core/state/catalog.hpp"
#include "scheduler/core/state/inbox.hpp"
#include "scheduler/core/state/node_table.hpp"
#include "scheduler/core/state/pins.hpp"
#include "scheduler/core/state/pod_state.hpp"

namespace muster {

// The state that all schedulers share: nodes, pods and groups. It can be copied, so a dry run can
// work on a copy.
class Cluster {
 public:
  // `catalog` must outlive the cluster. `ties` decides among equally good nodes.
  Cluster(const Catalog& catalog, RandomStream ties);

  [[nodiscard]] const Catalog& catalog() const { return *catalog_; }
  [[nodiscard]] const NodeTable& nodes() const { return nodes_; }
  [[nodiscard]] const Pins& pins() const { return pins_; }
  [[nodiscard]] Pins& pins() { return pins_; }
  [[nodiscard]] const Slots<PodId, Pod>& pods() const { return pods_; }
  [[nodiscard]] const Slots<GroupId, Group>& groups() const { return groups_; }
  [[nodiscard]] const Pod& operator[](PodId pod) const { return pods_[pod]; }
  [[nodiscard]] const Group& operator[](GroupId group) const { return groups_[group]; }
  [[nodiscard]] const PodClass& class_of(PodId pod) const { return (*catalog_)[pods_[pod].cls]; }
  [[nodiscard]] const GroupSpec& spec_of(GroupId group) const {
    return (*catalog_)[groups_[group].spec];
  }
  // The group of the job's gang scheduler if `group` is an admitter's and there is one, or else
  // `group`.
  [[nodiscard]] GroupId placing_group(GroupId group) const {
    return groups_[group].gang != kNo<GroupId> ? groups_[group].gang : group;
  }
  // Whether a pod of `group`, which may be kNo, is offered to its scheduler by itself.
  [[nodiscard]] bool goes_singly(GroupId group) const {
    return group == kNo<GroupId> ||
           (spec_of(group).admission && groups_[group].phase != GroupPhase::kPending);
  }
  // For a gang scheduler's group: whether its pods have pins, and so are like no others.
  [[nodiscard]] bool has_pins(GroupId group) const {
    const GroupId admitter = groups_[group].admitted_by;
    return admitter != kNo<GroupId> && !groups_[admitter].domains.empty();
  }
  [[nodiscard]] PodRef ref(PodId pod) const { return {pod, pods_[pod].sequence}; }
  [[nodiscard]] bool is(PodRef pod, PodPhase phase) const {
    return pods_[pod.id].sequence == pod.sequence && pods_[pod.id].phase == phase;
  }

  // In no particular order.
  [[nodiscard]] std::span<const PodId> pods_on(NodeId node) const {
    return {node_pods_[node].pods.data(), node_pods_[node].pods.size()};
  }
  // A copy, in order of creation.
  [[nodiscard]] std::vector<PodId> pods_in_order(NodeId node) const;
  // The pending pods that are nominated to the node.
  [[nodiscard]] std::span<const PodId> nominees_of(NodeId node) const {
    return node_pods_[node].nominees;
  }
  [[nodiscard]] std::int64_t pending_count() const { return pending_count_; }
  // The Pod::sequence of the newest pod.
  [[nodiscard]] std::uint64_t pods_created() const { return pods_created_; }
  [[nodiscard]] bool has_nominees() const { return nominee_count_ > 0; }
  // The nodes that have a terminating pod.
  [[nodiscard]] const std::set<NodeId>& nodes_with_terminating_pods() const {
    return nodes_with_terminating_pods_;
  }

  // Increases with every committed change. A Transaction that is undone does not affect it.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  // Increases with every committed change that could let an unschedulable pod fit.
  [[nodiscard]] std::uint64_t room_revision() const { return room_revision_; }
  // The room_revision at which a pod last left a node, or a nomination last gave up its room.
  [[nodiscard]] std::uint64_t freed_revision() const { return freed_revision_; }
  // The room_revision of the last register_node, and that node's resources.
  [[nodiscard]] std::uint64_t registration_revision() const { return registration_revision_; }
  [[nodiscard]] const Amounts& last_registered() const { return last_registered_; }
  // How many pods without a pin have left a node.
  [[nodiscard]] std::uint64_t unpinned_exits() const { return unpinned_exits_; }
  [[nodiscard]] std::uint64_t bindings() const { return bindings_; }
  // Which of `count` equally good nodes the next binding takes.
  [[nodiscard]] std::size_t break_tie(std::size_t count) const {
    return count == 1 ? 0 : ties_.branch(bindings_)() % count;
  }

  [[nodiscard]] Inbox& inbox(SchedulerId scheduler) { return inboxes_.grown_to(scheduler); }
  // State that only one scheduler reads, and that belongs to no group. It is kept here so that a
  // copy of the cluster has it.
  [[nodiscard]] std::any& edit_details(SchedulerId id) { return details_.grown_to(id); }
  [[nodiscard]] const std::any* details(SchedulerId id) const {
    return index_of(id) < details_.size() ? &details_[id] : nullptr;
  }
  // Refills the inboxes with everything that exists, for schedulers that start now.
  void refill_inboxes();

  KindId intern(const NodeKind& kind) { return nodes_.intern(kind); }
  // `daemons` are DaemonSet pods, whose requests are charged for as long as the node lives. They
  // get no PodId and are never evicted.
  NodeId add_node(KindId kind, const Amounts& allocatable, std::span<const ClassId> daemons = {});
  // Tells the schedulers of a node that has joined, and whose taints keep every pod off for now.
  void register_node(const Amounts& allocatable);
  void set_kind(NodeId node, KindId kind);
  // Tells the indexes that a scheduler's own view of the node changed.
  void touch(NodeId node) { nodes_.touch(node); }
  // Prefetches the node's records, ahead of a pod's removal.
  void prefetch(NodeId node) const {
    muster::prefetch(node_pods_[node]);
    nodes_.prefetch(node);
  }
  // Requires: the node has no pods.
  void remove_node(NodeId node);

  GroupId create_group(GroupSpecId spec, JobId job, GroupAge age);
  void set_phase(GroupId group, GroupPhase phase);
  // For an admitter's group. When its phase leaves Pending, the job gets the group of its gang
  // scheduler, if it has one, and its pending pods go on to be placed.
  void set_admission(GroupId group, GroupPhase phase, Admission admission);
  // For an admitter's group. Each pod of those pod sets is pinned to one of the domains once the
  // job is admitted, and a pod that replaces another takes its place. Pods keep their pins if they
  // can.
  void assign_domains(GroupId group, std::vector<AssignedDomain> domains);
  void set_details(GroupId group, std::any details);
  void add_finished_pod(GroupId group, ClassId cls, bool succeeded);
  // The group's pods remain, in no group. Removing an admitter's group removes the gang's group
  // too.
  void remove_group(GroupId group);

  PodId create_pod(ClassId cls, GroupId group, PodOwner owner);
  void start_pod(PodId pod);
  // The pod keeps its resources until remove_pod. Requires: Pod::held().
  void terminate_pod(PodId pod);
  // Undoes terminate_pod.
  void cancel_termination(PodId pod);
  void remove_pod(PodId pod);
  // With kNo, withdraws the nomination.
  void nominate(PodId pod, NodeId node);

 private:
  friend class Transaction;

  struct alignas(kCacheLine) NodePods {
    // The inline capacity makes the struct fill two cache lines.
    boost::container::small_vector<PodId, 18> pods;
    std::vector<PodId> nominees;
    int terminating = 0;
  };

  // These change the state without posting to an inbox, so that a Transaction can undo them unseen.
  void assign(PodId pod, NodeId node);
  void unassign(PodId pod);
  void set_nomination(PodId pod, NodeId node);
  void set_phase(Pod& pod, PodPhase phase);
  void leave_node(PodId pod);

  static ClassCount& class_count_of(Group& group, ClassId cls);
  void count_in_group(const Pod& pod, int sign);
  void count_terminating(NodeId node, int sign);
  void announce(GroupId group);
  // For a pending pod of an admitted job: applies the admitter's choice, and hands the pod on.
  void ungate(PodId pod);
  // Posts the change of a pod that was bound, deleted or removed.
  void announce_change_of(PodId pod);

  // cluster_domains.cpp. Each `group` is an admitter's.
  [[nodiscard]] std::vector<PodId> pods_of_job(GroupId group) const;
  [[nodiscard]] std::uint32_t pod_set_of(const Pod& pod, GroupId group) const;
  // Takes the first free place of the pod's set. Returns kNo if that set has no domains.
  PinId deal(const Pod& pod, GroupId group);
  void deal_again(PodId pod, GroupId group);
  void leave_domain(const Pod& pod);
  void set_pin(PodId pod, PinId pin);

  const Catalog* catalog_;
  RandomStream ties_;
  NodeTable nodes_;
  Pins pins_;
  IdVector<NodeId, NodePods> node_pods_;
  std::set<NodeId> nodes_with_terminating_pods_;
  Slots<PodId, Pod> pods_;
  Slots<GroupId, Group> groups_;
  IdVector<SchedulerId, Inbox> inboxes_;
  IdVector<SchedulerId, std::any> details_;
  int nominee_count_ = 0;
  std::int64_t pending_count_ = 0;
  std::uint64_t pods_created_ = 0;
  std::uint64_t groups_created_ = 0;
  std::uint64_t bindings_ = 0;
  std::uint64_t unpinned_exits_ = 0;
  std::uint64_t revision_ = 0;
  std::uint64_t room_revision_ = 0;
  std::uint64_t freed_revision_ = 0;
  std::uint64_t registration_revision_ = 0;
  Amounts last_registered_;
};

// By class, the pending pods of those of a scheduler's groups that pass `test`.
[[nodiscard]] std::map<ClassId, int> pending_in_groups(const Cluster& cluster, SchedulerId id,
                                                       bool (*test)(const Group&,
                                                                    const GroupSpec&));

}  // namespace muster
