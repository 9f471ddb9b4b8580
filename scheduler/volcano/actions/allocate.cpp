#include "scheduler/volcano/actions/allocate.hpp"

#include <algorithm>
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/gang.hpp"
#include "scheduler/volcano/session/nominations.hpp"

namespace muster::volcano {
namespace {

bool awaits_allocate(const ClassCount& class_count, const Catalog& catalog) {
  return class_count.pending > class_count.nominated && !catalog[class_count.cls].best_effort();
}

bool has_one_pending_class(const Group& group, const Catalog& catalog) {
  return std::ranges::count_if(group.class_counts, [&](const ClassCount& class_count) {
           return class_count.pending > 0 && !catalog[class_count.cls].best_effort();
         }) == 1;
}

}  // namespace

Allocate::Allocate(Session& session) : session_(&session), cluster_(&session.cluster()) {
  for (std::size_t i = 0; i < queues_in(cluster_->catalog().settings()).size(); ++i) {
    walks_.add(JobWalk(session.rules()));
  }
}

void Allocate::run(const Backlog& waiting) {
  session_->note_allocated();
  if (waiting.empty()) return;
  const Queues& queues = session_->queues();
  tasks_.clear();
  returning_.clear();
  contenders_.assign(queues.active().begin(), queues.active().end());
  for (const QueueId queue : contenders_) walks_[queue].start(waiting.buckets(queue));

  while (!contenders_.empty()) {
    const auto first = std::ranges::min_element(
        contenders_, [&](QueueId a, QueueId b) { return queues.precedes(a, b); });
    JobWalk& walk = walks_[*first];
    if (walk.done() || queues.is_overused(*first)) {
      contenders_.erase(first);
    } else {
      walk.advance(serve(walk.current()));
    }
  }
}

JobOutcome Allocate::serve(GroupId group) {
  const Refusal none_fits = check_any_pod_fits(group);
  // Preempt asks which nominated pods were tried, so those are tried even in vain.
  if (none_fits && !has_nominations(*cluster_, group)) {
    session_->refuse(group, none_fits);
    return session_->refused();
  }
  // If pods of one class do not fit now, they will not fit with less room either, unless there are
  // inter-pod constraints.
  const bool uniform = has_one_pending_class((*cluster_)[group], cluster_->catalog()) &&
                       !cluster_->catalog().has_inter_pod_constraints();
  Untried untried = take_untried(group);
  Statement statement(*session_);
  const Refusal why = place_pods(group, untried, statement);
  const bool ready = session_->rules().is_ready(group);
  if (statement.size() == 0 ||
      !(ready || session_->rules().is_pipelined(group, session_->cycle().now))) {
    session_->refuse(group, none_fits ? none_fits : why);
    return uniform ? session_->refused() : JobOutcome::kRefusedForNow;
  }
  if (!ready) {
    session_->refuse(group, why ? why : session_->why_pipelined(group));
    statement.hold();
    return JobOutcome::kServed;
  }
  statement.commit();
  if (untried.next == untried.end) return JobOutcome::kServed;
  returning_[group] = untried;
  return JobOutcome::kServedInPart;
}

Refusal Allocate::check_any_pod_fits(GroupId group) {
  Refusal why;
  for (const ClassCount& class_count : (*cluster_)[group].class_counts) {
    if (!awaits_allocate(class_count, cluster_->catalog())) continue;
    why = session_->queues().check_room(cluster_->spec_of(group).queue,
                                        cluster_->catalog()[class_count.cls]);
    if (!why && session_->choose_node(class_count.cls)) return {};
    if (!why) why = session_->chooser().why_no_node(class_count.cls);
  }
  return why ? why : session_->why_pipelined(group);
}

Allocate::Untried Allocate::take_untried(GroupId group) {
  if (const auto entry = returning_.extract(group)) return entry.mapped();
  const std::size_t first = tasks_.size();
  session_->rules().list_tasks(group, PluginTiers::Tasks::kSized, tasks_);
  return {.next = first, .end = tasks_.size()};
}

Refusal Allocate::place_pods(GroupId group, Untried& untried, Statement& statement) {
  const QueueId queue = cluster_->spec_of(group).queue;
  auto& failed_tasks = untried.failed_tasks;
  Refusal first;
  const PodClass* failed_class = nullptr;
  while (untried.next < untried.end) {
    const PodId pod = tasks_[untried.next++];
    const PodClass& cls = cluster_->class_of(pod);
    if (const Refusal why = session_->queues().check_room(queue, cls)) {
      first = first ? first : why;
      continue;
    }
    // Once a pod has found no node, the other pods of its task are skipped.
    const bool task_failed =
        !failed_tasks.empty() && std::ranges::count(failed_tasks, details_of(cls).task) > 0;
    if (task_failed && !details_of(cls).task.empty()) continue;
    session_->tasks().note_prefiltered(pod);
    if (&cls == failed_class) continue;
    if (const auto choice = session_->choose_node(pod)) {
      statement.place(pod, *choice);
      failed_class = nullptr;
      if (session_->rules().is_ready(group)) break;
      continue;
    }
    first =
        first ? first : session_->chooser().why_no_node((*cluster_)[pod].cls, (*cluster_)[pod].pin);
    failed_class = (*cluster_)[pod].pin == kNo<PinId> ? &cls : nullptr;
    if (!task_failed) failed_tasks.emplace_back(details_of(cls).task);
    // A job that is already ready does not stop here, as it would only be queued again for its
    // other pods.
    if (!session_->rules().is_ready(group) &&
        !is_worth_continuing(*cluster_, group, {failed_tasks.data(), failed_tasks.size()}))
      break;
  }
  return first;
}

}  // namespace muster::volcano
