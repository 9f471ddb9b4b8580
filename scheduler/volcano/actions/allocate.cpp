#include "scheduler/volcano/actions/allocate.hpp"

#include <algorithm>
#include "scheduler/volcano/details.hpp"
#include "scheduler/volcano/session/nominations.hpp"

namespace muster::volcano {
namespace {

// For asking whether a pod fits, where no score matters.
constexpr Session::NodeSearch kAnyNode{.packs = false};

bool awaits_allocate(const ClassCount& class_count, const Catalog& catalog) {
  return class_count.pending > class_count.nominated && !catalog[class_count.cls].best_effort();
}

bool has_one_pending_class(const Group& group, const Catalog& catalog) {
  return std::ranges::count_if(group.class_counts, [&](const ClassCount& class_count) {
           return class_count.pending > 0 && !catalog[class_count.cls].best_effort();
         }) == 1;
}

}  // namespace

Allocate::Allocate(Session& session)
    : session_(&session), cluster_(&session.cluster()), search_(session), allocations_(session) {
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
  returning_sheets_.clear();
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
  if (details_of(cluster_->spec_of(group)).has_layout()) return serve_by_layout(group);
  const Refusal none_fits = check_any_pod_fits(group);
  // Preempt asks which nominated pods were tried, so those are tried even in vain.
  if (none_fits && !has_nominations(*cluster_, group)) {
    session_->refuse(group, none_fits);
    return session_->refused();
  }
  Untried untried = take_untried(group);
  Statement statement(*session_);
  const Refusal why = place_tasks(*session_, {.group = group}, tasks_, untried, statement);
  const bool ready = session_->rules().is_ready(group);
  if (statement.size() == 0 ||
      !(ready || session_->rules().is_pipelined(group, session_->cycle().now))) {
    session_->refuse(group, none_fits ? none_fits : why);
    statement.undo_to(0);
    return outcome_of_refusal(group);
  }
  if (!ready) {
    session_->refuse(group, why ? why : session_->why_pipelined(group));
    statement.hold();
    return JobOutcome::kServed;
  }
  statement.commit();
  if (untried.empty()) return JobOutcome::kServed;
  returning_[group] = untried;
  return JobOutcome::kServedInPart;
}

Refusal Allocate::check_any_pod_fits(GroupId group) {
  Refusal why;
  for (const ClassCount& class_count : (*cluster_)[group].class_counts) {
    if (!awaits_allocate(class_count, cluster_->catalog())) continue;
    why = session_->queues().check_room(cluster_->spec_of(group).queue,
                                        cluster_->catalog()[class_count.cls]);
    if (!why && session_->choose_node(class_count.cls, kNo<PinId>, kAnyNode)) return {};
    if (!why) why = session_->chooser().why_no_node(class_count.cls);
  }
  return why ? why : session_->why_pipelined(group);
}

Untried Allocate::take_untried(GroupId group) {
  if (const auto entry = returning_.extract(group)) return entry.mapped();
  const std::size_t first = tasks_.size();
  session_->rules().list_tasks(group, PluginTiers::Tasks::kSized, tasks_);
  return {.next = first, .end = tasks_.size()};
}

// If pods of one class do not fit now, they will not fit with less room either, unless there are
// inter-pod constraints or subgroups.
JobOutcome Allocate::outcome_of_refusal(GroupId group) const {
  const bool uniform = has_one_pending_class((*cluster_)[group], cluster_->catalog()) &&
                       !cluster_->catalog().has_inter_pod_constraints() &&
                       details_of(cluster_->spec_of(group)).subgroups.empty();
  return uniform ? session_->refused() : JobOutcome::kRefusedForNow;
}

JobOutcome Allocate::serve_by_layout(GroupId group) {
  auto entry = returning_sheets_.extract(group);
  Worksheet sheet = entry ? std::move(entry.mapped()) : allocations_.open_worksheet(group);
  Statement statement(*session_);
  search_.place(sheet, statement);
  if (statement.size() == 0) {
    session_->refuse(group, why_no_hypernode(sheet));
    return outcome_of_refusal(group);
  }
  if (!session_->rules().is_ready(group)) {
    session_->refuse(group, session_->why_pipelined(group));
    statement.hold();
    return JobOutcome::kServed;
  }
  statement.commit();
  allocations_.remember(sheet);
  if (sheet.is_done()) return JobOutcome::kServed;
  returning_sheets_.emplace(group, std::move(sheet));
  return JobOutcome::kServedInPart;
}

// The topology is the reason only if the pods could be placed without it.
Refusal Allocate::why_no_hypernode(const Worksheet& sheet) {
  const GroupId group = sheet.group;
  if (search_.surely_fits_anywhere(sheet)) return {Reason::kTopology};
  if (const Refusal none_fits = check_any_pod_fits(group)) return none_fits;
  Untried untried = take_untried(group);
  Statement trial(*session_);
  const Refusal why =
      place_tasks(*session_, {.group = group, .search = kAnyNode}, tasks_, untried, trial);
  const bool fits = trial.size() > 0 && session_->may_keep(group);
  return why && !fits ? why : Refusal{Reason::kTopology};
}

}  // namespace muster::volcano
