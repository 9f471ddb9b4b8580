#include "scheduler/core/state/catalog.hpp"

#include <algorithm>
#include "scheduler/core/registry.hpp"

namespace muster {
namespace {

void work_out_requests(PodClass& cls, const ResourceTable& resources) {
  cls.request = resources.dense(requests_of(*cls.pod));
  cls.request[kPods] = 1;
  for (ResourceId resource = 0; resource < resources.size(); ++resource) {
    if (cls.request[resource] > 0) cls.needs.push_back({resource, cls.request[resource]});
  }
  if (resources.gpu_share() != kNoResource) cls.gpu_share = cls.request[resources.gpu_share()];
  const ResourceList defaults = {{std::string(kCpuName), Quantity::thousandths(100)},
                                 {std::string(kMemoryName), Quantity::mebibytes(200)}};
  const Amounts scored = resources.dense(requests_of(*cls.pod, defaults));
  cls.scored_cpu = scored[kCpu];
  cls.scored_memory = scored[kMemory];
}

void look_up_settings(PodClass& cls, const SchedulerSettings& settings) {
  const PodTemplate& pod = *cls.pod;
  const auto profile = std::ranges::find(settings.profiles, pod.scheduler_name, &KubeProfile::name);
  cls.profile = profile == settings.profiles.end() ? 0 : profile - settings.profiles.begin();
  for (std::size_t i = 0; i < settings.budgets.size(); ++i) {
    // To kube-scheduler, an empty selector protects nothing.
    const DisruptionBudget& budget = settings.budgets[i];
    if (budget.name_space == pod.name_space && !budget.pods.requirements.empty() &&
        !pod.labels.empty() && budget.pods.matches(pod.labels)) {
      cls.budgets.push_back(i);
    }
  }
  cls.is_placeholder = is_placeholder(pod);
  cls.details = scheduler_plugin(cls.scheduler).describe_pod(pod);
}

}  // namespace

void Catalog::note_inter_pod(const PodTemplate& pod) {
  has_inter_pod_constraints_ |= pod.has_inter_pod_constraints();
  if (!pod.pod_affinity.empty()) pods_with_affinity_.push_back(&pod);
  binding_can_help_ |= !pod.pod_affinity.required.empty() ||
                       std::ranges::any_of(pod.spread, &SpreadConstraint::hard);
}

void Catalog::add_shared_claims(PodClass& cls) {
  for (const auto& [name, requests] : cls.pod->devices.demand.shared) {
    SharedClaim& claim = cls.shared_claims.emplace_back(
        SharedClaim{shared_claim_ids_.try_emplace(name, shared_claim_ids_.size()).first->second});
    const Amounts amounts = resources_.dense(requests);
    for (ResourceId resource = 0; resource < resources_.size(); ++resource) {
      if (amounts[resource] > 0) claim.needs.push_back({resource, amounts[resource]});
    }
  }
}

ClassId Catalog::intern(const PodTemplate& pod, SchedulerId scheduler) {
  const auto [entry, is_new] = class_ids_.try_emplace({scheduler, pod});
  if (!is_new) return entry->second;
  const auto next_constraints = static_cast<ConstraintsId>(constraint_ids_.size());
  PodClass cls{
      .pod = &entry->first.second,
      .constraints = constraint_ids_.try_emplace(pod.constraints, next_constraints).first->second,
      .scheduler = scheduler,
      .priority = pod.priority.value_or(0),
      .may_preempt = pod.may_preempt.value_or(true)};
  work_out_requests(cls, resources_);
  add_shared_claims(cls);
  look_up_settings(cls, settings_);
  note_inter_pod(*cls.pod);
  lowest_priority_ = std::min(lowest_priority_, cls.priority);
  return entry->second = classes_.add(std::move(cls));
}

}  // namespace muster
