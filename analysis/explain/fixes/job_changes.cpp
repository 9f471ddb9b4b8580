#include "analysis/explain/fixes/job_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/explain/causes/empty_nodes.hpp"
#include "analysis/explain/gates.hpp"
#include "analysis/explain/node_fit.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

constexpr std::size_t kMostChoicesToTry = 6;

// Edits the subject's pods that are of `role`, or with "*" all of them.
ProposedFix edit_of_pods(const ExplainContext& subject, const std::string& role,
                         std::string description, std::function<void(PodTemplate&)> edit) {
  const auto apply = [name = subject.job().plan->workload->name, role,
                      edit = std::move(edit)](Scenario& scenario) {
    for (JobTemplate& job_template : workload_named(name, scenario).templates) {
      for (Role& each : job_template.roles) {
        if (role == "*" || role == each.name) edit(each.pod);
      }
    }
  };
  return {std::move(description), apply, std::string(kJobEdits)};
}

// One of the subject's unplaced roles for each name.
std::vector<const RolePlan*> roles_to_change(const ExplainContext& subject) {
  std::vector<const RolePlan*> roles;
  for (const auto& [role, pods] : subject.unplaced_pods()) {
    if (roles.size() < kMostChoicesToTry &&
        std::ranges::count(roles, role->name, &RolePlan::name) == 0)
      roles.push_back(role);
  }
  return roles;
}

// An edit for each role by itself, and then for all of them together if several have it.
void add_for_roles(const ExplainContext& subject, const std::set<std::string>& roles,
                   const std::function<std::string(const std::string&)>& describe_for,
                   const std::function<void(PodTemplate&)>& edit, std::vector<ProposedFix>& found) {
  for (const std::string& role : roles)
    found.push_back(edit_of_pods(subject, role, describe_for(pods_of_role(role)), edit));
  if (roles.size() > 1) found.push_back(edit_of_pods(subject, "*", describe_for("its pods"), edit));
}

// The label's value on some node of which `value` is probably a misspelling.
std::optional<std::string> meant_value(const std::string& value,
                                       const std::vector<std::string>& known) {
  if (std::ranges::count(known, value) > 0) return std::nullopt;
  const auto same = std::ranges::find(known, lower_case(value), lower_case);
  if (same != known.end()) return *same;
  // A zone or a size that differs in one character is another one, and no typo.
  const auto is_near = [&](const std::string& each) { return nearest(value, {each}).has_value(); };
  const std::optional<std::string> meant = nearest(value, known);
  const bool is_one_of_a_series =
      meant && meant->size() == value.size() && std::ranges::count_if(known, is_near) > 1;
  return is_one_of_a_series ? std::nullopt : meant;
}

}  // namespace

std::vector<ProposedFix> tolerate_taints(const ExplainContext& subject) {
  // The roles that each set of taints keeps off a node that would otherwise do.
  std::map<std::pair<std::size_t, std::vector<Taint>>, std::set<std::string>> repelled;
  for (const RolePlan* role : roles_to_change(subject)) {
    const PodClass& cls = subject.compiled().catalog()[role->cls];
    for (const EmptyNodes::Entry& entry : subject.explained().empty_nodes().entries()) {
      if (entry.kind.taints.empty() || pods_that_fit(cls, entry.room) == 0 ||
          !cls.pod->constraints.selects(entry.kind.name, entry.kind.labels))
        continue;
      const std::vector<Taint> taints =
          repelling_taints(entry.kind.taints, cls.pod->constraints.tolerations);
      const auto is_not_for_jobs = [](const Taint& taint) {
        return is_passing_taint(taint.key) || taint.key == "CriticalAddonsOnly" ||
               taint.key.starts_with("node-role.kubernetes.io/");
      };
      if (!taints.empty() && std::ranges::none_of(taints, is_not_for_jobs))
        repelled[{taints.size(), taints}].insert(role->role->name);
    }
  }
  std::vector<ProposedFix> found;
  for (const auto& [key, roles] : repelled | std::views::take(kMostChoicesToTry)) {
    std::vector<std::string> texts;
    texts.reserve(key.second.size());
    for (const Taint& taint : key.second) texts.push_back(taint.text());
    add_for_roles(
        subject, roles,
        [&](const std::string& whose) {
          return fmt::format("let {} tolerate {}", whose, joined(texts, " and "));
        },
        [taints = key.second](PodTemplate& pod) {
          for (const Taint& taint : taints)
            pod.constraints.tolerations.push_back({taint.key, taint.value, taint.effect});
        },
        found);
  }
  return found;
}

std::vector<ProposedFix> change_selectors(const ExplainContext& subject) {
  std::map<std::pair<std::string, std::string>, std::set<std::string>> selecting;
  std::set<std::string> with_affinity;
  std::set<std::string> with_neighbours;
  for (const RolePlan* each : roles_to_change(subject)) {
    const Role& role = *each->role;
    for (const auto& entry : role.pod.constraints.node_selector) selecting[entry].insert(role.name);
    if (!role.pod.constraints.affinity.required.empty()) with_affinity.insert(role.name);
    if (role.pod.has_inter_pod_constraints()) with_neighbours.insert(role.name);
  }
  // A label that no node has is the likeliest to be at fault.
  std::vector<ProposedFix> first;
  std::vector<ProposedFix> rest;
  for (const auto& [entry, roles] : selecting) {
    const std::string& key = entry.first;
    const std::vector<std::string> known = subject.explained().empty_nodes().values_of(key);
    const std::string label = key + "=" + entry.second;
    if (const auto meant = meant_value(entry.second, known)) {
      add_for_roles(
          subject, roles,
          [&](const std::string& whose) {
            return fmt::format("change the node selector {} of {} to {}", label, whose, *meant);
          },
          [key, value = *meant](PodTemplate& pod) { pod.constraints.node_selector[key] = value; },
          first);
    }
    add_for_roles(
        subject, roles,
        [&](const std::string& whose) {
          return fmt::format("drop the node selector {} from {}", label, whose);
        },
        [key](PodTemplate& pod) { pod.constraints.node_selector.erase(key); },
        std::ranges::count(known, entry.second) == 0 ? first : rest);
  }
  add_for_roles(
      subject, with_affinity,
      [](const std::string& whose) { return "drop the required node affinity from " + whose; },
      [](PodTemplate& pod) { pod.constraints.affinity.required.clear(); }, rest);
  add_for_roles(
      subject, with_neighbours,
      [](const std::string& whose) {
        return "drop the pod affinity, spread and host ports from " + whose;
      },
      [](PodTemplate& pod) {
        pod.pod_affinity = {};
        pod.spread.clear();
        pod.host_ports.clear();
        pod.host_network = false;
      },
      rest);
  std::ranges::move(rest, std::back_inserter(first));
  return first;
}

std::vector<ProposedFix> lower_minimum(const ExplainContext& subject) {
  const Job& job = subject.job();
  const JobTemplate& job_template = *job.plan->job_template;
  const int minimum =
      std::max(job_template.min_workers, job.attempt.held.all() + subject.gang_shortfall());
  // A job that declares no group has no minimum to lower, even if it needs all its pods.
  const bool states_minimum =
      job_template.min_workers > 1 && job_template.group.kind != GroupRule::Kind::kAutomatic;
  if (job.state() == JobState::kRunning || (!states_minimum && subject.gang_shortfall() < 2))
    return {};
  // The pods that are created only once others run cannot count towards the minimum.
  int later = 0;
  const auto unplaced = subject.unplaced_pods();
  for (const auto& [role, pods] : unplaced)
    later += role->start_order > unplaced.front().role->start_order ? pods : 0;
  const int reachable =
      job.attempt.held.workers + std::min(placeable_pods(subject), subject.shortfall() - later);
  if (reachable < 1 || reachable >= minimum) return {};
  const auto lower = [name = job.plan->workload->name, reachable](Scenario& each) {
    Workload& workload = workload_named(name, each);
    for (JobTemplate& own : workload.templates) {
      own.min_workers = std::min(own.min_workers, reachable);
      if (own.group.kind != GroupRule::Kind::kAutomatic) own.group.min_member = reachable;
    }
    if (!workload.existing) return;
    for (auto* object : {&workload.existing->group, &workload.existing->admission}) {
      if (*object) (*object)->spec.min_member = reachable;
    }
  };
  return {{fmt::format("lower minMember to {}", reachable), lower, std::string(kJobEdits),
           subject.pod() ? ProposedFix::Goal::kAllPods : ProposedFix::Goal::kMinimum}};
}

std::vector<ProposedFix> lower_requests(const ExplainContext& subject) {
  const ResourceTable& resources = subject.compiled().resources();
  const bool can_grow = subject.compiled().scenario().autoscaling.kind != Autoscaling::Kind::kNone;
  std::vector<ProposedFix> found;
  for (const RolePlan* role : roles_to_change(subject)) {
    const PodClass& cls = subject.compiled().catalog()[role->cls];
    for (const ResourceNeed& need : cls.needs) {
      const std::int64_t largest = subject.explained().empty_nodes().most_room(cls, need.resource);
      const std::int64_t room =
          can_grow || largest < need.amount
              ? largest
              : most_free(cls, need.resource, subject.world().cluster.nodes());
      if (need.resource == kPods || room >= need.amount || 2 * room < need.amount) continue;
      const std::string& name = resources.name(need.resource);
      if (is_claimed_device(name)) continue;
      const std::string text = amount_text(resources, need.resource, room);
      const Int128 cut = ResourceTable::quantity(need.resource, need.amount).in_thousandths() -
                         Quantity::parse(text).value_or(Quantity()).in_thousandths();
      const auto shrink = [name, cut](PodTemplate& pod) {
        const Int128 own =
            amount_of(requests_of({.containers = {pod.main_container()}}), name).in_thousandths();
        pod.main_container().requests[name] = Quantity::thousandths(std::max<Int128>(0, own - cut));
      };
      const std::string& own = role->role->name;
      found.push_back(edit_of_pods(
          subject, own,
          fmt::format("lower the {} that {} request to {}", name, pods_of_role(own), text),
          shrink));
    }
  }
  return found;
}

}  // namespace muster
