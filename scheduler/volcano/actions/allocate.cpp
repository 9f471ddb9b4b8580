#include "scheduler/volcano/actions/allocate.hpp"

#include <algorithm>
#include "scheduler/volcano/details.hpp"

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
  if (const Refusal why = check_any_pod_fits(group)) {
    session_->refuse(group, why);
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
    session_->refuse(group, why);
    return uniform || statement.size() == 0 ? session_->refused() : JobOutcome::kRefusedForNow;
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
  return {first, tasks_.size()};
}

Refusal Allocate::place_pods(GroupId group, Untried& untried, Statement& statement) {
  const bool needs_all = cluster_->spec_of(group).min_member >= (*cluster_)[group].size();
  const QueueId queue = cluster_->spec_of(group).queue;
  Refusal first;
  // Once a pod has found no node, the other pods of its task are skipped.
  boost::container::small_vector<const PodClass*, 4> failed_classes;
  while (untried.next < untried.end) {
    const PodId pod = tasks_[untried.next++];
    const PodClass& cls = cluster_->class_of(pod);
    const auto alike = [&](const PodClass* other) {
      return other == &cls ||
             (!details_of(cls).task.empty() && details_of(*other).task == details_of(cls).task);
    };
    if (std::ranges::any_of(failed_classes, alike)) continue;
    if (const Refusal why = session_->queues().check_room(queue, cls)) {
      first = first ? first : why;
    } else if (const auto choice = session_->choose_node(pod)) {
      statement.place(pod, *choice);
      if (session_->rules().is_ready(group)) break;
    } else {
      first = first ? first : session_->chooser().why_no_node((*cluster_)[pod].cls);
      failed_classes.push_back(&cls);
      // A job that is already ready does not stop here, as it would only be queued again for its
      // other pods.
      if (needs_all && !session_->rules().is_ready(group)) break;
    }
  }
  return first;
}

}  // namespace muster::volcano
