#include "analysis/explain/triage.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "analysis/explain/fixes/fix_search.hpp"
#include "analysis/explain/qualification.hpp"
#include "analysis/explain/recorded/holds.hpp"
#include "analysis/explain/verdict.hpp"

namespace muster {
namespace {

auto likeness(const StuckJob& job) {
  using enum Verdict::Kind;
  constexpr auto kByUrgency = std::to_array({kNeverFits, kNotScheduling, kUnknown, kWhenJobsEnd,
                                             kByPreempting, kWhenNodesCome, kFitsNow, kPlaced});
  const Verdict& verdict = job.verdict;
  return std::make_tuple(std::ranges::find(kByUrgency, verdict.kind) - kByUrgency.begin(),
                         verdict.cause.kind, std::cref(verdict.cause.object),
                         std::cref(verdict.doubt), std::cref(job.fix));
}

class TriageBuilder {
 public:
  TriageBuilder(Scenario scenario, const ExplainQuestion& question)
      : scenario_(std::move(scenario)),
        question_(&question),
        dumped_(prepare_dumped_jobs(scenario_, question)),
        explained_(scenario_, dumped_, question) {}

  Triage build() {
    add_waiting_jobs();
    for (const DumpedJob& job : dumped_) add_job_with_nodes_or_hold(job);
    if (question_->at) add_starting_jobs();
    find_fixes(scenario_, dumped_, *question_, requests_);
    for (std::size_t index = 0; index < requests_.size(); ++index) {
      StuckJob& job = answer_.jobs[requesters_[index]];
      job.fix = requests_[index].fix;
      job.has_untried_fixes = requests_[index].is_cut_short;
    }
    std::ranges::sort(answer_.jobs, [](const StuckJob& one, const StuckJob& other) {
      return std::make_tuple(likeness(one), other.waited, std::cref(one.name)) <
             std::make_tuple(likeness(other), one.waited, std::cref(other.name));
    });
    for (const Workload& workload : scenario_.workloads) {
      if (!question_->at && !workload.existing && !listed_workloads_.contains(workload.name))
        answer_.idle_workloads.push_back(workload.name);
    }
    answer_.time = explained_.world().now;
    answer_.notes = explained_.compiled().scenario().notes;
    answer_.notes.keep_subjects([&](const std::string& name) { return subjects_.contains(name); });
    warn_of_later_events(explained_.world(), answer_.notes);
    return std::move(answer_);
  }

 private:
  void add_waiting_jobs() {
    Subjects subjects;
    for (const ExplainContext& job : explained_.waiting()) {
      if (job.dumped() == nullptr || !job.dumped()->hold) subjects.push_back(&job);
    }
    std::vector<Verdict> verdicts = verdicts_of(explained_, subjects);
    for (std::size_t index = 0; index < subjects.size(); ++index) {
      const ExplainContext& subject = *subjects[index];
      listed_workloads_.insert(subject.job().plan->workload->name);
      if (subject.dumped() != nullptr && subject.dumped()->may_be_past &&
          !needs_a_fix(verdicts[index]))
        continue;
      StuckJob job = entry_for(subject.job(), subject.shortfall());
      job.verdict = qualified(std::move(verdicts[index]), subject, *question_);
      if (needs_a_fix(job.verdict)) request(request_for(subject, job.verdict));
      answer_.jobs.push_back(std::move(job));
      subjects_.merge(warning_subjects_of(subject));
    }
  }

  void add_job_with_nodes_or_hold(const DumpedJob& job) {
    const bool is_starting = !question_->at && job.has_pod_in(PodStatus::Stage::kStarting);
    if (!job.hold && (!is_starting || listed_workloads_.contains(job.workload))) return;
    StuckJob entry = entry_for(job);
    entry.verdict = verdict_from_status(job, *scenario_.status);
    if (job.hold) request(request_for_hold(job));
    answer_.jobs.push_back(std::move(entry));
  }

  // The simulated jobs whose pods all have nodes, and do not all run yet.
  void add_starting_jobs() {
    const RunState& world = explained_.world();
    std::set<JobId> waiting;
    for (const ExplainContext& job : explained_.waiting()) waiting.insert(job.job_id());
    for (const JobId id : world.jobs.ids()) {
      const Job& job = world.jobs[id];
      const DumpedJob* dumped = job.live() ? explained_.dumped_job_of(job) : nullptr;
      if (!job.live() || waiting.contains(id) || (dumped != nullptr && dumped->hold) ||
          job.attempt.running.all() >= job.attempt.held.all())
        continue;
      answer_.jobs.push_back(entry_for(job, 0));
      const ExplainContext subject(explained_, id, dumped);
      answer_.jobs.back().verdict = verdicts_of(explained_, {&subject}).front();
      answer_.jobs.back().verdict.cause = {Cause::kStartup, "its containers are starting"};
    }
  }

  [[nodiscard]] StuckJob entry_for(const DumpedJob& job) const {
    StuckJob entry{job.name, job.wanted, job.running, job.workload};
    if (job.waits_since)
      entry.waited = scenario_.status->taken_at - *job.waits_since + explained_.world().now;
    return entry;
  }

  [[nodiscard]] StuckJob entry_for(const Job& job, int shortfall) const {
    const DumpedJob* dumped = explained_.dumped_job_of(job);
    StuckJob entry = dumped != nullptr
                         ? entry_for(*dumped)
                         : StuckJob{.name = job.plan->workload->name_space + "/" + job.name()};
    entry.name_in_run = job.name();
    if (dumped != nullptr && !question_->at) return entry;
    entry.wanted = job.attempt.held.all() + shortfall;
    entry.running = job.attempt.running.all();
    if (!entry.waited) entry.waited = explained_.world().now - job.submitted;
    return entry;
  }

  // For the entry that is added next.
  void request(FixRequest request) {
    requests_.push_back(std::move(request));
    requesters_.push_back(answer_.jobs.size());
  }

  Scenario scenario_;
  const ExplainQuestion* question_;
  std::vector<DumpedJob> dumped_;
  ExplainedCluster explained_;
  Triage answer_;
  std::vector<FixRequest> requests_;
  // For each request, the position of its job in the answer.
  std::vector<std::size_t> requesters_;
  std::set<std::string> listed_workloads_;
  // The jobs and pods whose warnings are kept.
  std::set<std::string> subjects_;
};

}  // namespace

Triage triage(Scenario scenario, const ExplainQuestion& question) {
  return TriageBuilder(std::move(scenario), question).build();
}

bool wait_alike(const StuckJob& one, const StuckJob& other) {
  return likeness(one) == likeness(other);
}

}  // namespace muster
