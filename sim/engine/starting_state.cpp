#include "sim/engine/starting_state.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "scheduler/core/registry.hpp"
#include "scheduler/core/state/transaction.hpp"

namespace muster {
namespace {

// Whether the pod is subject to a quota and no API server has admitted it yet.
bool awaits_quota(const ExistingPod& pod, const RolePlan& role) {
  return pod.state == ExistingPod::State::kPending &&
         (!role.role->pod.admitted || role.role->pod.devices.awaits_claim) &&
         !role.quota_usage.empty();
}

class StateLoader {
 public:
  StateLoader(RunState& world, AttemptController& attempts, Kubelet& kubelet)
      : world_(&world), attempts_(&attempts), kubelet_(&kubelet) {
    for (const NodeId node : world.cluster.nodes().slots()) {
      const Machine& machine = world.machines[node];
      nodes_[machine.name()] = node;
      const std::string host = machine.plan->pool->label(kHostnameLabel);
      hosts_[host.empty() ? machine.name() : host] = node;
    }
  }

  void load(const ExistingPod& pod, PodOwner owner) {
    const Job& job = world_->jobs[owner.job];
    const RolePlan& role = job.plan->roles[owner.role];
    if (pod.finished()) {
      if (!role.in_group || pod.node.empty()) return;
      world_->cluster.add_finished_pod(world_->cluster.placing_group(job.attempt.group), role.cls,
                                       pod.state == ExistingPod::State::kSucceeded);
    } else if (pod.state == ExistingPod::State::kPending) {
      if (!role.has_scheduler || pod.stays_gated) {
        // No scheduler will see the pod, but it exists.
        world_->quotas.charge(role, 1);
        return;
      }
      if (awaits_quota(pod, role)) {
        attempts_->create_pod(owner);
        return;
      }
      const PodId id = attempts_->adopt_pod(owner);
      if (!pod.nominated_node.empty()) nominate(id, role, pod.nominated_node);
    } else if (nodes_.contains(pod.node)) {
      bind(attempts_->adopt_pod(owner), pod);
    }
  }

  // Requires: the job's pods have been loaded.
  void load_domains(const Job& job) {
    Cluster& cluster = world_->cluster;
    if (!job.plan->has_admitter() || cluster[job.attempt.group].phase == GroupPhase::kPending)
      return;
    std::vector<AssignedDomain> domains;
    for (const auto& [pod_set, labels, count] :
         cluster.spec_of(job.attempt.group).admission->dumped_domains) {
      const auto host =
          labels.back().first == kHostnameLabel ? hosts_.find(labels.back().second) : hosts_.end();
      const PinId pin = host != hosts_.end() ? cluster.pins().of_node(host->second)
                                             : cluster.pins().of_labels(labels, cluster.nodes());
      domains.push_back({pod_set, pin, count});
    }
    if (!domains.empty()) cluster.assign_domains(job.attempt.group, std::move(domains));
  }

 private:
  void nominate(PodId id, const RolePlan& role, const std::string& name) {
    Cluster& cluster = world_->cluster;
    const NodeId node = nodes_.contains(name) ? nodes_[name] : kNo<NodeId>;
    if (!role.in_group) {
      if (node != kNo<NodeId>) cluster.nominate(id, node);
    } else if (const GroupId group = cluster[id].group; group != kNo<GroupId>) {
      scheduler_plugin(cluster.spec_of(group).scheduler).adopt_nomination(cluster, id, node);
    }
  }

  void bind(PodId id, const ExistingPod& pod) {
    Transaction binding(world_->cluster);
    binding.place(id, nodes_[pod.node]);
    cycle_.begin(pod.started);
    binding.commit(cycle_);
    kubelet_->accept(id, true);
    if (pod.state == ExistingPod::State::kTerminating) {
      attempts_->terminate_adopted_pod(id);
      return;
    }
    attempts_->pod_bound(id);
    if (pod.state != ExistingPod::State::kRunning ||
        world_->job_of(id).role_of(world_->cluster[id]).is_placeholder)
      return;
    world_->cluster.start_pod(id);
    attempts_->pods_started({&id, 1});
  }

  RunState* world_;
  AttemptController* attempts_;
  Kubelet* kubelet_;
  std::map<std::string, NodeId> nodes_;
  std::map<std::string, NodeId> hosts_;
  Cycle cycle_;
};

}  // namespace

void load_starting_state(RunState& world, JobIntake& intake, AttemptController& attempts,
                         Kubelet& kubelet) {
  std::vector<const JobPlan*> plans;
  for (const JobPlan& plan : world.compiled->plans()) {
    if (plan.workload->existing) plans.push_back(&plan);
  }
  // Jobs arrive in the order in which they are adopted.
  std::ranges::sort(plans, {}, [](const JobPlan* plan) {
    return std::pair(plan->workload->existing->created, plan->name_rank);
  });
  std::vector<std::pair<const ExistingPod*, PodOwner>> pods;
  std::vector<JobId> jobs;
  for (const JobPlan* plan : plans) {
    const JobId job = jobs.emplace_back(intake.adopt(*plan));
    std::uint32_t ordinal = 0;
    for (const ExistingPod& pod : plan->workload->existing->pods)
      pods.emplace_back(&pod, PodOwner{job, pod.role, ordinal++});
  }
  if (pods.empty()) return;
  std::ranges::stable_sort(pods, {}, [&](const auto& each) {
    const auto& [pod, owner] = each;
    return std::tuple(awaits_quota(*pod, world.jobs[owner.job].plan->roles[owner.role]),
                      pod->created, pod->position);
  });
  StateLoader loader(world, attempts, kubelet);
  for (const auto& [pod, owner] : pods) loader.load(*pod, owner);
  for (const JobId job : jobs) loader.load_domains(world.jobs[job]);
}

}  // namespace muster
