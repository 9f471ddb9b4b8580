// `explain` says what becomes of each job, and a run of the same scenario then does that.

#include <gmock/gmock.h>
#include <fstream>

#include "analysis/explain/triage.hpp"
#include "tests/e2e/properties/mixed_scenarios.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

constexpr Millis kAskedAt = 3 * kMinute;

// What each job gets after the question.
class LaterPlacements final : public Observer {
 public:
  struct Record {
    // The first time at which the job held that many pods.
    std::map<int, Millis> held_at;
    Millis started = kNever;
    Millis ended = kNever;
  };

  void observe(Millis now, const Event& event) override {
    if (now <= kAskedAt) return;
    if (const auto* bound = std::get_if<event::PodBound>(&event)) {
      if (!bound->job.role_of(bound->pod).is_placeholder)
        of(bound->job).held_at.try_emplace(bound->job.attempt.held.all() + 1, now);
    } else if (const auto* start = std::get_if<event::JobStarted>(&event)) {
      of(start->job).started = now;
    } else if (const auto* end = std::get_if<event::JobEnded>(&event)) {
      if (end->job.result != JobResult::kUnfinished) of(end->job).ended = now;
    }
  }

  std::map<std::string, Record> jobs;

 private:
  Record& of(const Job& job) { return jobs[job.plan->workload->name_space + "/" + job.name()]; }
};

// A verdict does not look ahead to arrivals, scripted events or spot losses, so there are none.
// It takes a dumped job to end some time, so each gets a run time.
Scenario closed_at_question(const MixedScenario& mixed) {
  Scenario scenario = scenario_of(mixed.body(), {"events=[]", "horizon=3m", "drain=12h"});
  for (NodePool& pool : scenario.pools) pool.market = nullptr;
  for (Workload& job : std::exchange(scenario.background, {})) {
    const bool ends =
        job.existing && !job.existing->is_daemon_set && job.templates.front().workers() > 0;
    if (ends) job.policy.runtime = FixedDuration{5 * kMinute};
    (ends ? scenario.workloads : scenario.background).push_back(std::move(job));
  }
  return scenario;
}

// How the run departs from the verdict, or else "".
std::string departure_from(const StuckJob& job, const LaterPlacements::Record& later) {
  using enum Verdict::Kind;
  const auto all = later.held_at.find(job.wanted);
  const Millis placed = all == later.held_at.end() ? kNever : all->second;
  // A job that runs below its size, or has a timeout, can end before it gets the rest.
  const Millis settled = std::min(placed, later.ended);
  switch (job.verdict.kind) {
    case kNeverFits:
      return placed == kNever ? "" : "it got all its pods";
    case kFitsNow:
    case kByPreempting:
      return settled <= kAskedAt + 2 * kMinute ? "" : "it did not get its pods soon";
    case kWhenNodesCome:
    case kWhenJobsEnd:
      return settled != kNever ? "" : "it never got its pods";
    default:
      return "";
  }
}

TEST_P(MixedRandomScenarios, RunAsExplainSaysThatTheyWill) {
  std::map<Verdict::Kind, int> outcomes;
  for_each_seed(40, [&](const MixedScenario& mixed, std::uint64_t seed) {
    const Scenario scenario = closed_at_question(mixed);
    LaterPlacements later;
    static_cast<void>(simulate(CompiledScenario(scenario), {.seed = seed, .observers = {&later}}));
    if (const char* dir = std::getenv("DUMPDIR"))
      std::ofstream(std::string(dir) + "/" + std::to_string(seed) + ".yaml")
          << "apiVersion: muster/v1\nkind: Scenario\n"
          << mixed.body();
    for (const StuckJob& job : triage(scenario, {.at = kAskedAt, .seed = seed}).jobs) {
      ++outcomes[job.verdict.kind];
      EXPECT_EQ(departure_from(job, later.jobs[job.name]), "")
          << "DEPART " << seed << " " << job.name << " " << static_cast<int>(job.verdict.kind)
          << ": " << job.verdict.cause.text;
    }
  });
  EXPECT_GT(outcomes[Verdict::Kind::kNeverFits], 0);
  EXPECT_GT(outcomes[Verdict::Kind::kWhenJobsEnd], 0);
  for (const auto& [kind, count] : outcomes)
    RecordProperty("outcome" + std::to_string(static_cast<int>(kind)), count);
}

}  // namespace
}  // namespace muster::test
