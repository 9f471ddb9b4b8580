// `explain` says what becomes of each job, and a run of the same scenario then does that.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/explain/triage.hpp"
#include "models/scenario/cluster_status.hpp"
#include "tests/e2e/properties/mixed_scenarios.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

constexpr Millis kAskedAt = 3 * kMinute;
constexpr Millis kRunEnds = 12 * kHour;

// What each job gets after the question.
class LaterPlacements final : public Observer {
 public:
  struct Record {
    // The first time at which the job held that many pods.
    std::map<int, Millis> held_at;
    Millis ended = kNever;

    [[nodiscard]] Millis time_with(int pods) const {
      return held_at.contains(pods) ? held_at.at(pods) : kNever;
    }
  };

  explicit LaterPlacements(Millis asked_at) : asked_at_(asked_at) {}

  void observe(Millis now, const Event& event) override {
    if (now <= asked_at_) return;
    if (const auto* bound = std::get_if<event::PodBound>(&event)) {
      if (!bound->existing && !bound->job.role_of(bound->pod).is_placeholder)
        jobs[bound->job.name()].held_at.try_emplace(bound->job.attempt.held.all() + 1, now);
    } else if (const auto* end = std::get_if<event::JobEnded>(&event)) {
      if (end->job.result != JobResult::kUnfinished) jobs[end->job.name()].ended = now;
    }
  }

  std::map<std::string, Record> jobs;

 private:
  Millis asked_at_;
};

// A verdict does not look ahead to arrivals, scripted events or lost nodes, so there are none. It
// takes a dumped job to end some time, and a run takes every modelled scheduler to be installed.
Scenario closed_at_question(const MixedScenario& mixed) {
  Scenario scenario = scenario_of(mixed.body(), {"events=[]", "horizon=3m", "drain=12h"});
  for (NodePool& pool : scenario.pools) {
    pool.market = nullptr;
    pool.failures = nullptr;
  }
  ClusterStatus status = *scenario.status;
  for (const SchedulerPlugin* plugin : scheduler_plugins())
    status.active_schedulers.emplace(plugin->traits.pod_scheduler_name);
  scenario.status = std::make_shared<const ClusterStatus>(std::move(status));
  for (Workload& job : std::exchange(scenario.background, {})) {
    const bool ends =
        job.existing && !job.existing->is_daemon_set && job.templates.front().workers() > 0;
    if (ends) job.policy.runtime = FixedDuration{5 * kMinute};
    (ends ? scenario.workloads : scenario.background).push_back(std::move(job));
  }
  return scenario;
}

// The verdict on the job once the run has come to rest.
Verdict::Kind last_verdict_on(const StuckJob& job, const Scenario& scenario, std::uint64_t seed) {
  return explain(scenario, {.job = job.name_in_run, .at = kRunEnds, .seed = seed}).verdict.kind;
}

// Counts the verdicts by what the run had to do for them.
void expect_run_to_follow(const Scenario& scenario, const ExplainQuestion& question,
                          std::map<std::string, int>& counts) {
  using enum Verdict::Kind;
  const Millis asked_at = question.at.value_or(-1);
  LaterPlacements later(asked_at);
  const Outcome run =
      simulate(CompiledScenario(scenario), {.seed = question.seed, .observers = {&later}});
  for (const StuckJob& job : triage(scenario, question).jobs) {
    SCOPED_TRACE(fmt::format("seed {}, {} at {}: {}", question.seed, job.name, asked_at,
                             job.verdict.cause.text));
    const Millis placed = later.jobs[job.name_in_run].time_with(job.wanted);
    // A job that runs below its size, or has a timeout, can end before it gets the rest.
    const Millis settled = std::min(placed, later.jobs[job.name_in_run].ended);
    const Verdict::Kind kind = job.verdict.kind;
    if (kind == kNeverFits) {
      ++counts["never"];
      EXPECT_EQ(placed, kNever);
    } else if (kind == kFitsNow || kind == kByPreempting) {
      ++counts["now"];
      EXPECT_LE(settled, asked_at + 3 * kMinute);
    } else if (kind != kWhenNodesCome && kind != kWhenJobsEnd) {
      ++counts["other"];
    } else if (settled != kNever) {
      ++counts["later"];
    } else {
      // Jobs that end in another order can leave the rest in a deadlock, or evicting each other
      // without end. A deadlock must then be seen.
      ++counts["overtaken"];
      if (run.cut_short) continue;
      EXPECT_THAT(last_verdict_on(job, scenario, question.seed),
                  testing::AnyOf(kNeverFits, kUnknown));
    }
  }
}

TEST_P(MixedRandomScenarios, RunAsExplainSaysThatTheyWill) {
  std::map<std::string, int> counts;
  for_each_seed(40, [&](const MixedScenario& mixed, std::uint64_t seed) {
    Scenario scenario = closed_at_question(mixed);
    expect_run_to_follow(scenario, {.at = kAskedAt, .seed = seed}, counts);
    // The dump by itself, before any scheduler has acted. Its pods' ages are made up.
    std::erase_if(scenario.workloads, [](const Workload& each) { return !each.existing; });
    expect_run_to_follow(scenario, {.seed = seed, .is_what_if = true}, counts);
  });
  EXPECT_GT(counts["never"], 0);
  EXPECT_GT(counts["now"], 0);
  EXPECT_LT(10 * counts["overtaken"], counts["later"]);
  for (const auto& [outcome, count] : counts) RecordProperty("outcome-" + outcome, count);
}

}  // namespace
}  // namespace muster::test
