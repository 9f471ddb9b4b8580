#include "analysis/explain/recorded/like_pods.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "import/objects/scheduler_reader.hpp"
#include "import/redaction/scheduling_keys.hpp"
#include "models/scenario/cluster_status.hpp"

namespace muster {
namespace {

using LabelKeys = std::set<std::string>;

void add_keys_of(const LabelSelector& selector, LabelKeys& keys) {
  for (const Requirement& each : selector.requirements) keys.insert(each.key);
}

void add_keys_of(const GroupLayout& layout, LabelKeys& keys) {
  for (const SubGroupPolicy& policy : layout.subgroups) {
    add_keys_of(policy.selector, keys);
    keys.insert(policy.label_keys.begin(), policy.label_keys.end());
  }
}

void add_keys_selected_by(const PodTemplate& pod, LabelKeys& keys) {
  const PodAffinity& affinity = pod.pod_affinity;
  for (const auto* terms : {&affinity.required, &affinity.forbidden, &affinity.preferred}) {
    for (const PodAffinityTerm& term : *terms) add_keys_of(term.pods, keys);
  }
  for (const SpreadConstraint& each : pod.spread) add_keys_of(each.pods, keys);
}

LabelKeys selected_label_keys(Scenario& scenario) {
  LabelKeys keys;
  for (const DisruptionBudget& budget : scenario.settings.budgets) add_keys_of(budget.pods, keys);
  for (const DaemonSet& daemon : scenario.daemon_sets) add_keys_selected_by(daemon.pod, keys);
  for (const Workload* workload : scenario.all_workloads()) {
    if (workload->existing && workload->existing->group)
      add_keys_of(workload->existing->group->spec.layout, keys);
    for (const JobTemplate& job_template : workload->templates) {
      for (const Role& role : job_template.roles) add_keys_selected_by(role.pod, keys);
    }
  }
  for (const JobStatus& job : scenario.status->jobs) {
    for (const Role& role : job.roles) add_keys_selected_by(role.pod, keys);
  }
  return keys;
}

// A label that all of a job's pods share keeps none of them apart, so it can stay.
LabelKeys unread_labels_that_differ(const std::vector<Role>& roles, const LabelKeys& selected) {
  LabelKeys keys;
  for (const Role& role : roles) {
    for (const auto& [key, value] : role.pod.labels) {
      if (roles.front().pod.label(key) != value) keys.insert(key);
    }
  }
  std::erase_if(keys, [&](const std::string& key) {
    return selected.contains(key) || has_scheduler_prefix(key) || is_scheduling_key(key);
  });
  return keys;
}

void merge_roles(Workload& workload, const LabelKeys& selected) {
  std::vector<Role>& roles = workload.templates.front().roles;
  const LabelKeys unread = unread_labels_that_differ(roles, selected);
  if (unread.empty()) return;
  std::vector<Role> merged;
  std::map<std::pair<std::string, PodTemplate>, std::uint32_t> positions;
  std::vector<std::uint32_t> moved_to;
  moved_to.reserve(roles.size());
  for (Role& role : roles) {
    std::erase_if(role.pod.labels, [&](const auto& label) { return unread.contains(label.first); });
    const auto [position, is_new] = positions.try_emplace({role.name, role.pod}, merged.size());
    moved_to.push_back(position->second);
    if (is_new) {
      merged.push_back(std::move(role));
    } else {
      merged[position->second].replicas += role.replicas;
    }
  }
  roles = std::move(merged);
  for (ExistingPod& pod : workload.existing->pods) pod.role = moved_to[pod.role];
}

}  // namespace

void merge_like_pods(Scenario& scenario) {
  const LabelKeys selected = selected_label_keys(scenario);
  for (Workload* workload : scenario.all_workloads()) {
    if (workload->existing) merge_roles(*workload, selected);
  }
}

}  // namespace muster
