#include "analysis/explain/fixes/rerun.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/explain/causes/empty_nodes.hpp"
#include "analysis/explain/endings.hpp"

namespace muster {
namespace {

using FixGoal = ProposedFix::Goal;
using FixResult = FixAttempt::Result;
using AttemptsByJob = std::map<std::pair<std::string, std::int64_t>, FixAttempt*>;

FixAttempt* attempt_for(const Job& job, const AttemptsByJob& attempts) {
  const auto found = attempts.find({job.plan->workload->name, job.number});
  return found == attempts.end() ? nullptr : found->second;
}

// A change can let a subject run, and even finish, before the time in question.
class PlacementWatcher final : public Observer {
 public:
  explicit PlacementWatcher(const AttemptsByJob& attempts) : attempts_(&attempts) {}

  void observe(Millis /*now*/, const Event& event) override {
    if (const auto* start = std::get_if<event::JobStarted>(&event)) {
      FixAttempt* attempt = attempt_for(start->job, *attempts_);
      if (attempt != nullptr && attempt->proposal->goal == FixGoal::kMinimum)
        attempt->result = FixResult::kWorks;
    }
    const auto* bound = std::get_if<event::PodBound>(&event);
    if (bound == nullptr || bound->existing || bound->job.role_of(bound->pod).is_placeholder)
      return;
    FixAttempt* attempt = attempt_for(bound->job, *attempts_);
    if (attempt == nullptr) return;
    const FixRequest& request = *attempt->request;
    // The job counts the pod only after this event.
    if (request.pod.empty() ? bound->job.attempt.held.all() + 1 >= request.pods
                            : bound->job.qualified_name_of(bound->pod) == request.pod)
      attempt->result = FixResult::kWorks;
  }

 private:
  const AttemptsByJob* attempts_;
};

// The subjects of the attempts that are still open, as the changed cluster has them.
class ChangedSubjects {
 public:
  ChangedSubjects(const ExplainedCluster& changed, const AttemptsByJob& attempts) {
    const Cluster& cluster = changed.world().cluster;
    for (const ExplainContext& job : changed.waiting()) {
      FixAttempt* attempt = attempt_for(job.job(), attempts);
      if (attempt == nullptr) continue;
      // A job that had its pods once and lacks them now has not been helped.
      attempt->result = FixResult::kFails;
      const std::string& name = attempt->request->pod;
      const auto is_it = [&](PodId pod) {
        return job.job().qualified_name_of(cluster[pod]) == name;
      };
      const std::vector<PodId>& pods = job.job().attempt.pods;
      const auto pod = name.empty() ? pods.end() : std::ranges::find_if(pods, is_it);
      const bool has_minimum =
          attempt->proposal->goal == FixGoal::kMinimum && job.job().state() == JobState::kRunning;
      if (has_minimum || (pod != pods.end() && cluster[*pod].held())) {
        attempt->result = FixResult::kWorks;
      } else {
        open_.emplace_back(pod == pods.end()
                               ? &job
                               : &pods_.emplace_back(changed, job.job_id(), job.dumped(), *pod),
                           attempt);
      }
    }
  }

  [[nodiscard]] Subjects open() const {
    const auto subjects = open_ | std::views::keys;
    return {subjects.begin(), subjects.end()};
  }

  // Closes the attempts for which `result_of` gives something other than kFails.
  void close(const std::function<FixResult(const ExplainContext&, const FixAttempt&)>& result_of) {
    std::erase_if(open_, [&](const auto& each) {
      each.second->result = result_of(*each.first, *each.second);
      return each.second->result != FixResult::kFails;
    });
  }

  void keep_if(const std::function<bool(const ExplainContext&, const FixAttempt&)>& is_kept) {
    std::erase_if(open_, [&](const auto& each) { return !is_kept(*each.first, *each.second); });
  }

 private:
  std::deque<ExplainContext> pods_;
  std::vector<std::pair<const ExplainContext*, FixAttempt*>> open_;
};

FixResult result_in(const JobsDryRun& run, const ExplainContext& subject, FixGoal goal) {
  const Verdict* placement = run.placement_of(subject);
  const bool works = placement != nullptr
                         ? placement->others.empty() || goal == FixGoal::kAllPodsByPreempting
                         : goal == FixGoal::kMinimum && run.has_minimum(subject);
  return works ? FixResult::kWorks : FixResult::kFails;
}

void judge_changed_cluster(const ExplainedCluster& changed, const AttemptsByJob& attempts) {
  ChangedSubjects subjects(changed, attempts);
  for (const auto nodes : {JobsDryRun::Nodes::kPresent, JobsDryRun::Nodes::kAll}) {
    if (subjects.open().empty()) return;
    const Subjects played = subjects.open();
    JobsDryRun run(changed, played, nodes);
    run.play();
    subjects.close([&](const ExplainContext& subject, const FixAttempt& attempt) {
      return result_in(run, subject, attempt.proposal->goal);
    });
    if (nodes == JobsDryRun::Nodes::kPresent) continue;
    subjects.keep_if([&](const ExplainContext& subject, const FixAttempt& attempt) {
      return attempt.request->is_never && !changed.empty_nodes().misfit_of(subject);
    });
    if (subjects.open().empty()) return;
    const Endings endings = play_endings(changed, played, run);
    subjects.close([&](const ExplainContext& subject, const FixAttempt& /*attempt*/) {
      return endings.placed.contains(&subject) ? FixResult::kWorksWhenJobsEnd : FixResult::kFails;
    });
  }
}

}  // namespace

void rerun(const Scenario& scenario, std::span<const DumpedJob> dumped,
           const ExplainQuestion& question, std::span<FixAttempt> attempts) {
  Scenario changed = scenario;
  AttemptsByJob by_job;
  std::set<std::string> applied;
  std::vector<DumpedJob> released(dumped.begin(), dumped.end());
  for (FixAttempt& attempt : attempts) {
    const ProposedFix& proposal = *attempt.proposal;
    // Several jobs of one workload share its templates.
    const std::string owner = proposal.batch == kJobEdits ? attempt.request->workload : "";
    if (applied.insert(owner + " " + proposal.description).second) proposal.apply(changed);
    by_job[{attempt.request->workload, attempt.request->number}] = &attempt;
  }
  for (DumpedJob& job : released) {
    if (by_job.contains({job.workload, 1})) job.hold.reset();
  }
  PlacementWatcher watcher(by_job);
  try {
    // The subject need not exist any more, so the cluster is asked only about a new job.
    ExplainQuestion again{.at = question.at, .seed = question.seed};
    if (attempts.front().request->number == 0) again.job = question.job;
    judge_changed_cluster(ExplainedCluster(std::move(changed), released, again, {&watcher}),
                          by_job);
  } catch (const InputError&) {
    // The API server would refuse the changed pods, or the run exceeds a limit.
    for (FixAttempt& attempt : attempts) attempt.result = FixResult::kFails;
  }
}

}  // namespace muster
