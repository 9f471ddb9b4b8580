#include "scheduler/yunikorn/allocation/shim.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "scheduler/yunikorn/allocation/placeholders.hpp"

namespace muster::yunikorn {
namespace {

// How long the core keeps an application that has no pod.
constexpr Millis kCompletingTimeout = 30 * kSecond;

Millis timestamp_at(Millis time) { return time - time % kSecond; }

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

void Shim::advance(GroupId id, Millis now, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  const ApplicationState& state = (*applications_)[id];
  // The shim has already taken the steps of an application that is in a dump.
  const bool is_dumped = state.last_seen == 0 && group.age.created <= 0 &&
                         !application_of(cluster_->spec_of(id)).dumped_pods_created.empty();
  const Millis interval = config_in(cluster_->catalog().settings()).step;
  const Millis next_step = now - now % interval + interval;
  note_emptiness(id, now);
  if (state.created == kNever && !group.pods.empty()) {
    ApplicationState& fresh = applications_->edit(id);
    fresh.created = is_dumped ? group.age.created : timestamp_at(now);
    fresh.starts_at = is_dumped ? now : next_step + interval;
  }
  note_new_pods(id, now, is_dumped);
  if (state.starts_at <= now) {
    start(id, cycle);
    note_new_pods(id, now, /*is_dumped=*/false);
  }
  submit_batches(id, now, is_dumped ? now : next_step);
}

// A pod that comes after its application has completed begins a new one.
void Shim::note_emptiness(GroupId id, Millis now) {
  const ApplicationState& state = (*applications_)[id];
  const bool is_empty = (*cluster_)[id].pods.empty();
  if (state.created == kNever || is_empty == (state.empty_since != kNever)) return;
  if (is_empty || now < state.empty_since + kCompletingTimeout) {
    applications_->edit(id).empty_since = is_empty ? now : kNever;
    return;
  }
  applications_->edit(id) = {.last_seen = state.last_seen};
  cluster_->set_phase(id, GroupPhase::kPending);
}

void Shim::note_new_pods(GroupId id, Millis now, bool is_dumped) {
  const std::vector<PodId>& pods = (*cluster_)[id].pods;
  if (pods.empty() || (*cluster_)[pods.back()].sequence <= (*applications_)[id].last_seen) return;
  drop_spent_batches(id);
  ApplicationState& state = applications_->edit(id);
  const std::vector<Millis>& dumped = application_of(cluster_->spec_of(id)).dumped_pods_created;
  const std::size_t earlier = state.batches.size();
  for (const PodId each : pods) {
    const Pod& pod = (*cluster_)[each];
    if (pod.sequence <= state.last_seen) continue;
    state.last_seen = pod.sequence;
    const bool is_placeholder = cluster_->class_of(each).is_placeholder;
    if (state.originator == 0 && !is_placeholder) state.originator = pod.sequence;
    if (pod.phase != PodPhase::kPending) continue;
    const Millis created = is_dumped && pod.owner.ordinal < dumped.size()
                               ? dumped[pod.owner.ordinal]
                               : timestamp_at(now);
    if (state.batches.size() == earlier || state.batches.back().created != created ||
        state.batches.back().is_placeholder != is_placeholder)
      state.batches.push_back({.is_placeholder = is_placeholder, .created = created});
    state.batches.back().last_sequence = pod.sequence;
  }
}

void Shim::drop_spent_batches(GroupId id) {
  ApplicationState& state = applications_->edit(id);
  std::vector<PodBatch> kept;
  for (const PodId each : (*cluster_)[id].pods) {
    const Pod& pod = (*cluster_)[each];
    if (pod.phase != PodPhase::kPending ||
        (!kept.empty() && pod.sequence <= kept.back().last_sequence))
      continue;
    if (const PodBatch* batch = batch_of(pod, state)) kept.push_back(*batch);
  }
  state.batches = std::move(kept);
}

// A dump may show an application that has its placeholders, or is past them.
void Shim::start(GroupId id, Cycle& cycle) {
  const Group& group = (*cluster_)[id];
  const std::vector<TaskGroupSpec>& task_groups = application_of(cluster_->spec_of(id)).task_groups;
  applications_->edit(id).starts_at = kNever;
  if (task_groups.empty() || (*applications_)[id].is_running) {
    cluster_->set_phase(id, GroupPhase::kRunning);
    return;
  }
  cluster_->set_phase(id, GroupPhase::kInqueue);
  std::uint32_t ordinal = 0;
  for (const TaskGroupSpec& task_group : task_groups) {
    const ClassCount have = placeholders_of(group, task_group);
    for (int count = have.held + have.pending; count < task_group.count; ++count) {
      cycle.created.push_back(
          cluster_->create_pod(new_placeholder_class(task_group, group, *cluster_), id,
                               {group.job, task_group.role, ordinal++}));
    }
  }
}

void Shim::submit_batches(GroupId id, Millis now, Millis step) {
  const GroupPhase phase = (*cluster_)[id].phase;
  const ApplicationState& state = (*applications_)[id];
  Millis next = state.starts_at;
  for (std::size_t index = 0; index < state.batches.size(); ++index) {
    const PodBatch& batch = state.batches[index];
    const bool is_let_through =
        phase == GroupPhase::kRunning || (phase == GroupPhase::kInqueue && batch.is_placeholder);
    if (batch.is_submitted || !is_let_through) continue;
    if (batch.submit_at == kNever) applications_->edit(id).batches[index].submit_at = step;
    if (batch.submit_at <= now) {
      applications_->edit(id).batches[index].is_submitted = true;
    } else {
      next = std::min(next, batch.submit_at);
    }
  }
  timers_.set(id, next);
}

}  // namespace muster::yunikorn
