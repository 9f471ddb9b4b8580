#include "scheduler/volcano/allocate.hpp"

#include <algorithm>

#include "scheduler/volcano/gang.hpp"

namespace muster::volcano {
namespace {

bool awaits_allocate(const Tally& tally, const Catalog& catalog) {
  return tally.pending > tally.promised && !catalog[tally.cls].best_effort();
}

bool has_one_pending_class(const Group& group, const Catalog& catalog) {
  return std::ranges::count_if(group.tallies, [&](const Tally& tally) {
           return tally.pending > 0 && !catalog[tally.cls].best_effort();
         }) == 1;
}

}  // namespace

Allocate::Allocate(Session& session) : session_(&session), cluster_(&session.cluster()) {
  for (std::size_t i = 0; i < cluster_->catalog().settings().queues.size(); ++i) {
    walks_.add(JobWalk(*cluster_));
  }
}

void Allocate::run(const Backlog& waiting) {
  if (waiting.empty()) return;
  const Queues& queues = session_->queues();
  tasks_.clear();
  returning_.clear();
  contenders_.assign(queues.active().begin(), queues.active().end());
  for (const QueueId queue : contenders_) walks_[queue].start(waiting.lines(queue));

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

Verdict Allocate::serve(GroupId group) {
  if (const Refusal why = check_any_pod_fits(group)) {
    session_->refuse(group, why);
    return Verdict::kRefused;
  }
  const bool uniform = has_one_pending_class((*cluster_)[group], cluster_->catalog());
  Untried untried = take_untried(group);
  Transaction trial(*cluster_);
  charged_.clear();
  const Refusal why = place_pods(group, untried, trial);

  if (trial.empty() || !is_pipelined(*cluster_, group)) {
    for (const PodId pod : charged_) {
      session_->queues().charge(cluster_->spec_of(group).queue, cluster_->class_of(pod), -1);
    }
    session_->refuse(group, why);
    return uniform || trial.empty() ? Verdict::kRefused : Verdict::kRefusedForNow;
  }
  const bool ready = is_ready(*cluster_, group);
  if (ready) {
    trial.commit(session_->turn());
  } else {
    session_->refuse(group, {Reason::kVacating});
  }
  session_->hold(std::move(trial));
  if (!ready || untried.next == untried.end) return Verdict::kServed;
  returning_[group] = untried;
  return Verdict::kServedInPart;
}

Refusal Allocate::check_any_pod_fits(GroupId group) {
  Refusal why{Reason::kVacating};
  for (const Tally& tally : (*cluster_)[group].tallies) {
    if (!awaits_allocate(tally, cluster_->catalog())) continue;
    why = session_->queues().check_room(cluster_->spec_of(group).queue,
                                        cluster_->catalog()[tally.cls]);
    if (!why && session_->find_spot(tally.cls)) return {};
    if (!why) why = session_->why_no_node(tally.cls);
  }
  return why;
}

Allocate::Untried Allocate::take_untried(GroupId group) {
  if (const auto entry = returning_.extract(group)) return entry.mapped();
  const std::size_t first = tasks_.size();
  list_tasks(*cluster_, group, false, tasks_);
  return {first, tasks_.size()};
}

Refusal Allocate::place_pods(GroupId group, Untried& untried, Transaction& trial) {
  const bool needs_all = cluster_->spec_of(group).min_member >= std::ssize((*cluster_)[group].pods);
  Refusal first;
  ClassId refused = kNo<ClassId>;
  while (untried.next < untried.end) {
    const PodId pod = tasks_[untried.next++];
    if ((*cluster_)[pod].cls == refused) continue;
    if (const Refusal why = place(pod, trial)) {
      first = first ? first : why;
      refused = (*cluster_)[pod].cls;
      if (needs_all) break;
    } else if (is_ready(*cluster_, group)) {
      break;
    }
  }
  return first;
}

Refusal Allocate::place(PodId pod, Transaction& trial) {
  const Pod& state = (*cluster_)[pod];
  const PodClass& cls = cluster_->class_of(pod);
  const QueueId queue = cluster_->spec_of(state.group).queue;
  if (const Refusal why = session_->queues().check_room(queue, cls)) return why;
  const auto spot = session_->find_spot(state.cls);
  if (!spot) return session_->why_no_node(state.cls);
  if (spot->now) {
    trial.place(pod, spot->node);
  } else {
    trial.promise(pod, spot->node);
  }
  session_->queues().charge(queue, cls, 1);
  charged_.push_back(pod);
  return {};
}

}  // namespace muster::volcano
