#include "models/job/build.hpp"

#include <algorithm>
#include <utility>

#include "base/maps.hpp"

namespace muster {

Workload with_build(Workload workload, BuiltJob build, Notes& notes) {
  if (build.retries_given && workload.policy.retries) {
    throw InputError(workload.origin, "retries is given here and by " + build.retries_given->text(),
                     "keep one of them, or change it with an overlay");
  }
  check_size(build.job_template, workload.origin);
  workload.templates = {std::move(build.job_template)};
  if (build.fallback) workload.templates.push_back(std::move(*build.fallback));
  workload.override_policy(std::exchange(workload.policy, build.policy));
  if (!build.name_space.empty()) workload.name_space = build.name_space;
  workload.endless = build.endless;
  for (const Misconfiguration& misconfiguration : build.misconfigurations)
    notes.warn_of_finding(misconfiguration.origin, misconfiguration.text());
  workload.misconfigurations = std::move(build.misconfigurations);
  append_to(workload.misconfigurations, notes.take_misspelt_keys());
  append_to(workload.unmodelled, build.unmodelled);
  workload.scheduler_hint = std::move(build.scheduler_hint);
  return workload;
}

void merge_pod(TracedPod& lower, const TracedPod& upper, const SettingSource& source) {
  PodTemplate& pod = lower.pod;
  const PodTemplate& over = upper.pod;
  merge_into(pod.labels, over.labels);
  merge_into(pod.annotations, over.annotations);
  merge_into(pod.own_requests, over.own_requests);
  merge_into(pod.own_limits, over.own_limits);
  merge_into(pod.overhead, over.overhead);
  merge_into(pod.constraints.node_selector, over.constraints.node_selector);
  append_to(pod.constraints.tolerations, over.constraints.tolerations);
  append_to(pod.constraints.affinity.required, over.constraints.affinity.required);
  append_to(pod.constraints.affinity.preferred, over.constraints.affinity.preferred);
  append_to(pod.pod_affinity.required, over.pod_affinity.required);
  append_to(pod.pod_affinity.forbidden, over.pod_affinity.forbidden);
  append_to(pod.pod_affinity.preferred, over.pod_affinity.preferred);
  append_to(pod.spread, over.spread);
  append_to(pod.host_ports, over.host_ports);
  append_to(pod.constraints.volumes, over.constraints.volumes);
  append_to(pod.volume_claims, over.volume_claims);
  std::erase_if(pod.devices.claims, [&](const DeviceClaim& claim) {
    return std::ranges::count(over.devices.claims, claim) > 0;
  });
  append_to(pod.devices.claims, over.devices.claims);
  append_to(pod.unmodelled, over.unmodelled);
  for (const auto name : {&PodTemplate::scheduler_name, &PodTemplate::scheduling_group,
                          &PodTemplate::priority_class_name, &PodTemplate::runtime_class_name}) {
    if (!(over.*name).empty()) pod.*name = over.*name;
  }
  pod.has_local_storage |= over.has_local_storage;
  pod.has_deadline |= over.has_deadline;
  pod.host_network |= over.host_network;
  bind_container_ports(pod);
  if (over.may_preempt) pod.may_preempt = over.may_preempt;
  if (over.grace_period != PodTemplate().grace_period) pod.grace_period = over.grace_period;
  lower.provenance.credit(pod, upper.provenance, source);
}

Container container_of(std::string name, int millicores, int mebibytes) {
  return {.name = std::move(name),
          .requests = {{std::string(kCpuName), Quantity::thousandths(millicores)},
                       {std::string(kMemoryName), Quantity::mebibytes(mebibytes)}}};
}

}  // namespace muster
