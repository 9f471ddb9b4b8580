#include "scheduler/core/state/cluster.hpp"

#include <algorithm>
#include <cassert>

namespace muster {

Cluster::Cluster(const Catalog& catalog, RandomStream ties)
    : catalog_(&catalog), ties_(ties), nodes_(catalog.resources()), pins_(catalog.resources()) {}

std::vector<PodId> Cluster::pods_in_order(NodeId node) const {
  std::vector<PodId> pods(node_pods_[node].pods.begin(), node_pods_[node].pods.end());
  std::ranges::sort(pods, {}, [&](PodId pod) { return pods_[pod].sequence; });
  return pods;
}

void Cluster::refill_inboxes() {
  inboxes_.clear();
  std::vector<PodRef> loose;
  for (const PodId id : pods_.ids()) {
    const Pod& pod = pods_[id];
    if (pod.phase != PodPhase::kPending) continue;
    if (goes_singly(pod.group)) loose.push_back(ref(id));
  }
  std::ranges::sort(loose, {}, &PodRef::sequence);
  for (const PodRef pod : loose) inbox(class_of(pod.id).scheduler).post(pod);
  for (const GroupId group : groups_.ids()) {
    if (groups_[group].exists()) announce(group);
  }
}

NodeId Cluster::add_node(KindId kind, const Amounts& allocatable,
                         std::span<const ClassId> daemons) {
  const NodeId node = nodes_.add(kind, allocatable);
  for (const ClassId daemon : daemons) nodes_.charge(node, (*catalog_)[daemon]);
  node_pods_.grown_to(node);
  pins_.note_change_of(node, nodes_);
  room_revision_ = ++revision_;
  return node;
}

void Cluster::register_node(const Amounts& allocatable) {
  last_registered_ = allocatable;
  registration_revision_ = room_revision_ = ++revision_;
}

void Cluster::set_kind(NodeId node, KindId kind) {
  nodes_.set_kind(node, kind);
  pins_.note_change_of(node, nodes_);
  room_revision_ = ++revision_;
}

void Cluster::remove_node(NodeId node) {
  while (!nominees_of(node).empty()) nominate(nominees_of(node).back(), kNo<NodeId>);
  assert(pods_on(node).empty());
  nodes_.remove(node);
  pins_.note_change_of(node, nodes_);
  // Removing an empty topology domain can raise a spread constraint's minimum, and so let a pod
  // fit.
  room_revision_ = ++revision_;
}

GroupId Cluster::create_group(GroupSpecId spec, JobId job, GroupAge age) {
  const GroupId id = groups_.acquire();
  Group& group = groups_[id];
  group = {.spec = spec,
           .job = job,
           .age = age,
           .sequence = ++groups_created_,
           .pods = std::move(group.pods)};
  announce(id);
  return id;
}

void Cluster::set_phase(GroupId group, GroupPhase phase) {
  groups_[group].phase = phase;
  announce(group);
}

void Cluster::set_admission(GroupId id, GroupPhase phase, Admission admission) {
  const bool admits = groups_[id].phase == GroupPhase::kPending && phase != GroupPhase::kPending;
  groups_[id].admission = std::move(admission);
  set_phase(id, phase);
  if (!admits) return;
  if (const GroupSpecId spec = spec_of(id).admission->gang; spec != kNo<GroupSpecId>) {
    assert(groups_[id].gang == kNo<GroupId>);
    GroupAge age = groups_[id].age;
    age.created = groups_[id].admission.admitted_at;
    const GroupId gang = create_group(spec, groups_[id].job, age);
    groups_[gang].admitted_by = id;
    groups_[id].gang = gang;
  }
  for (const PodId pod : std::vector(groups_[id].pods)) {
    if (pods_[pod].phase == PodPhase::kPending) ungate(pod);
  }
}

void Cluster::set_details(GroupId group, std::any details) {
  groups_[group].details = std::move(details);
  announce(group);
}

void Cluster::ungate(PodId id) {
  Pod& pod = pods_[id];
  Group& group = groups_[pod.group];
  const std::uint32_t index = pod.owner.role;
  const AdmissionSpec::Role& role = spec_of(pod.group).admission->roles[index];
  count_in_group(pod, -1);
  if (index < group.admission.choices.size())
    pod.cls = role.classes[group.admission.choices[index]];
  pod.pin = group.domains.empty() ? kNo<PinId> : deal(pod, pod.group);
  if (role.joins_gang) {
    // The search is from the back, where a new pod is.
    group.pods.erase(std::next(std::find(group.pods.rbegin(), group.pods.rend(), id)).base());
    pod.group = group.gang;
    groups_[pod.group].pods.push_back(id);
    announce(pod.group);
  } else {
    inbox(class_of(id).scheduler).post(ref(id));
  }
  count_in_group(pod, 1);
}

void Cluster::add_finished_pod(GroupId id, ClassId cls, bool succeeded) {
  Group& group = groups_[id];
  ++(succeeded ? group.succeeded : group.failed);
  class_count_of(group, cls).succeeded += succeeded ? 1 : 0;
  group.untouched = false;
  announce(id);
}

void Cluster::remove_group(GroupId id) {
  Group& group = groups_[id];
  if (group.gang != kNo<GroupId>) remove_group(group.gang);
  if (group.admitted_by != kNo<GroupId>) groups_[group.admitted_by].gang = kNo<GroupId>;
  announce(id);
  for (const PodId pod : group.pods) pods_[pod].group = kNo<GroupId>;
  group.pods.clear();
  group.spec = kNo<GroupSpecId>;
  groups_.release(id);
}

PodId Cluster::create_pod(ClassId cls, GroupId group, PodOwner owner) {
  const PodId id = pods_.acquire();
  pods_[id] = {.cls = cls,
               .group = group,
               .phase = PodPhase::kPending,
               .owner = owner,
               .sequence = ++pods_created_};
  ++pending_count_;
  if (group == kNo<GroupId>) {
    inbox((*catalog_)[cls].scheduler).post(ref(id));
    ++revision_;
  } else {
    groups_[group].pods.push_back(id);
    count_in_group(pods_[id], 1);
    if (!spec_of(group).admission) {
      announce(group);
    } else {
      ++revision_;
      if (groups_[group].phase != GroupPhase::kPending) ungate(id);
    }
  }
  return id;
}

void Cluster::start_pod(PodId id) {
  Pod& pod = pods_[id];
  assert(pod.phase == PodPhase::kBound);
  pod.phase = PodPhase::kRunning;
  pod.has_run = true;
  // This counts as a change, because some schedulers reclaim only running pods.
  ++revision_;
  // Only the phase of a group below its minimum depends on whether its pods run.
  if (pod.group != kNo<GroupId> && groups_[pod.group].held < spec_of(pod.group).min_member) {
    announce(pod.group);
  }
}

void Cluster::terminate_pod(PodId pod) {
  assert(pods_[pod].held());
  set_phase(pods_[pod], PodPhase::kTerminating);
  announce_change_of(pod);
}

void Cluster::cancel_termination(PodId id) {
  Pod& pod = pods_[id];
  set_phase(pod, pod.phase_if_spared());
  announce_change_of(id);
}

void Cluster::remove_pod(PodId id) {
  Pod& pod = pods_[id];
  if (pod.nominated != kNo<NodeId>) nominate(id, kNo<NodeId>);
  set_phase(pod, PodPhase::kGone);
  announce_change_of(id);
  if (pod.group != kNo<GroupId>) std::erase(groups_[pod.group].pods, id);
  if (pod.group != kNo<GroupId> && pod.pin != kNo<PinId>) leave_domain(pod);
  if (pod.node != kNo<NodeId>) {
    unpinned_exits_ += pod.pin == kNo<PinId> ? 1 : 0;
    leave_node(id);
    freed_revision_ = room_revision_ = revision_;
  }
  pods_.release(id);
}

void Cluster::nominate(PodId pod, NodeId node) {
  ++revision_;
  if (pods_[pod].nominated != kNo<NodeId>) freed_revision_ = room_revision_ = revision_;
  set_nomination(pod, node);
}

void Cluster::assign(PodId id, NodeId node) {
  Pod& pod = pods_[id];
  assert(pod.phase == PodPhase::kPending);
  pod.node = node;
  set_phase(pod, PodPhase::kBound);
  node_pods_[node].pods.push_back(id);
  pod.device = nodes_.charge(node, (*catalog_)[pod.cls]);
  if (pod.pin != kNo<PinId>) pins_.count(node, (*catalog_)[pod.cls], 1);
  ++bindings_;
}

void Cluster::unassign(PodId pod) {
  set_phase(pods_[pod], PodPhase::kPending);
  leave_node(pod);
  --bindings_;
}

void Cluster::leave_node(PodId id) {
  Pod& pod = pods_[id];
  auto& on_node = node_pods_[pod.node].pods;
  // The search is from the back, where the pods of an open Transaction are.
  *std::find(on_node.rbegin(), on_node.rend(), id) = on_node.back();
  on_node.pop_back();
  nodes_.release(pod.node, (*catalog_)[pod.cls], pod.device);
  if (pod.pin != kNo<PinId>) pins_.count(pod.node, (*catalog_)[pod.cls], -1);
  pod.node = kNo<NodeId>;
}

void Cluster::set_nomination(PodId id, NodeId node) {
  Pod& pod = pods_[id];
  if (pod.nominated != kNo<NodeId>) {
    std::erase(node_pods_[pod.nominated].nominees, id);
    nodes_.touch(pod.nominated);
    --nominee_count_;
  }
  count_in_group(pod, -1);
  pod.nominated = node;
  count_in_group(pod, 1);
  if (node != kNo<NodeId>) {
    node_pods_[node].nominees.push_back(id);
    nodes_.touch(node);
    ++nominee_count_;
  }
}

void Cluster::set_phase(Pod& pod, PodPhase phase) {
  if (pod.phase == PodPhase::kTerminating) count_terminating(pod.node, -1);
  count_in_group(pod, -1);
  pending_count_ +=
      (phase == PodPhase::kPending ? 1 : 0) - (pod.phase == PodPhase::kPending ? 1 : 0);
  pod.phase = phase;
  count_in_group(pod, 1);
  if (pod.phase == PodPhase::kTerminating) count_terminating(pod.node, 1);
}

ClassCount& Cluster::class_count_of(Group& group, ClassId cls) {
  const auto class_count = std::ranges::find(group.class_counts, cls, &ClassCount::cls);
  return class_count != group.class_counts.end()
             ? *class_count
             : group.class_counts.emplace_back(ClassCount{.cls = cls});
}

void Cluster::count_in_group(const Pod& pod, int sign) {
  if (pod.group == kNo<GroupId>) return;
  Group& group = groups_[pod.group];
  ClassCount& class_count = class_count_of(group, pod.cls);
  const int pending = pod.phase == PodPhase::kPending ? sign : 0;
  const int nominated = pod.nominated != kNo<NodeId> ? pending : 0;
  const int held = pod.held() ? sign : 0;
  class_count.pending += pending;
  class_count.nominated += nominated;
  class_count.held += held;
  group.pending += pending;
  group.nominated += nominated;
  group.held += held;
}

void Cluster::count_terminating(NodeId node, int sign) {
  node_pods_[node].terminating += sign;
  if (node_pods_[node].terminating == 0) {
    nodes_with_terminating_pods_.erase(node);
  } else {
    nodes_with_terminating_pods_.insert(node);
  }
  nodes_.touch(node);
}

void Cluster::announce(GroupId group) {
  inbox(spec_of(group).scheduler).post(group);
  ++revision_;
}

void Cluster::announce_change_of(PodId pod) {
  ++revision_;
  if (catalog_->binding_can_help()) room_revision_ = revision_;
  const GroupId group = pods_[pod].group;
  if (group == kNo<GroupId>) return;
  groups_[group].untouched = false;
  if (!spec_of(group).admission) announce(group);
}

std::map<ClassId, int> pending_in_groups(const Cluster& cluster, SchedulerId id,
                                         bool (*test)(const Group&, const GroupSpec&)) {
  std::map<ClassId, int> pending;
  for (const Group& group : cluster.groups()) {
    if (!group.exists() || group.pending == 0) continue;
    const GroupSpec& spec = cluster.catalog()[group.spec];
    if (spec.scheduler != id || !test(group, spec)) continue;
    for (const ClassCount& class_count : group.class_counts)
      pending[class_count.cls] += class_count.pending;
  }
  return pending;
}

}  // namespace muster
