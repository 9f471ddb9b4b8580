#include "scheduler/yunikorn/allocation/placeholders.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "scheduler/core/state/transaction.hpp"

namespace muster::yunikorn {
namespace {

bool holds_placeholders(const Group& group, const Catalog& catalog) {
  return std::ranges::any_of(group.class_counts, [&](const ClassCount& class_count) {
    return class_count.held > 0 && catalog[class_count.cls].is_placeholder;
  });
}

}  // namespace

ClassCount placeholders_of(const Group& group, const TaskGroupSpec& task_group) {
  ClassCount sum;
  for (const ClassCount& class_count : group.class_counts) {
    if (std::ranges::count(task_group.placeholders, class_count.cls) == 0) continue;
    sum.held += class_count.held;
    sum.pending += class_count.pending;
  }
  return sum;
}

bool awaits_placeholders(const Group& group, ClassId cls, const Catalog& catalog) {
  const std::vector<TaskGroupSpec>& task_groups = application_of(catalog[group.spec]).task_groups;
  if (task_groups.empty() || catalog[cls].is_placeholder) return false;
  return group.phase != GroupPhase::kRunning ||
         std::ranges::any_of(task_groups, [&](const TaskGroupSpec& each) {
           const ClassCount have = placeholders_of(group, each);
           return std::ranges::count(each.members, cls) > 0 && have.held + have.pending > 0;
         });
}

bool has_lost_placeholders(const Group& group, const Catalog& catalog) {
  return group.phase == GroupPhase::kInqueue &&
         std::ranges::any_of(application_of(catalog[group.spec]).task_groups,
                             [&](const TaskGroupSpec& each) {
                               const ClassCount have = placeholders_of(group, each);
                               return have.held + have.pending < each.count;
                             });
}

void Placeholders::advance(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  const ApplicationSpec& application = application_of(cluster_->spec_of(id));
  unplaceable_.erase(id);
  for (const TaskGroupSpec& task_group : application.task_groups) {
    if (group.phase == GroupPhase::kRunning && group.pending > 0) replace(id, task_group, cycle);
  }
  // The timer runs only while a placeholder has a node.
  const bool holds_any = holds_placeholders(group, cluster_->catalog());
  set_timeout(id, holds_any ? (*applications_)[id].times_out_at : kNever);
  if (!has_lost_placeholders(group, cluster_->catalog())) return;
  cycle.refused.push_back({group.job, {Reason::kTooFewPods}});
  // Under the Soft style the timeout is only a delay, which a dry run treats as over.
  if (cycle.is_dry_run && holds_any && !application.policy.fails_on_timeout) time_out(id, cycle);
}

void Placeholders::note_allocation(GroupId id, Millis now) {
  const Group& group = (*cluster_)[id];
  const ApplicationSpec& application = application_of(cluster_->spec_of(id));
  if (!holds_placeholders(group, cluster_->catalog())) return;
  // The core takes off the timeout the step for which the application waited to be submitted.
  const Millis step = config_in(cluster_->catalog().settings()).step;
  if ((*applications_)[id].times_out_at == kNever)
    set_timeout(id, now + std::max<Millis>(1, application.policy.placeholder_timeout - step));
  const auto holds_all = [&](const TaskGroupSpec& each) {
    return placeholders_of(group, each).held >= each.count;
  };
  if (group.phase != GroupPhase::kInqueue ||
      !std::ranges::all_of(application.task_groups, holds_all))
    return;
  applications_->edit(id).is_running = true;
  cluster_->set_phase(id, GroupPhase::kRunning);
}

void Placeholders::forget(GroupId group) {
  timers_.set(group, kNever);
  unplaceable_.erase(group);
}

void Placeholders::set_timeout(GroupId group, Millis time) {
  if ((*applications_)[group].times_out_at != time) applications_->edit(group).times_out_at = time;
  timers_.set(group, time);
}

void Placeholders::replace(GroupId id, const TaskGroupSpec& task_group, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  if (placeholders_of(group, task_group).held == 0) return;
  // The oldest placeholder is last.
  std::vector<PodId> places;
  std::vector<PodId> pods;
  for (const PodId each : group.pods) {
    const Pod& pod = (*cluster_)[each];
    if (pod.held() && std::ranges::count(task_group.placeholders, pod.cls) > 0)
      places.push_back(each);
    if (pod.phase == PodPhase::kPending && std::ranges::count(task_group.members, pod.cls) > 0 &&
        is_submitted(pod, (*applications_)[id]))
      pods.push_back(each);
  }
  std::ranges::reverse(places);
  for (const PodId pod : pods) {
    if (places.empty()) return;
    if ((cluster_->class_of(pod).request > cluster_->class_of(places.back()).request).any()) {
      for (const PodId each : places) release(each, cycle);
      return;
    }
    const auto own = std::find_if(places.rbegin(), places.rend(),
                                  [&](PodId each) { return can_take_over(pod, each); });
    const auto node = own != places.rend()
                          ? (*cluster_)[*own].node
                          : chooser_->best_node((*cluster_)[pod].cls, (*cluster_)[pod].pin);
    if (!node) {
      unplaceable_.insert(id);
      cycle.refused.push_back(
          {group.job, chooser_->why_no_node((*cluster_)[pod].cls, (*cluster_)[pod].pin)});
      return;
    }
    const auto place = own != places.rend() ? std::prev(own.base()) : std::prev(places.end());
    bind_in_place_of(*place, pod, *node, cycle);
    places.erase(place);
  }
}

// The first replacement alone does not make the application Running in the core.
void Placeholders::bind_in_place_of(PodId placeholder, PodId pod, NodeId node, Cycle& cycle) {
  release(placeholder, cycle);
  Transaction binding(*cluster_);
  binding.place(pod, node);
  binding.commit(cycle);
  ApplicationState& state = applications_->edit((*cluster_)[pod].group);
  state.is_running |= std::exchange(state.has_replaced_placeholder, true);
  cache_->add(pod, state);
}

bool Placeholders::can_take_over(PodId pod, PodId placeholder) {
  const NodeId node = (*cluster_)[placeholder].node;
  const PodClass& cls = cluster_->class_of(pod);
  if (!chooser_->eligibility(node, cls).allowed() ||
      !cluster_->pins().allows((*cluster_)[pod].pin, node))
    return false;
  const auto inter_pod = chooser_->inter_pod_index((*cluster_)[pod].cls);
  if (!inter_pod) return true;
  inter_pod->count((*cluster_)[placeholder], node, -1);
  return chooser_->check_inter_pod(*inter_pod, node, cls) == Reason::kNone;
}

void Placeholders::release(PodId placeholder, Cycle& cycle) {
  cycle.removed_placeholders.push_back({placeholder, (*cluster_)[placeholder]});
  cluster_->remove_pod(placeholder);
}

void Placeholders::time_out(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  const bool is_running = (*applications_)[id].is_running;
  set_timeout(id, kNever);
  if (!is_running && application_of(cluster_->spec_of(id)).policy.fails_on_timeout) {
    cycle.job_evictions.push_back({.job = group.job, .fate = JobEviction::Fate::kFailAttempt});
    return;
  }
  for (const PodId each : std::vector(group.pods)) {
    const Pod& pod = (*cluster_)[each];
    if (cluster_->class_of(each).is_placeholder &&
        (pod.held() || (pod.phase == PodPhase::kPending && !is_running)))
      release(each, cycle);
  }
  cluster_->set_phase(id, GroupPhase::kRunning);
}

}  // namespace muster::yunikorn
