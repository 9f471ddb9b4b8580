#include "scheduler/yunikorn/allocation/placeholders.hpp"

#include <algorithm>

#include "scheduler/core/state/transaction.hpp"

namespace muster::yunikorn {
namespace {

// Counts the group's placeholders of these classes: those that have a node, and those that are
// pending.
ClassCount placeholders_of(const Group& group, std::span<const ClassId> classes) {
  ClassCount sum;
  for (const ClassCount& class_count : group.class_counts) {
    if (std::ranges::count(classes, class_count.cls) == 0) continue;
    sum.held += class_count.held;
    sum.pending += class_count.pending;
  }
  return sum;
}

// A placeholder goes where the admitter has sent the pods that will replace it.
ClassId new_placeholder_class(const TaskGroupSpec& task_group, const Group& group,
                              const Cluster& cluster) {
  if (task_group.placeholder_by_choice.empty()) return task_group.placeholders.front();
  const Admission::Choices& choices = cluster[group.admitted_by].admission.choices;
  return task_group.member_role < choices.size()
             ? task_group.placeholder_by_choice[choices[task_group.member_role]]
             : task_group.placeholders.front();
}

}  // namespace

bool is_asked_for(const Group& group, ClassId cls, const Catalog& catalog) {
  const GroupSpec& spec = catalog[group.spec];
  if (spec.inadmissible) return false;
  if (application_of(spec).task_groups.empty() || catalog[cls].is_placeholder) return true;
  return group.phase == GroupPhase::kRunning &&
         std::ranges::none_of(application_of(spec).task_groups, [&](const TaskGroupSpec& each) {
           return std::ranges::count(each.members, cls) > 0 &&
                  placeholders_of(group, each.placeholders).held > 0;
         });
}

bool has_lost_placeholders(const Group& group, const Catalog& catalog) {
  return group.phase == GroupPhase::kInqueue &&
         std::ranges::any_of(application_of(catalog[group.spec]).task_groups,
                             [&](const TaskGroupSpec& each) {
                               const ClassCount have = placeholders_of(group, each.placeholders);
                               return have.held + have.pending < each.count;
                             });
}

void Placeholders::advance(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  const GroupSpec& spec = cluster_->spec_of(id);
  unplaceable_.erase(id);
  if (group.phase == GroupPhase::kPending && group.pending + group.held > 0) create(id, cycle);
  if (group.held > 0 && first_allocation_of(group) == kNever) cluster_->set_details(id, cycle.now);

  if (has_lost_placeholders(group, cluster_->catalog())) {
    cycle.refused.push_back({group.job, {Reason::kTooFewPods}});
    // Under the Soft style the timeout is only a delay, which a dry run treats as over.
    if (cycle.is_dry_run && !application_of(spec).policy.fails_on_timeout) time_out(id, cycle);
  }
  const auto holds_all = [&](const TaskGroupSpec& each) {
    return placeholders_of(group, each.placeholders).held >= each.count;
  };
  if (group.phase == GroupPhase::kInqueue &&
      std::ranges::all_of(application_of(spec).task_groups, holds_all))
    cluster_->set_phase(id, GroupPhase::kRunning);
  bool holds_any = false;
  for (const TaskGroupSpec& task_group : application_of(spec).task_groups) {
    if (group.phase == GroupPhase::kRunning && group.pending > 0) replace(id, task_group, cycle);
    holds_any |= placeholders_of(group, task_group.placeholders).held > 0;
  }
  const bool is_timed =
      first_allocation_of(group) != kNever && (holds_any || group.phase == GroupPhase::kInqueue);
  timers_.set(id, is_timed
                      ? first_allocation_of(group) + application_of(spec).policy.placeholder_timeout
                      : kNever);
}

void Placeholders::forget(GroupId group) {
  timers_.set(group, kNever);
  unplaceable_.erase(group);
}

// A dump may show an application that has its placeholders, or is past them.
void Placeholders::create(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  const GroupSpec& spec = cluster_->spec_of(id);
  const bool runs = std::ranges::any_of(group.class_counts, [&](const ClassCount& class_count) {
    return class_count.held > 0 && !cluster_->catalog()[class_count.cls].is_placeholder;
  });
  cluster_->set_phase(id, runs || application_of(spec).task_groups.empty() ? GroupPhase::kRunning
                                                                           : GroupPhase::kInqueue);
  if (runs) return;
  std::uint32_t ordinal = 0;
  for (const TaskGroupSpec& task_group : application_of(spec).task_groups) {
    const ClassCount have = placeholders_of(group, task_group.placeholders);
    for (int count = have.held + have.pending; count < task_group.count; ++count) {
      cycle.created.push_back(
          cluster_->create_pod(new_placeholder_class(task_group, group, *cluster_), id,
                               {group.job, task_group.role, ordinal++}));
    }
  }
}

void Placeholders::replace(GroupId id, const TaskGroupSpec& task_group, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  if (placeholders_of(group, task_group.placeholders).held == 0) return;
  // The oldest placeholder is last.
  std::vector<PodId> places;
  std::vector<PodId> pods;
  for (const PodId each : group.pods) {
    const Pod& pod = (*cluster_)[each];
    if (pod.held() && std::ranges::count(task_group.placeholders, pod.cls) > 0)
      places.push_back(each);
    if (pod.phase == PodPhase::kPending && std::ranges::count(task_group.members, pod.cls) > 0)
      pods.push_back(each);
  }
  std::ranges::reverse(places);
  for (const PodId pod : pods) {
    if (places.empty()) return;
    if ((cluster_->class_of(pod).request > cluster_->class_of(places.back()).request).any()) {
      for (const PodId each : places) release(each, cycle);
      freed_room_ = true;
      return;
    }
    const auto own = std::find_if(places.rbegin(), places.rend(),
                                  [&](PodId each) { return can_take_over(pod, each); });
    const auto node =
        own != places.rend() ? (*cluster_)[*own].node : chooser_->best_node((*cluster_)[pod].cls);
    if (!node) {
      unplaceable_.insert(id);
      cycle.refused.push_back({group.job, chooser_->why_no_node((*cluster_)[pod].cls)});
      return;
    }
    const auto place = own != places.rend() ? std::prev(own.base()) : std::prev(places.end());
    const PodClass& cls = cluster_->class_of(pod);
    freed_room_ |= *node != (*cluster_)[*place].node || cls.gpu_share > 0 ||
                   (cls.request != cluster_->class_of(*place).request).any();
    release(*place, cycle);
    places.erase(place);
    Transaction binding(*cluster_);
    binding.place(pod, *node);
    binding.commit(cycle);
  }
}

bool Placeholders::can_take_over(PodId pod, PodId placeholder) {
  const NodeId node = (*cluster_)[placeholder].node;
  const PodClass& cls = cluster_->class_of(pod);
  if (!chooser_->eligibility(node, cls).allowed()) return false;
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
  forget(id);
  if (group.phase == GroupPhase::kInqueue &&
      application_of(cluster_->spec_of(id)).policy.fails_on_timeout) {
    cycle.job_evictions.push_back({.job = group.job, .fate = JobEviction::Fate::kFailAttempt});
    return;
  }
  for (const PodId pod : std::vector(group.pods)) {
    if (cluster_->class_of(pod).is_placeholder && (*cluster_)[pod].phase != PodPhase::kTerminating)
      release(pod, cycle);
  }
  freed_room_ = true;
  cluster_->set_phase(id, GroupPhase::kRunning);
}

}  // namespace muster::yunikorn
