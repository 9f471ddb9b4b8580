#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "tests/support/gang_auditor.hpp"
#include "tests/support/naive/naive.hpp"
#include "tests/support/node_auditor.hpp"
#include "tests/support/play.hpp"
#include "tests/support/random_scenario.hpp"
#include "tests/support/seeds.hpp"

namespace muster::test {
namespace {

// Checks each instant against sums of its own, made from the pods and their templates.
class Auditor final : public Observer {
 public:
  void observe(Millis now, const Event& event) override {
    using namespace event;
    cache.observe(now, event);
    std::visit(
        Overloaded{[&](const PodBound& bound) { check_binding(bound); },
                   [&](const PodReleased&) { --on_nodes; },
                   [&](const NodeNoticed& noticed) { cordoned_.insert(noticed.node.name()); },
                   [&](const JobStarted& started) { check_start(started.job); },
                   [&](const JobEnded& ended) { check_end(ended.job, now); }, [](const auto&) {}},
        event);
  }

  void inspect(Millis now, const Cluster& cluster) override {
    cluster_ = &cluster;
    advance_to(now);
    std::map<NodeId, Amounts> used;
    cores_ = 0;
    int placed = 0;
    for (auto& [job, work] : work_) work.running = 0;
    for (const Pod& pod : cluster.pods()) {
      if (pod.node == kNo<NodeId>) continue;
      const Amounts& request = cluster.catalog()[pod.cls].request;
      used.try_emplace(pod.node, Amounts::Zero(request.size())).first->second += request;
      cores_ += static_cast<double>(request[kCpu]) / 1000;
      ++placed;
      count_if_working(pod);
    }
    EXPECT_EQ(placed, on_nodes) << "at " << now;
    for (const NodeId node : cluster.nodes().slots()) check_node(node, used, now);
  }

  void advance_to(Millis now) {
    core_hours += cores_ * to_hours(now - then_);
    for (auto& [job, work] : work_) {
      if (work.running >= work.plan->job_template->min_workers)
        work.done += work.running * (now - then_);
    }
    then_ = now;
  }

  NodeAuditor cache;
  int on_nodes = 0;
  double core_hours = 0;

 private:
  struct Work {
    const JobPlan* plan;
    std::uint64_t arrival;
    int running = 0;
    std::int64_t done = 0;
  };

  void check_binding(const event::PodBound& bound) {
    ++on_nodes;
    const NodeKind& kind = bound.node.plan->pool->kind;
    const NodeConstraints& wishes = bound.job.role_of(bound.pod).role->pod.constraints;
    for (const Taint& taint : kind.taints) {
      const bool named = std::ranges::any_of(wishes.tolerations, [&](const Toleration& each) {
        return each.key == taint.key && each.effect.value_or(taint.effect) == taint.effect;
      });
      EXPECT_TRUE(named || taint.effect == TaintEffect::kPreferNoSchedule) << bound.job.name();
    }
    for (const auto& [key, value] : wishes.node_selector) EXPECT_EQ(kind.labels.at(key), value);
    EXPECT_FALSE(cordoned_.contains(bound.node.name())) << bound.job.name();
    const auto known = work_.find(bound.pod.owner.job);
    if (known == work_.end() || known->second.arrival != bound.job.arrival) {
      work_.insert_or_assign(bound.pod.owner.job, Work{bound.job.plan, bound.job.arrival});
    }
  }

  void count_if_working(const Pod& pod) {
    Work& work = work_.at(pod.owner.job);
    if (pod.phase == PodPhase::kRunning &&
        work.plan->roles[pod.owner.role].role->kind == RoleKind::kWorker)
      ++work.running;
  }

  void check_node(NodeId node, const std::map<NodeId, Amounts>& used, Millis now) const {
    const NodeTable& nodes = cluster_->nodes();
    for (ResourceId resource = 0; resource < nodes.total_allocatable().size(); ++resource) {
      const std::int64_t sum = used.contains(node) ? used.at(node)[resource] : 0;
      if (sum != nodes.requested(node, resource)) ADD_FAILURE() << "resources leaked at " << now;
      if (sum > nodes.allocatable(node, resource)) ADD_FAILURE() << "a node is overfull at " << now;
    }
  }

  void check_start(const Job& job) const {
    if (cluster_ == nullptr) return;
    const auto running = std::ranges::count(job.attempt.pods, PodPhase::kRunning,
                                            [&](PodId pod) { return (*cluster_)[pod].phase; });
    EXPECT_GE(running, job.plan->job_template->min_workers) << job.name();
  }

  // Time spent below the minimum must not have counted. Completions and stages need less than all
  // workers.
  void check_end(const Job& job, Millis now) {
    const JobTemplate& job_template = *job.plan->job_template;
    if (job.result != JobResult::kSucceeded || job_template.completions ||
        !job_template.phases.empty())
      return;
    advance_to(now);
    const auto work =
        std::ranges::find(work_, job.arrival, [](const auto& each) { return each.second.arrival; });
    ASSERT_NE(work, work_.end());
    EXPECT_GE(work->second.done, job.runtime * job.plan->job_template->full_size()) << job.name();
  }

  const Cluster* cluster_ = nullptr;
  std::set<std::string> cordoned_;
  std::map<JobId, Work> work_;
  double cores_ = 0;
  Millis then_ = 0;
};

// Each test takes every eighth seed, and puts some of those in a cloud.
class RandomScenarios : public testing::TestWithParam<int> {
 public:
  static constexpr int kShards = 8;

 protected:
  template <typename Check>
  void for_each_seed(bool evicting, int cloudy_every, Check check) {
    const auto [first, end] = Seeds(96);
    for (std::uint64_t seed = first + GetParam(); std::cmp_less(seed, end) && !HasFailure();
         seed += kShards) {
      const std::string scenario =
          random_scenario(seed, evicting, seed / kShards % cloudy_every == 1);
      SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + scenario);
      check(scenario, seed);
    }
  }
};

// Returns the number of pods bound.
double audit(const std::string& scenario, const Texts& overrides, RunOptions options) {
  Auditor auditor;
  options.observers.push_back(&auditor);
  const Play run(scenario, overrides, options);
  auditor.advance_to(std::llround(run["duration"] * kSecond));

  EXPECT_EQ(auditor.on_nodes, 0);
  EXPECT_NEAR(run["resourceHours.cpu.allocated"], auditor.core_hours, 1e-6);
  EXPECT_LE(run["resourceHours.cpu.allocated"], run["resourceHours.cpu.available"] + 1e-6);
  EXPECT_EQ(run["jobs.submitted"], run.events("jobSubmitted", {}).size());
  EXPECT_LE(run["pods.preemptedInVain"], run["pods.preempted"]);
  auditor.cache.check(run, scenario_of(scenario));
  return run["pods.bound"];
}

TEST_P(RandomScenarios, KeepTheClustersInvariants) {
  double bound = 0;
  for_each_seed(true, 2, [&](const std::string& scenario, std::uint64_t seed) {
    bound += audit(scenario, {"drain=20m"}, {.seed = seed});
  });
  EXPECT_GT(bound, 100);
}

// Each shard has one of the four, and meets it in a cloud and out of one.
TEST_P(RandomScenarios, KeepEachGangSchedulersGuarantees) {
  const std::string scheduler =
      std::array{"kueue", "yunikorn", "coscheduling", "kube-gang"}.at(GetParam() % 4);
  double bound = 0;
  for_each_seed(false, 2, [&](const std::string& scenario, std::uint64_t seed) {
    const std::string queues = random_queues(seed);
    SCOPED_TRACE(scheduler + queues);
    GangAuditor gangs;
    bound += audit(scenario + queues, {"drain=5m", "schedulerOverride=" + scheduler},
                   {.seed = seed, .observers = {&gangs}, .make_scheduler = gangs.factory()});
  });
  EXPECT_GT(bound, 50);
}

TEST_P(RandomScenarios, KeepKueuesQuotasInFrontOfEachGangScheduler) {
  const std::string scheduler =
      std::array{"volcano", "yunikorn", "coscheduling", "kube-gang", "fifo"}.at(GetParam() % 5);
  double bound = 0;
  for_each_seed(true, 2, [&](const std::string& scenario, std::uint64_t seed) {
    const std::string queues = random_queues(seed);
    SCOPED_TRACE(scheduler + queues);
    AdmissionAuditor admissions;
    const std::string overlay =
        "overlays=[{schedulerName: " + scheduler + ", labels: {kueue.x-k8s.io/queue-name: a}}]";
    bound += audit(scenario + queues, {"drain=5m", "scheduler=kueue", overlay},
                   {.seed = seed, .observers = {&admissions}});
  });
  EXPECT_GT(bound, 10);
}

TEST_P(RandomScenarios, GiveTheSameEventsUnderTheNaiveTwins) {
  for_each_seed(false, 6, [&](const std::string& scenario, std::uint64_t seed) {
    const Play fast(scenario, {}, {.seed = seed});
    const Play slow(scenario, {}, {.seed = seed, .make_scheduler = naive::make});

    // The twins report no reasons, and a deadlock's event quotes one.
    const auto lines = [](const Play& run) {
      auto all = split(run.log(), '\n');
      for (auto& line : all) line = line.substr(0, line.find(R"("jobs":)"));
      return all;
    };
    const auto ours = lines(fast);
    const auto theirs = lines(slow);
    const auto [one, other] = std::ranges::mismatch(ours, theirs);
    EXPECT_EQ(one == ours.end() ? "" : *one, other == theirs.end() ? "" : *other);
  });
}

INSTANTIATE_TEST_SUITE_P(Shard, RandomScenarios, testing::Range(0, RandomScenarios::kShards));

}  // namespace
}  // namespace muster::test
