#include "scheduler/kube/scheduling_queue.hpp"
#include <gmock/gmock.h>
#include <array>
#include <set>
#include "tests/support/errors.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::ElementsAre;

std::string one_pod(const std::string& name, const std::string& at, const std::string& runtime,
                    int cpus, const std::string& more = "") {
  return "\n- {name: " + name + ", arrivals: {at: [" + at + "]}, runtime: " + runtime + ", " +
         gang(1, "cpu: " + std::to_string(cpus), more) + "}";
}

// The order in which the jobs of two workloads start on one node of 8 cores.
Texts order_of_old_and_new(const std::string& workloads, const std::string& objects = "") {
  Texts order =
      Play("nodePools: [{name: n, count: 1, allocatable: {cpu: 8}}]\nworkloads:" + workloads +
           objects)
          .events("podBound", {"pod"});
  std::erase_if(order, [](const std::string& pod) {
    return !pod.starts_with("old") && !pod.starts_with("new");
  });
  for (std::string& pod : order) pod.resize(3);
  return order;
}

// `old` fails at 1s, and again as each of four small jobs ends, the last at 20s. So it backs off
// for 10s, and through the 30th second. `new` fails once, at 21s.
std::string after_five_failures(const std::string& room_comes_at) {
  return one_pod("hold", "0s", room_comes_at, 4) + one_pod("old", "1s", "1m", 6) +
         one_pod("small", "4s, 9s, 14s, 19s", "1s", 1) + one_pod("new", "21s", "1m", 6);
}

TEST(SchedulingQueue, LetsANewPodOvertakeOneThatStillBacksOff) {
  EXPECT_THAT(order_of_old_and_new(after_five_failures("30999ms")), ElementsAre("new", "old"));
  EXPECT_THAT(order_of_old_and_new(after_five_failures("31s")), ElementsAre("old", "new"));
}

TEST(SchedulingQueue, TakesItsBackOffFromTheConfiguration) {
  const std::string configuration = "\n---\nkind: KubeSchedulerConfiguration\n";
  EXPECT_THAT(
      order_of_old_and_new(after_five_failures("25s"), configuration + "podMaxBackoffSeconds: 4"),
      ElementsAre("old", "new"));
  EXPECT_THAT(error_of([&] {
                return order_of_old_and_new(after_five_failures("25s"),
                                            configuration + "podInitialBackoffSeconds: 11");
              }),
              testing::HasSubstr("above podMaxBackoffSeconds"));
}

TEST(SchedulingQueue, RetriesAPodAfterFiveMinutesAndSoMovesItBack) {
  const auto order = [](const std::string& room_comes_at) {
    return order_of_old_and_new(one_pod("hold", "0s", room_comes_at, 8) +
                                one_pod("old", "3s", "1m", 8) + one_pod("new", "200s", "1m", 8));
  };
  // `old` is retried at 330s, and `new` at 510s.
  EXPECT_THAT(order("329s"), ElementsAre("old", "new"));
  EXPECT_THAT(order("365s"), ElementsAre("new", "old"));
  EXPECT_THAT(order("545s"), ElementsAre("old", "new"));
}

TEST(SchedulingQueue, DoesNotWakeAPodThatMayUseNoNode) {
  // The endings that would lengthen the back-off of `old` do not concern it until the taint goes.
  const std::string tolerant = "tolerations: [{operator: Exists}]";
  const Play run(
      "nodePools: [{name: n, count: 1, allocatable: {cpu: 8}, taints: [{key: k, effect: "
      "NoSchedule}]}]\n"
      "events: [{at: 25s, untaint: {key: k}}]\nworkloads:" +
      one_pod("old", "1s", "1m", 6) + one_pod("small", "4s, 9s, 14s, 19s", "1s", 1, tolerant) +
      one_pod("new", "21s", "1m", 6));
  EXPECT_EQ(run.of("old", "wait.max"), 24);
}

TEST(SchedulingQueue, GivesTheFirstRoomOfAnEndingJobToASmallPod) {
  for (const std::string scheduler : {"kube", "coscheduling", "kube-gang"}) {
    const Play run("scheduler: " + scheduler +
                   "\nnodePools: [{name: n, count: 1, allocatable: {cpu: 8}}]\nworkloads:\n- "
                   "{name: hold, runtime: 1m, " +
                   gang(4, "cpu: 2") + "}" + one_pod("large", "3s", "1m", 8) +
                   one_pod("small", "6s", "1m", 2));
    EXPECT_EQ(run.of("small", "wait.max"), 54) << scheduler;
    EXPECT_EQ(run.of("large", "wait.max"), 117) << scheduler;
  }
}

TEST(SchedulingQueue, GoesOnFromWhereAPassHadGotToWhenAJobsSecondPodLeaves) {
  const auto first_to_start = [](int waiting, std::uint64_t seed) {
    const Play run(
        "nodePools: [{name: n, count: 1, allocatable: {cpu: 8}}]\nworkloads:\n- {name: hold, "
        "runtime: 1m, " +
            gang(2, "cpu: 4") + "}\n- {name: w, arrivals: {at: [1s]}, runtime: 1m, " +
            gang(waiting, "cpu: 8") + "}",
        {}, {.seed = seed});
    const std::string pod = run.events("podBound", {"pod"}).at(2);
    return std::stoi(pod.substr(pod.rfind('-') + 1));
  };
  std::set<int> firsts;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    EXPECT_EQ(first_to_start(4, seed), 0);
    firsts.insert(first_to_start(40, seed));
  }
  EXPECT_GT(firsts.size(), 1);
  EXPECT_THAT(firsts, testing::Each(testing::AllOf(testing::Ge(4), testing::Le(35))));
}

// The gangs that a pass tries, when all are refused and only the first of a bucket is seen.
std::vector<GroupId> refuse_all(kube::SchedulingQueue& queue, Millis now) {
  std::vector<GroupId> tried;
  queue.begin_pass(now);
  while (const auto item = queue.pop()) {
    tried.push_back(item->group);
    queue.refuse({Reason::kInsufficient}, kube::SchedulingQueue::Order::kLastAttempt);
  }
  return tried;
}

TEST(SchedulingQueue, KeepsItsOrderWhenItRenumbers) {
  const Catalog catalog(ResourceTable(std::set<std::string>()), {});
  const Cluster cluster(catalog, RandomStream(1));
  const auto play = [&](std::int64_t highest_position) {
    kube::SchedulingQueue queue(cluster, highest_position);
    const std::array classes = {queue.new_class(), queue.new_class(), queue.new_class()};
    RandomStream random(7);
    std::vector<GroupId> tried;
    for (std::uint32_t step = 0; step < 400; ++step) {
      const Millis now = Millis{step} * 1500;
      queue.add(GroupId{step}, classes.at(random() % 3), 0, {now, step});
      if (step % 3 == 0) queue.remove(static_cast<GroupId>(random() % (step + 1)));
      queue.wake(now, [&](const auto&) { return random() % 2 == 0; });
      for (const GroupId gang : refuse_all(queue, now)) tried.push_back(gang);
    }
    return tried;
  };
  const std::vector<GroupId> renumbered = play(0);
  EXPECT_EQ(renumbered, play(std::int64_t{1} << 60));
  // Each of three classes has a bucket for each of five counts of failures, and a few new ones.
  EXPECT_LT(renumbered.size(), 400 * 3 * 7);
}

}  // namespace

}  // namespace muster::test
