#include "scheduler/kube/placement/node_filter.hpp"

namespace muster::kube {

NodeFilter::NodeFilter(const Cluster& cluster, const KubePolicy& policy, NodeChooser& chooser,
                       ClassId cls, PodId itself)
    : cluster_(&cluster),
      policy_(&policy),
      chooser_(&chooser),
      cls_(&cluster.catalog()[cls]),
      itself_(itself),
      inter_pod_(chooser.inter_pod_index(cls)),
      freed_(Amounts::Zero(cls_->request.size())) {}

Rejection NodeFilter::check(NodeId node) {
  // The filters of volumes come after those of ports and resources.
  const Eligibility verdict = chooser_->eligibility(node, *cls_);
  if (!verdict.allowed() && verdict.refusal != Reason::kVolume) return {verdict.refusal};
  const Reason inter_pod_reason =
      inter_pod_ ? chooser_->check_inter_pod(*inter_pod_, node, *cls_, itself_) : Reason::kNone;
  if (inter_pod_reason == Reason::kPorts)
    return {.reason = inter_pod_reason, .eviction_could_help = true};

  Rejection room{.reason = Reason::kInsufficient, .eviction_could_help = true};
  // DynamicResources runs last, and knows nothing of pods that would be evicted.
  Rejection devices{.reason = Reason::kInsufficient};
  for (const auto& [resource, amount] : cls_->needs) {
    if (cls_->pod->devices.takes_any() &&
        is_claimed_device(cluster_->catalog().resources().name(resource))) {
      if (amount > policy_->room(node, resource, *cls_, itself_)) devices.lacking = {resource};
      continue;
    }
    if (amount <= policy_->room(node, resource, *cls_, itself_) + freed_[resource]) continue;
    room.lacking.push_back(resource);
    room.eviction_could_help &=
        resource == kPods || amount <= cluster_->nodes().allocatable(node, resource);
  }
  if (room.lacking.empty() && !policy_->has_device(node, *cls_, itself_, gone_))
    room.lacking.push_back(cluster_->catalog().resources().gpu_share());
  if (!room.lacking.empty()) return room;
  if (!verdict.allowed()) return {verdict.refusal};
  if (inter_pod_reason == Reason::kNone && !devices.lacking.empty()) return devices;
  return {.reason = inter_pod_reason,
          .eviction_could_help = inter_pod_reason != Reason::kSpreadKey &&
                                 inter_pod_reason != Reason::kPodAffinity &&
                                 inter_pod_reason != Reason::kSharedClaim};
}

void NodeFilter::count(PodId pod, int sign) {
  freed_ -= sign * cluster_->class_of(pod).request;
  if (cls_->gpu_share > 0 && std::erase(gone_, pod) == 0) gone_.push_back(pod);
  if (inter_pod_) inter_pod_->count((*cluster_)[pod], (*cluster_)[pod].node, sign);
}

}  // namespace muster::kube
