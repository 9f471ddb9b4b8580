#include "analysis/explain/endings.hpp"

#include <algorithm>

#include "analysis/explain/causes/empty_nodes.hpp"

namespace muster {
namespace {

// Each round visits every pod. Past this limit, every job that some node could hold counts as able
// to end.
constexpr int kMostRoundsOfEndings = 200;
// Each dry run copies the cluster. Past this limit, the set of jobs is still enough but may not be
// minimal.
constexpr int kMostDryRuns = 120;

// A DaemonSet never ends, and a job whose pods linger counts as not ended. Services come last,
// because they end only if someone scales them down.
std::vector<JobId> jobs_with_room(const RunState& world) {
  std::vector<JobId> jobs;
  for (const JobId id : world.jobs.ids()) {
    const Job& job = world.jobs[id];
    const bool is_there = job.live() || (job.state() == JobState::kEnded && !job.leftovers.empty());
    if (is_there && !job.is_daemon()) jobs.push_back(id);
  }
  std::ranges::sort(jobs, {}, [&](JobId id) {
    const Job& job = world.jobs[id];
    const auto& existing = job.plan->workload->existing;
    return std::tuple(existing && existing->is_service, job.steady_work.finish_time(), job.arrival);
  });
  return jobs;
}

bool has_time_limit(const Job& job) {
  const JobTemplate& job_template = *job.plan->job_template;
  return job.timeout_at != kNever || job_template.start_timeouts.any() ||
         job_template.retry.attempt_timeout != kNever;
}

class EndingPlayer {
 public:
  EndingPlayer(const ExplainedCluster& explained, const Subjects& subjects, JobsDryRun& run)
      : explained_(&explained), subjects_(&subjects), run_(&run) {
    for (const ExplainContext& job : explained.waiting()) waiting_[job.job_id()] = &job;
  }

  Endings play() {
    const std::vector<JobId> all = jobs_with_room(explained_->world());
    std::vector<JobId> left = all;
    std::set<JobId> ended;
    int rounds = 0;
    for (; rounds < kMostRoundsOfEndings && !run_->has_placed_all(); ++rounds) {
      const std::set<JobId> next = next_to_end(left);
      if (next.empty()) break;
      run_->end_jobs(next);
      ended.insert(next.begin(), next.end());
      std::erase_if(left, [&](JobId job) { return next.contains(job); });
      run_->play();
    }
    Endings endings;
    for (const ExplainContext* subject : *subjects_) {
      if (run_->placement_of(*subject) != nullptr) endings.placed.insert(subject);
    }
    for (const JobId job : all) {
      const bool can_end =
          ended.contains(job) || (rounds == kMostRoundsOfEndings && could_start(job));
      if (can_end) endings.can_end.push_back(job);
      if (!can_end) (holds_anything(job) ? endings.stuck : endings.held).push_back(job);
    }
    return endings;
  }

 private:
  [[nodiscard]] bool has_hold(JobId job) const {
    const DumpedJob* dumped = explained_->dumped_job_of(explained_->world().jobs[job]);
    return dumped != nullptr && dumped->hold;
  }

  [[nodiscard]] bool holds_anything(JobId job) const {
    return explained_->world().jobs[job].state() != JobState::kHeld || run_->is_released(job);
  }

  [[nodiscard]] bool could_start(JobId job) const {
    const auto own = waiting_.find(job);
    return !has_hold(job) &&
           (own == waiting_.end() || !explained_->empty_nodes().misfit_of(*own->second));
  }

  // A subject that runs below its full size ends last, as other endings may give it the rest.
  [[nodiscard]] std::set<JobId> next_to_end(const std::vector<JobId>& left) const {
    std::set<JobId> open;
    for (const ExplainContext* subject : *subjects_) {
      if (run_->placement_of(*subject) == nullptr) open.insert(subject->job_id());
    }
    std::set<JobId> next;
    std::set<JobId> last;
    for (const JobId job : left) {
      if (has_hold(job)) continue;
      const auto own = waiting_.find(job);
      const bool ends = own == waiting_.end() || run_->has_all_pods(*own->second) ||
                        run_->has_minimum(*own->second) ||
                        (has_time_limit(own->second->job()) && holds_anything(job));
      if (ends) (open.contains(job) ? last : next).insert(job);
    }
    return next.empty() && subjects_->size() > 1 ? last : next;
  }

  const ExplainedCluster* explained_;
  const Subjects* subjects_;
  JobsDryRun* run_;
  std::map<JobId, const ExplainContext*> waiting_;
};

}  // namespace

Endings play_endings(const ExplainedCluster& explained, const Subjects& subjects, JobsDryRun& run) {
  return EndingPlayer(explained, subjects, run).play();
}

// Drops ever smaller ranges of jobs, from the back, as long as ending the rest still places the
// subject.
std::vector<JobId> fewest_that_must_end(std::vector<JobId> jobs, const ExplainContext& subject,
                                        JobsDryRun& start) {
  int dry_runs = 0;
  for (std::size_t size = (jobs.size() + 1) / 2; size > 0; size = size == 1 ? 0 : (size + 1) / 2) {
    for (std::size_t end = jobs.size(); end > 0 && ++dry_runs <= kMostDryRuns;
         end -= std::min(size, end)) {
      std::vector<JobId> fewer = jobs;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(end - std::min(size, end)),
                  fewer.begin() + static_cast<std::ptrdiff_t>(end));
      if (fewer.empty()) continue;
      JobsDryRun run(start, {&subject});
      run.end_jobs({fewer.begin(), fewer.end()});
      run.play();
      if (run.has_placed_all()) jobs = std::move(fewer);
    }
  }
  return jobs;
}

}  // namespace muster
