// What holds of every run in which schedulers, dumps, quotas and autoscalers meet.

#include <algorithm>
#include <set>

#include "scheduler/volcano/config.hpp"
#include "sim/metrics/time_spent.hpp"
#include "tests/e2e/properties/mixed_scenarios.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

// Holds each reason that a scheduler gives to the cluster as it then stands.
class Sceptic final : public Scheduler {
 public:
  Sceptic(Cluster& cluster, SchedulerId id)
      : cluster_(&cluster), scheduler_(make_scheduler(cluster, id)) {}

  [[nodiscard]] Millis next_cycle(Millis now) const override { return scheduler_->next_cycle(now); }
  [[nodiscard]] Millis next_timer() const override { return scheduler_->next_timer(); }
  [[nodiscard]] std::vector<GroupId> overdue(Millis now) const override {
    return scheduler_->overdue(now);
  }

  void run_cycle(Cycle& cycle) override {
    scheduler_->run_cycle(cycle);
    for (const auto& [job, why] : cycle.refused) {
      if (why.reason == Reason::kVacating && cluster_->nodes_with_terminating_pods().empty())
        ADD_FAILURE() << "no pod is leaving at " << cycle.now;
      if (why.reason == Reason::kActionOrder && allocates_first())
        ADD_FAILURE() << "the order of actions is blamed at " << cycle.now;
    }
  }

 private:
  [[nodiscard]] bool allocates_first() const {
    return volcano::config_in(cluster_->catalog().settings()).actions.at(1) ==
           volcano::VolcanoConfig::Action::kAllocate;
  }

  const Cluster* cluster_;
  std::unique_ptr<Scheduler> scheduler_;
};

// How a run stood when it ended.
class LastLook final : public Observer {
 public:
  void observe(Millis /*now*/, const Event& event) override {
    if (const auto* released = std::get_if<event::PodReleased>(&event))
      was_idle &= released->ending != PodEnding::kUnfinished || released->job.is_background();
    const auto* ended = std::get_if<event::JobEnded>(&event);
    if (ended == nullptr || ended->job.result != JobResult::kUnfinished) return;
    reasons.insert(ended->waiting.reason);
    lost_placeholders |= ended->waiting.reason == Reason::kTooFewPods &&
                         std::ranges::any_of(ended->job.plan->roles, &RolePlan::is_placeholder);
    if (!ended->job.plan->workload->existing && !ended->job.plan->workload->unlisted)
      left += ended->job.name() + " (" + std::string(code_of(ended->waiting.reason)) + ") ";
    quota_is_unordered |= !ended->job.plan->is_taken_whole && !ended->job.attempt.pods.empty();
  }

  void inspect(Millis now, const Cluster& cluster) override {
    pods_are_leaving = !cluster.nodes_with_terminating_pods().empty();
    if (pods_are_leaving || std::exchange(were_leaving_, false)) last_departure = now;
    were_leaving_ = pods_are_leaving;
    for (const NodeId node : cluster.nodes().slots()) {
      if (cluster.nodes().idle(node, kCpu) < 0) ADD_FAILURE() << "a node is overfull at " << now;
    }
  }

  bool was_idle = true;
  bool pods_are_leaving = false;
  Millis last_departure = -kHour;
  // Of the jobs that were left unfinished.
  std::set<Reason> reasons;
  std::string left;
  // Pending pods of jobs that are not fifo's may hold a quota.
  bool quota_is_unordered = false;
  bool lost_placeholders = false;

 private:
  bool were_leaving_ = false;
};

// Cutting a run into periods must neither change it nor lose any of its bill.
TEST_P(MixedRandomScenarios, AccountForTheSameBillWhereverTheWindowBegins) {
  for_each_seed(60, [&](const MixedScenario& scenario, std::uint64_t seed) {
    const Play whole(scenario.body(), {}, {.seed = seed});
    const Play later(scenario.body(), {"warmup=2m"}, {.seed = seed});
    EXPECT_EQ(whole.log(), later.log());
    const double rounding = 1e-9 * whole["cost.total"];
    EXPECT_NEAR(later["cost.total"], whole["cost.total"], rounding);
    EXPECT_NEAR(whole["window.cost.total"] - whole["window.cost.deferred"],
                whole["cost.withinHorizon"], rounding);
    EXPECT_LE(later["window.cost.total"], whole["window.cost.total"] + rounding);
    double parts = 0;
    for (const std::string part : {"useful", "lost", "held", "booting", "idle", "deferred"}) {
      EXPECT_GE(later["window.cost." + part], -rounding) << part;
      parts += later["window.cost." + part];
    }
    EXPECT_NEAR(parts, later["window.cost.total"], rounding);
    EXPECT_FALSE(whole["goodput"] < 0 || whole["goodput"] > 1);
    EXPECT_FALSE(whole["queued.mean"] < whole["wait.mean"]);
    double time = 0;
    for (const std::string_view part : TimeSpent::kNames) {
      EXPECT_FALSE(whole["timeSpent." + std::string(part)] < 0) << part;
      time += whole["timeSpent." + std::string(part)];
    }
    if (whole["jobs.succeeded"] > 0) {
      EXPECT_NEAR(time, whole["turnaround.mean"], 1e-6);
    }
  });
}

TEST_P(MixedRandomScenarios, EndAndGiveOnlyReasonsThatAreTrue) {
  for_each_seed(300, [&](const MixedScenario& scenario, std::uint64_t seed) {
    LastLook end;
    const Play run(
        scenario.body(), {},
        {.seed = seed, .observers = {&end}, .make_scheduler = [](Cluster& cluster, SchedulerId id) {
           return std::make_unique<Sceptic>(cluster, id);
         }});
    EXPECT_EQ(run["jobs.submitted"],
              run["jobs.succeeded"] + run["jobs.failed"] + run["jobs.unfinished"]);
    for (const Reason passing : {Reason::kCycle, Reason::kRetry, Reason::kStartup}) {
      EXPECT_TRUE(run.outcome().cut_short || !end.reasons.contains(passing))
          << "a run is over while a job waits for " << code_of(passing) << ": " << end.left;
    }
    // Volcano looks again within a second.
    const bool may_wait_for_room = to_seconds(end.last_departure) >= run["duration"] - 1;
    if (!end.pods_are_leaving && !may_wait_for_room) {
      EXPECT_FALSE(end.reasons.contains(Reason::kVacating)) << end.left;
    }
  });
}

// Takes out the workloads of which one job by itself does not succeed. Every dumped job gets a run
// time, and Karpenter, which can spend a limit on parts of several gangs, gets a higher one.
MixedScenario with_jobs_that_fit(MixedScenario scenario, std::uint64_t seed) {
  for (std::string& object : scenario.objects) {
    if (const std::size_t at = object.find("limits: {cpu: "); at != std::string::npos)
      object.insert(object.find('}', at), "00");
  }
  constexpr std::string_view kOneNamespace = "match: {namespace: team}, ";
  scenario.settings.erase(scenario.settings.find(kOneNamespace), kOneNamespace.size());
  std::erase_if(scenario.workloads, [&, alone = scenario](const auto& entry) mutable {
    alone.workloads = {entry};
    const Play run(alone.body(),
                   {"events=[]", "workloads." + entry.first + ".arrivals={at: [6m]}", "horizon=7m"},
                   {.seed = seed});
    return run["jobs.unfinished"] > 0 || run["jobs.failed"] > 0;
  });
  return scenario;
}

// The real programs can stall so too: Volcano by its shares, its gates and the order of its
// actions, Coscheduling where gangs take turns at Permit, and all where parts of several gangs hold
// a quota.
// YuniKorn never gives up on a gang whose placeholders were all deleted.
// And no autoscaler here buys a node for the sake of a spread over zones.
bool has_known_cause(const LastLook& end) {
  using enum Reason;
  return std::ranges::any_of(end.reasons, [&](Reason reason) {
    return reason == kQueueShare || reason == kQueueCapability || reason == kQueueGate ||
           reason == kClusterGate || reason == kActionOrder || reason == kPermit ||
           reason == kSpread || (reason == kQuota && end.quota_is_unordered) ||
           (reason == kTooFewPods && end.lost_placeholders);
  });
}

TEST_P(MixedRandomScenarios, LeaveNoJobThatFitsWaitingOnAnIdleCluster) {
  for_each_seed(100, [&](const MixedScenario& all, std::uint64_t seed) {
    const MixedScenario scenario = with_jobs_that_fit(all, seed);
    if (scenario.workloads.empty()) return;
    LastLook end;
    const Play run(scenario.body(), {"events=[]", "drain=12h"},
                   {.seed = seed, .observers = {&end}});
    if (run.outcome().cut_short || !end.was_idle || has_known_cause(end)) return;
    EXPECT_EQ(end.left, "") << "with only these workloads:\n" << scenario.document();
  });
}

INSTANTIATE_TEST_SUITE_P(Shard, MixedRandomScenarios,
                         testing::Range(0, MixedRandomScenarios::kShards));

}  // namespace
}  // namespace muster::test
