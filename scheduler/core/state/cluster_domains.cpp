// Deals an admitted job's pods out among the topology domains that its admitter has assigned it.

#include <algorithm>

#include "scheduler/core/state/cluster.hpp"

namespace muster {

void Cluster::assign_domains(GroupId id, std::vector<AssignedDomain> domains) {
  Group& group = groups_[id];
  group.domains = std::move(domains);
  for (AssignedDomain& domain : group.domains) domain.dealt = 0;
  ++revision_;
  std::vector<PodId> displaced;
  for (const PodId each : pods_of_job(id)) {
    const Pod& pod = pods_[each];
    const bool is_pending = pod.phase == PodPhase::kPending;
    const auto domain = std::ranges::find_if(group.domains, [&](const AssignedDomain& own) {
      return own.pod_set == pod_set_of(pod, id) &&
             (is_pending ? own.pin == pod.pin && own.dealt < own.count
                         : pod.pin != Pins::kNowhere && pins_.allows(own.pin, pod.node));
    });
    if (domain != group.domains.end()) {
      ++domain->dealt;
      set_pin(each, domain->pin);
    } else if (is_pending && group.phase != GroupPhase::kPending && !group.domains.empty()) {
      displaced.push_back(each);
    } else if (pod.pin != kNo<PinId>) {
      set_pin(each, Pins::kNowhere);
    }
  }
  for (const PodId pod : displaced) deal_again(pod, id);
}

std::vector<PodId> Cluster::pods_of_job(GroupId id) const {
  std::vector<PodId> pods = groups_[id].pods;
  if (const GroupId gang = groups_[id].gang; gang != kNo<GroupId>)
    pods.insert(pods.end(), groups_[gang].pods.begin(), groups_[gang].pods.end());
  return pods;
}

std::uint32_t Cluster::pod_set_of(const Pod& pod, GroupId id) const {
  const std::vector<AdmissionSpec::Role>& roles = spec_of(id).admission->roles;
  return pod.owner.role < roles.size() ? roles[pod.owner.role].pod_set : AdmissionSpec::kNoPodSet;
}

PinId Cluster::deal(const Pod& pod, GroupId id) {
  const std::uint32_t pod_set = pod_set_of(pod, id);
  PinId pin = kNo<PinId>;
  for (AssignedDomain& domain : groups_[id].domains) {
    if (domain.pod_set != pod_set) continue;
    pin = Pins::kNowhere;
    if (domain.dealt >= domain.count) continue;
    ++domain.dealt;
    return domain.pin;
  }
  return pin;
}

void Cluster::deal_again(PodId id, GroupId group) {
  Pod& pod = pods_[id];
  const PinId pin = deal(pod, group);
  if (std::exchange(pod.pin, pin) == pin) return;
  if (pod.nominated != kNo<NodeId> && !pins_.allows(pin, pod.nominated)) nominate(id, kNo<NodeId>);
  if (goes_singly(pod.group)) {
    inbox(class_of(id).scheduler).post(ref(id));
  } else {
    announce(pod.group);
  }
  room_revision_ = revision_;
}

void Cluster::leave_domain(const Pod& pod) {
  const GroupId admitter = groups_[pod.group].admitted_by;
  const GroupId id = admitter != kNo<GroupId> ? admitter : pod.group;
  const auto domain = std::ranges::find_if(groups_[id].domains, [&](const AssignedDomain& own) {
    return own.pin == pod.pin && own.pod_set == pod_set_of(pod, id);
  });
  if (domain == groups_[id].domains.end()) return;
  --domain->dealt;
  if (groups_[pod.group].pending == 0) return;
  const auto successor = std::ranges::find_if(groups_[pod.group].pods, [&](PodId each) {
    const Pod& other = pods_[each];
    return other.pin == Pins::kNowhere && other.phase == PodPhase::kPending &&
           pod_set_of(other, id) == domain->pod_set;
  });
  if (successor != groups_[pod.group].pods.end()) deal_again(*successor, id);
}

void Cluster::set_pin(PodId id, PinId pin) {
  Pod& pod = pods_[id];
  if (std::exchange(pod.pin, pin) != kNo<PinId> || pod.node == kNo<NodeId>) return;
  pins_.count(pod.node, class_of(id), 1);
  nodes_.touch(pod.node);
}

}  // namespace muster
