#include "analysis/explain/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/explain/causes/empty_nodes.hpp"
#include "analysis/explain/causes/root_cause.hpp"
#include "analysis/explain/endings.hpp"
#include "analysis/explain/gates.hpp"
#include "analysis/explain/scheduler_explainer.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

using DryRunNodes = JobsDryRun::Nodes;

std::optional<Verdict> verdict_if_placed(const ExplainContext& subject) {
  const RunState& world = subject.world();
  const std::optional<PodId> own = subject.pod();
  if (own ? !world.cluster[*own].held() : subject.shortfall() > 0) return std::nullopt;
  std::set<std::string> nodes;
  for (const PodId pod : own ? std::vector{*own} : subject.job().attempt.pods)
    nodes.insert(world.machines[world.cluster[pod].node].name());
  return Verdict{.kind = Verdict::Kind::kPlaced, .nodes = {nodes.begin(), nodes.end()}};
}

RootCause cause_of_new_nodes(const std::map<std::string, int>& launches) {
  if (launches.empty()) return {Cause::kNodesComing, "its nodes are on their way"};
  std::vector<std::string> parts;
  parts.reserve(launches.size());
  for (const auto& [pool, nodes] : launches)
    parts.push_back(fmt::format("{} of {}", counted(nodes, "new node"), pool));
  return {Cause::kNodesComing, "the autoscaler would put it on " + joined(parts, " and ")};
}

// Subjects that hold no pod and agree in all this get the same answer from every dry run that ends
// all other jobs.
std::string likeness_of(const ExplainContext& subject) {
  const Job& job = subject.job();
  std::string text = fmt::format("{} {} {} {} {}", job.plan->workload->name_space,
                                 index_of(job.plan->group), index_of(job.plan->gang),
                                 static_cast<int>(job.state()), subject.uncreated().size());
  if (job.attempt.held.all() > 0) text += fmt::format(" job {}", index_of(job.id));
  for (const auto& [role, pods] : subject.unplaced_pods())
    text += fmt::format(" {}:{}x{}", role->name, index_of(role->cls), pods);
  return text;
}

// Whether its waiting pods get the room of those that finish, so that they need not fit together.
bool makes_way_for_itself(const ExplainContext& subject) {
  return subject.job().plan->work == WorkModelKind::kCompletions ||
         (subject.dumped() != nullptr && subject.dumped()->has_independent_pods);
}

class Judge {
 public:
  Judge(const ExplainedCluster& explained, const Subjects& subjects)
      : explained_(&explained), is_alone_(subjects.size() == 1) {
    for (const ExplainContext* subject : subjects) {
      if (auto placed = verdict_if_placed(*subject)) {
        verdicts_[subject] = std::move(*placed);
      } else {
        open_.push_back(subject);
      }
    }
  }

  std::map<const ExplainContext*, Verdict> judge() {
    if (!open_.empty()) try_present_nodes();
    if (!open_.empty()) try_new_nodes_and_endings();
    return std::move(verdicts_);
  }

 private:
  void close(const std::function<std::optional<Verdict>(const ExplainContext&)>& verdict_of) {
    std::erase_if(open_, [&](const ExplainContext* subject) {
      std::optional<Verdict> verdict = verdict_of(*subject);
      if (verdict) verdicts_[subject] = std::move(*verdict);
      return verdict.has_value();
    });
  }

  void try_present_nodes() {
    JobsDryRun run(*explained_, open_, DryRunNodes::kPresent);
    run.play();
    const bool has_leavers =
        std::ranges::any_of(explained_->world().cluster.pods(),
                            [](const Pod& pod) { return pod.phase == PodPhase::kTerminating; });
    close([&](const ExplainContext& subject) -> std::optional<Verdict> {
      const Verdict* placement = run.placement_of(subject);
      if (placement == nullptr) return std::nullopt;
      Verdict verdict = *placement;
      if (verdict.kind == Verdict::Kind::kByPreempting) {
        verdict.cause = {Cause::kInsufficient, "it has room only once other pods are evicted"};
      } else if (has_leavers) {
        verdict.after_departures = needs_room_of_leavers(subject, verdict.nodes);
      }
      return verdict;
    });
  }

  [[nodiscard]] static bool needs_room_of_leavers(const ExplainContext& subject,
                                                  const std::vector<std::string>& nodes) {
    const RunState& world = subject.world();
    return std::ranges::any_of(world.cluster.pods(), [&](const Pod& pod) {
      return pod.phase == PodPhase::kTerminating &&
             std::ranges::binary_search(nodes, world.machines[pod.node].name());
    });
  }

  void try_new_nodes_and_endings() {
    const Subjects played = open_;
    JobsDryRun run(*explained_, played, DryRunNodes::kAll);
    run.play();
    close([&](const ExplainContext& subject) -> std::optional<Verdict> {
      if (const Verdict* placement = run.placement_of(subject)) {
        return Verdict{.kind = Verdict::Kind::kWhenNodesCome,
                       .nodes = placement->nodes,
                       .launches = placement->launches,
                       .cause = cause_of_new_nodes(run.launches_for(subject))};
      }
      const std::optional<RootCause> misfit = explained_->empty_nodes().misfit_of(subject);
      return misfit ? std::optional(Verdict{.cause = *misfit}) : std::nullopt;
    });
    if (open_.empty()) return;
    CauseFinder finder(run);
    for (const ExplainContext* subject : open_)
      present_causes_[subject] = finder.cause_of(*subject);
    endings_ = play_endings(*explained_, played, run);
    close([&](const ExplainContext& subject) -> std::optional<Verdict> {
      if (endings_.placed.contains(&subject)) return when_jobs_end(subject);
      const auto [alike, is_new] = by_likeness_.try_emplace(likeness_of(subject));
      if (is_new) alike->second = verdict_with_others_gone(subject);
      return alike->second.kind == Verdict::Kind::kWhenJobsEnd ? when_jobs_end(subject)
                                                               : alike->second;
    });
  }

  [[nodiscard]] static std::vector<JobId> without(std::vector<JobId> jobs,
                                                  const ExplainContext& subject) {
    std::erase(jobs, subject.job_id());
    return jobs;
  }

  [[nodiscard]] std::vector<std::string> names_of(const std::vector<JobId>& jobs) const {
    std::vector<std::string> names;
    names.reserve(jobs.size());
    for (const JobId id : jobs) {
      std::string name = explained_->name_of(explained_->world().jobs[id]);
      if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
    }
    return names;
  }

  Verdict when_jobs_end(const ExplainContext& subject) {
    Verdict verdict{.kind = Verdict::Kind::kWhenJobsEnd, .cause = present_causes_.at(&subject)};
    if (!is_alone_) return verdict;
    JobsDryRun start(*explained_, {}, DryRunNodes::kAll);
    const std::vector<JobId> enough =
        fewest_that_must_end(without(endings_.can_end, subject), subject, start);
    JobsDryRun run(start, {&subject});
    run.end_jobs({enough.begin(), enough.end()});
    run.play();
    if (const Verdict* placement = run.placement_of(subject)) verdict.nodes = placement->nodes;
    verdict.others = names_of(enough);
    if (!run.has_placed_all() && makes_way_for_itself(subject))
      verdict.others = {"its own earlier pods"};
    return verdict;
  }

  // All subjects share the cluster without the jobs that can end and are not among them.
  JobsDryRun& emptied() {
    if (emptied_) return *emptied_;
    std::set<JobId> gone(endings_.can_end.begin(), endings_.can_end.end());
    gone.insert(endings_.held.begin(), endings_.held.end());
    for (const auto& [subject, cause] : present_causes_) {
      if (!endings_.placed.contains(subject) && gone.erase(subject->job_id()) > 0)
        kept_.push_back(subject->job_id());
    }
    JobsDryRun& run = emptied_.emplace(*explained_, Subjects(), DryRunNodes::kAll);
    run.end_jobs(gone);
    return run;
  }

  Verdict verdict_with_others_gone(const ExplainContext& subject) {
    JobsDryRun start(emptied(), {});
    const std::vector<JobId> kept = without(kept_, subject);
    start.end_jobs({kept.begin(), kept.end()});
    const std::vector<JobId> stuck = without(endings_.stuck, subject);
    JobsDryRun alone(start, {&subject});
    alone.end_jobs({stuck.begin(), stuck.end()});
    alone.release(subject.job_id());
    alone.play();
    if (!alone.has_placed_all() && makes_way_for_itself(subject) && alone.has_minimum(subject))
      return {.kind = Verdict::Kind::kWhenJobsEnd};
    if (!alone.has_placed_all()) {
      // The present sums are those that users can check against their cluster.
      const RootCause lasting = CauseFinder(alone).cause_of(subject);
      const RootCause& present = present_causes_.at(&subject);
      return {.cause = present.kind == lasting.kind ? present : lasting};
    }

    JobsDryRun beside_stuck(start, {&subject});
    beside_stuck.release(subject.job_id());
    beside_stuck.play();
    if (!beside_stuck.has_placed_all()) {
      start.release(subject.job_id());
      return verdict_behind(fewest_that_must_end(stuck, subject, start), subject, beside_stuck);
    }
    const std::vector<JobId> holders = holders_of_permits(stuck, subject.job());
    return holders.empty() ? Verdict{.kind = Verdict::Kind::kWhenJobsEnd}
                           : verdict_behind(holders, subject, beside_stuck);
  }

  // Those of `stuck` that keep the job at its maxConcurrent for good.
  [[nodiscard]] std::vector<JobId> holders_of_permits(std::vector<JobId> stuck,
                                                      const Job& job) const {
    std::erase_if(stuck, [&](JobId other) {
      return concurrency_group_of(explained_->world().jobs[other]) != concurrency_group_of(job);
    });
    const bool is_full =
        job.state() == JobState::kHeld && std::ssize(stuck) >= max_concurrent_of(job);
    return is_full ? stuck : std::vector<JobId>();
  }

  // Whether the job would be stuck in whatever order the others ended.
  [[nodiscard]] bool is_hopeless(JobId id) const {
    const DumpedJob* dumped = explained_->dumped_job_of(explained_->world().jobs[id]);
    const auto own = std::ranges::find(explained_->waiting(), id, &ExplainContext::job_id);
    return (dumped != nullptr && dumped->hold) ||
           (own != explained_->waiting().end() && explained_->empty_nodes().misfit_of(*own));
  }

  // It is sure only if the jobs are in the way already, and not just once they win room that others
  // leave. `run` has ended all jobs that can end.
  Verdict verdict_behind(const std::vector<JobId>& stuck, const ExplainContext& subject,
                         JobsDryRun& run) {
    Verdict verdict{.others = names_of(stuck), .cause = present_causes_.at(&subject)};
    const auto has_moved = [&](JobId job) { return run.has_moved(job); };
    const auto may_go = [&](JobId job) {
      return can_be_timed_out(*explained_->world().jobs[job].plan,
                              explained_->compiled().catalog());
    };
    const bool is_sure = std::ranges::all_of(stuck, [&](JobId job) { return is_hopeless(job); })
                             ? std::ranges::none_of(stuck, has_moved)
                             : std::ranges::none_of(endings_.stuck, has_moved);
    if (is_sure && std::ranges::none_of(stuck, may_go)) return verdict;
    verdict.kind = Verdict::Kind::kUnknown;
    verdict.doubt = fmt::format(
        is_sure ? fmt::runtime("it is behind {}, which cannot start, unless a scheduler's timeout "
                               "frees that room; muster run plays such timeouts")
                : fmt::runtime("{} may take the room that other jobs leave and still not start, "
                               "which depends on the order in which they end"),
        joined(verdict.others, ", "));
    return verdict;
  }

  const ExplainedCluster* explained_;
  bool is_alone_;
  Subjects open_;
  std::map<const ExplainContext*, Verdict> verdicts_;
  // What each subject waits for while no job has ended.
  std::map<const ExplainContext*, RootCause> present_causes_;
  Endings endings_;
  std::optional<JobsDryRun> emptied_;
  // The subjects that can end, and that `emptied_` still has.
  std::vector<JobId> kept_;
  std::map<std::string, Verdict> by_likeness_;
};

}  // namespace

Verdict present_verdict(const ExplainContext& context) {
  if (auto placed = verdict_if_placed(context)) return *placed;
  JobsDryRun run(context.explained(), {&context}, DryRunNodes::kPresent);
  run.play();
  const Verdict* placement = run.placement_of(context);
  return placement != nullptr ? *placement : Verdict();
}

Refusal present_refusal(const ExplainContext& context) {
  JobsDryRun run(context.explained(), {&context}, DryRunNodes::kPresent);
  run.play();
  return run.refusal_of(context.job_id());
}

std::vector<Verdict> verdicts_of(const ExplainedCluster& explained, const Subjects& subjects) {
  std::map<const ExplainContext*, Verdict> found = Judge(explained, subjects).judge();
  std::vector<Verdict> verdicts;
  verdicts.reserve(subjects.size());
  for (const ExplainContext* subject : subjects) verdicts.push_back(std::move(found.at(subject)));
  return verdicts;
}

}  // namespace muster
