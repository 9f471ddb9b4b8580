#include "tests/scheduler/yunikorn/jobs.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/gangs.hpp"

namespace muster::test {
namespace {

TEST(YuniKorn, HoldsRoomForExecutorsThatDoNotExistYet) {
  const Texts overrides = {"timing={podStartup: 10s}"};
  const Play gangs(under("yunikorn", 1, 3,
                         {spark_job("a", 1, "arrivals: {at: [0s, 0s]}", "minResources: auto")}),
                   overrides);
  EXPECT_THAT(start_times(gangs), ElementsAre("25 a-1", "147 a-2"));
  EXPECT_THAT(of_role(gangs, "podReleased", "placeholder"),
              ElementsAre("4 a-1", "15 a-1", "126 a-2", "137 a-2"));
  EXPECT_EQ(gangs["pods.bound"], 4);
  EXPECT_EQ(gangs["roles.placeholder.pods.bound"], 4);
  EXPECT_DOUBLE_EQ(gangs["resourceHours.cpu.allocated"], 3 * 244.0 / 3600);
  EXPECT_EQ(Play(under("yunikorn", 1, 3, {spark_job("a", 1, "arrivals: {at: [0s, 0s]}")}),
                 overrides)["deadlocks"],
            1);
}

TEST(YuniKorn, PutsAPodOnTheNodeOfItsPlaceholder) {
  const Play run(under("yunikorn", 9, 4, {job("a", 3, 3)}));
  const Texts nodes = run.events("podBound", {"node"});
  ASSERT_EQ(nodes.size(), 6);
  EXPECT_THAT(std::span(nodes).last(3), testing::ElementsAreArray(std::span(nodes).first(3)));
}

TEST(YuniKorn, LetsAPartOfAGangHoldRoomWhileItsOwnPodsWait) {
  const Play run(
      under("yunikorn", 4, 1, {job("a", 3, 1), job("b", 3, 1), job("small", 1, 1, "start: 5s")}));
  EXPECT_THAT(of_role(run, "podBound", "placeholder"), Contains("3 b-1"));
  EXPECT_THAT(start_times(run), testing::UnorderedElementsAre("4 a-1", "105 b-1", "104 small-1"));
}

TEST(YuniKorn, GoesOnWithoutAGangAfterASoftTimeout) {
  const Play run(
      under("yunikorn", 2, 1, {job("a", 1, 1, "runtime: 1h"), job("b", 2, 1, "start: 10s")}));
  EXPECT_THAT(of_role(run, "podReleased", "placeholder"), ElementsAre("912 b-1"));
  EXPECT_THAT(of_role(run, "podBound", "w"), ElementsAre("3 a-1", "913 b-1", "3603 b-1"));
}

TEST(YuniKorn, FailsAGangAfterAHardTimeoutThatCountsFromItsFirstPlaceholder) {
  const std::string hard =
      task_group(2, "1", "placeholderTimeoutInSeconds=60 gangSchedulingStyle=Hard");
  const Play run(under(
      "yunikorn", 2, 1,
      {job("a", 1, 1, "runtime: 1h"), job("short", 1, 1), job("b", 2, 1, "retries: 1, " + hard)}));
  EXPECT_THAT(run.events("attemptFailed", {"time", "job"}), ElementsAre("162 b-1", "224 b-1"));
  EXPECT_EQ(run.of("b", "jobs.failed"), 1);
}

TEST(YuniKorn, TakesOnlyUnusedPlaceholdersFromARunningJob) {
  const std::string hard =
      task_group(3, "1", "placeholderTimeoutInSeconds=30 gangSchedulingStyle=Hard");
  const Play run(under("yunikorn", 3, 1, {job("a", 2, 1, hard), job("b", 1, 1, "start: 1s")}));
  EXPECT_THAT(start_times(run), ElementsAre("4 a-1", "32 b-1"));
  EXPECT_EQ(run["jobs.succeeded"], 2);
}

TEST(YuniKorn, GivesUpAPlaceholderThatIsSmallerThanItsPod) {
  const Play run(under("yunikorn", 1, 4, {job("other", 1, 2), job("a", 2, 2, task_group(2, "1"))}));
  EXPECT_THAT(of_role(run, "podReleased", "placeholder"), ElementsAre("4 a-1", "4 a-1"));
  EXPECT_THAT(of_role(run, "podBound", "w"), ElementsAre("3 other-1", "4 a-1", "103 a-1"));
  EXPECT_THAT(run.warnings(),
              Contains(HasSubstr("requests cpu 2 and a placeholder of \"g\" holds 1")));
}

TEST(YuniKorn, PlacesAPodElsewhereIfItCannotUseItsPlaceholdersNode) {
  const Play run(
      under(
          "yunikorn", 1, 1,
          {"name: a, " + task_group(1, "1") + ", " +
           gang(1, "cpu: 1", "tolerations: [{key: t, operator: Exists}], nodeSelector: {own: x}")}),
      {"nodePools=[{name: n, count: 1, allocatable: {cpu: 1}}, {name: own, count: 1, allocatable: "
       "{cpu: 1}, labels: {own: x}, taints: [{key: t, effect: NoSchedule}]}]"});
  EXPECT_THAT(run.events("podBound", {"role", "node"}), ElementsAre("placeholder n-1", "w own-1"));
  EXPECT_THAT(of_role(run, "podReleased", "placeholder"), ElementsAre("4 a-1"));
}

TEST(YuniKorn, RejectsAGangAboveAMaxOrInAQueueThatSortsFairlyOrInNone) {
  for (const char* queue :
       {"{name: q, resources: {max: {vcore: 2}}}",
        "{name: p, resources: {max: {vcore: 2}}, queues: [{name: q}]}",
        "{name: q, properties: {application.sort.policy: fair}}", "{name: other}"}) {
    const Play run(under("yunikorn", 1, 9, {job("a", 3, 1, "queue: q, retries: 3")}) +
                   queues_yaml(queue));
    EXPECT_THAT(run.events("jobEnded", {"time", "result"}), ElementsAre("0 failed")) << queue;
    EXPECT_THAT(run.warnings(), Contains(HasSubstr("YuniKorn rejects it"))) << queue;
  }
}

TEST(YuniKorn, KeepsChildrenWithinTheirParentsMax) {
  const Play run(
      under("yunikorn", 1, 9,
            {job("a", 1, 2, "queue: root.p.a"), job("b", 1, 2, "queue: root.p.b")}) +
      queues_yaml("{name: p, resources: {max: {vcore: 3000m}}, queues: [{name: a}, {name: b}]}"));
  EXPECT_THAT(start_times(run), ElementsAre("3 a-1", "103 b-1"));
  EXPECT_EQ(run.main_reason("b"), "its queue is at its max of cpu");
}

TEST(YuniKorn, RunsNoMoreThanMaxApplications) {
  const Play run(
      under("yunikorn", 1, 9, {job("a", 2, 1, "queue: q, arrivals: {at: [0s, 0s, 0s]}")}) +
      queues_yaml("{name: q, maxapplications: 2}"));
  EXPECT_THAT(start_times(run), ElementsAre("4 a-1", "4 a-2", "105 a-3"));
}

TEST(YuniKorn, SharesBetweenQueuesByTheirGuarantees) {
  const Play run(under("yunikorn", 1, 12,
                       {single_pods("a", 12, "queue: a"), single_pods("b", 12, "queue: b")}) +
                     queues_yaml("{name: a, resources: {guaranteed: {vcore: 1}}}, {name: b, "
                                 "resources: {guaranteed: {vcore: 3}}}"),
                 {"drain=1m"});
  EXPECT_EQ(run.of("a", "pods.bound"), 3);
  EXPECT_EQ(run.of("b", "pods.bound"), 9);
}

TEST(YuniKorn, SortsApplicationsByArrivalOrFairly) {
  const auto bound_of_b = [](const std::string& policy) {
    return Play(under("yunikorn", 1, 6,
                      {single_pods("a", 6, "queue: q"), single_pods("b", 6, "queue: q")}) +
                    queues_yaml("{name: q, properties: {application.sort.policy: " + policy + "}}"),
                {"drain=1m"})
        .of("b", "pods.bound");
  };
  EXPECT_EQ(bound_of_b("fifo"), 0);
  EXPECT_EQ(bound_of_b("fair"), 3);
}

TEST(YuniKorn, GoesByPriorityAcrossQueuesUnlessFencedOrOffset) {
  const auto first = [](const std::string& properties) {
    return start_times(Play(under("yunikorn", 1, 1,
                                  {job("a", 1, 1, "queue: a"),
                                   job("b", 1, 1, "queue: b, priorityClassName: mid")}) +
                            queues_yaml("{name: a}, {name: b, properties: {" + properties + "}}")))
        .front();
  };
  EXPECT_EQ(first(""), "3 b-1");
  EXPECT_EQ(first("priority.policy: fence"), "3 a-1");
  EXPECT_EQ(first("priority.offset: '-101'"), "3 a-1");
}

TEST(YuniKorn, TakesTheQueueWithMorePendingFirstAmongEquals) {
  const Play run(
      under("yunikorn", 1, 1, {single_pods("a", 1, "queue: a"), single_pods("b", 2, "queue: b")}) +
      queues_yaml("{name: a}, {name: b}"));
  EXPECT_EQ(run.events("podBound", {"job"}).at(0), "b-1");
}

TEST(YuniKorn, GivesAQueueThePriorityOfAPodThatFitsNowhere) {
  const Play run(under("yunikorn", 1, 1,
                       {job("mid", 1, 1, "queue: a, priorityClassName: mid"),
                        job("huge", 1, 2, "queue: b, priorityClassName: high"),
                        job("low", 1, 1, "queue: b, priorityClassName: low")}) +
                 queues_yaml("{name: a}, {name: b}"));
  EXPECT_THAT(start_times(run), ElementsAre("3 low-1", "103 mid-1"));
}

// With no guarantee the largest share is memory, in bytes, which is equal. CPU is the next.
TEST(YuniKorn, SortsFairlyByTheNextShareWhereTheLargestAreEqual) {
  const auto pods = [](const char* name, int cpus) {
    return fmt::format(
        "name: {}, queue: q, batch: {{completions: 2, requests: {{cpu: {}, memory: 1Gi}}}}", name,
        cpus);
  };
  const Play run(under("yunikorn", 1, 9, {pods("a", 2), pods("b", 1)}) +
                 queues_yaml("{name: q, properties: {application.sort.policy: fair}}"));
  EXPECT_THAT(run.events("podBound", {"job"}), ElementsAre("a-1", "b-1", "b-1", "a-1"));
}

TEST(YuniKorn, CountsATerminatingPodAgainstItsQueue) {
  const Play run(under("yunikorn", 1, 9,
                       {job("a", 1, 1, "queue: q, timeout: 50s"), job("b", 1, 1, "queue: q")}) +
                     queues_yaml("{name: q, resources: {max: {vcore: 1}}}"),
                 {"timing={podShutdown: 20s}"});
  EXPECT_THAT(start_times(run), ElementsAre("3 a-1", "70 b-1"));
}

// Between two of a's pods, the application has no ask and is Completing.
TEST(YuniKorn, LetsAnApplicationThatPausesPassMaxApplications) {
  const Play run(
      under("yunikorn", 1, 9,
            {"name: a, queue: q, batch: {completions: 2, parallelism: 1, requests: {cpu: 1}}",
             job("b", 1, 1, "queue: q")}) +
      queues_yaml("{name: q, maxapplications: 1}"));
  EXPECT_THAT(run.events("podBound", {"time", "job"}), ElementsAre("3 a-1", "103 b-1", "104 a-1"));
}

// When b ends, the count falls from its cap of 1 to 0, although a still runs.
TEST(YuniKorn, ForgetsAnApplicationThatPassedMaxApplications) {
  const Play run(
      under("yunikorn", 1, 9,
            {"name: a, queue: q, batch: {completions: 2, parallelism: 1, requests: {cpu: 1}}",
             "name: b, queue: q, runtime: 10s, batch: {requests: {cpu: 1}}",
             job("c", 1, 1, "queue: q")}) +
      queues_yaml("{name: q, maxapplications: 1}"));
  EXPECT_THAT(run.events("podBound", {"time", "job"}),
              ElementsAre("3 a-1", "103 b-1", "104 a-1", "113 c-1"));
}

TEST(YuniKorn, IgnoresAMaxOfNothingButZeroes) {
  const auto under_max = [](const std::string& max) {
    return Play(under("yunikorn", 1, 1, {job("a", 1, 1, "queue: q")}) +
                queues_yaml("{name: q, resources: {max: {" + max + "}}}"));
  };
  EXPECT_EQ(under_max("vcore: 0")["jobs.succeeded"], 1);
  EXPECT_THAT(under_max("vcore: 0").warnings(), Contains(HasSubstr("every amount is 0")));
  EXPECT_EQ(under_max("vcore: 0, memory: 1Gi")["jobs.succeeded"], 0);
}

TEST(YuniKorn, TakesEqualNodesInOrder) {
  EXPECT_THAT(Play(under("yunikorn", 4, 4, {single_pods("a", 4, "")})).events("podBound", {"node"}),
              ElementsAre("n-1", "n-2", "n-3", "n-4"));
}

TEST(YuniKorn, SpreadsPodsOrPacksThem) {
  const auto nodes_used = [](const std::string& type) {
    const Texts nodes = Play(under("yunikorn", 4, 4, {single_pods("a", 4, "")}) +
                             queues_yaml("{name: default}", "nodesortpolicy: {type: " + type + "}"))
                            .events("podBound", {"node"});
    return std::set(nodes.begin(), nodes.end()).size();
  };
  EXPECT_EQ(nodes_used("fair"), 4);
  EXPECT_EQ(nodes_used("binpacking"), 1);
}

TEST(YuniKorn, CreatesAQueueForEachNamespaceFromTheChildTemplate) {
  const Play run(
      under("yunikorn", 1, 9,
            {job("a", 1, 2, "namespace: x, arrivals: {at: [0s, 0s]}"),
             job("b", 1, 2, "namespace: y")}) +
      queues_yaml("{name: teams, parent: true, childtemplate: {resources: {max: {vcore: 2}}}}",
                  "placementrules: [{name: tag, value: namespace, create: true, parent: {name: "
                  "fixed, value: teams}}]"));
  EXPECT_THAT(start_times(run), ElementsAre("3 a-1", "3 b-1", "103 a-2"));
}

// Two nodes of 2 are half used. Under kube-scheduler, small pods would keep the large one out.
TEST(YuniKorn, ReservesANodeForAPodThatHasWaitedTwoSeconds) {
  const Play run(
      under("yunikorn", 2, 2,
            {job("half", 1, 1, "arrivals: {at: [0s, 0s]}"), job("large", 1, 2, "start: 1s"),
             job("small", 1, 1, "arrivals: {at: [10s, 11s]}, runtime: 1h")}));
  EXPECT_EQ(run.of("large", "wait.max"), 102);
  EXPECT_EQ(run.of("small", "wait.max"), 92);
  EXPECT_THAT(run.main_reason("small"), HasSubstr("reserved"));
}

// large reserves n-1 at 4, and then filler takes its queue to the max. The node is idle from 103.
TEST(YuniKorn, KeepsAReservationForTwoHoursAfterItsQueueHasFilledUp) {
  const std::string scenario =
      under("yunikorn", 2, 4,
            {job("short", 1, 2, "queue: other"), job("long", 1, 2, "queue: other, runtime: 9h"),
             job("large", 1, 4, "queue: q, start: 1s"),
             job("filler", 1, 2, "queue: q, start: 10s, runtime: 9h"),
             job("late", 1, 1, "queue: other, start: 200s")}) +
      queues_yaml("{name: q, resources: {max: {vcore: 4}}}, {name: other}");
  EXPECT_THAT(start_times(Play(scenario)), Contains("7204 late-1"));
  EXPECT_THAT(objections_to("late", scenario, 300 * kSecond),
              ElementsAre("n-1 has room for its w, but is reserved for default/large-1-w-0, whose "
                          "queue is at its max; YuniKorn keeps such a reservation until 2h"));
}

// large may not use l, which with 4 pods has the least to spare, and so is the node that it would
// choose.
TEST(YuniKorn, ReservesNothingIfThePodCannotUseTheNodeThatItWouldChoose) {
  const auto on = [](const std::string& name, int pods, int cpus, const std::string& pool) {
    return "name: " + name + ", " +
           gang(pods, fmt::format("cpu: {}", cpus), "nodeSelector: {at: " + pool + "}");
  };
  const auto wait_of_small = [&](int pods_on_l) {
    return Play(
               under("yunikorn", 1, 1,
                     {on("left", pods_on_l, 1, "l"), on("right", 1, 2, "r"),
                      on("large", 1, 3, "r") + ", start: 1s",
                      on("small", 1, 1, "r") + ", start: 10s"}),
               {"nodePools=[{name: l, count: 1, allocatable: {cpu: 5}, labels: {at: l}}, {name: r, "
                "count: 1, allocatable: {cpu: 4}, labels: {at: r}}]"})
        .of("small", "wait.max");
  };
  EXPECT_EQ(wait_of_small(4), 3);
  EXPECT_EQ(wait_of_small(1), 93);
}

// Each gang's first role takes the only node that the other's second could use.
TEST(YuniKorn, ReportsPlaceholdersThatWaitForEachOther) {
  const auto crossed = [](const char* name, const char* first, const char* second,
                          const char* start) {
    return fmt::format(
        "name: {}, start: {}, gang: {{roles: [{{name: x, requests: {{cpu: 1}}, nodeSelector: {{at: "
        "{}}}}}, {{name: y, requests: {{cpu: 1}}, nodeSelector: {{at: {}}}}}]}}",
        name, start, first, second);
  };
  const Play run(under("yunikorn", 1, 1,
                       {"name: gate, " + gang(1, "cpu: 1", "nodeSelector: {at: r}"),
                        crossed("a", "l", "r", "1s"),
                        crossed("b", "r", "l", "2s") + ", priorityClassName: high"}),
                 {"nodePools=[{name: l, count: 1, allocatable: {cpu: 1}, labels: {at: l}}, {name: "
                  "r, count: 1, allocatable: {cpu: 1}, labels: {at: r}}]"});
  EXPECT_EQ(run.events("deadlockFound", {"time"}).at(0), "903");
}

// The first gang's placeholders fill the node, and its pods take half of that.
TEST(YuniKorn, FreesWhatAPlaceholderHeldBeyondItsPod) {
  for (const std::string& queue :
       {std::string(), queues_yaml("{name: default, resources: {max: {vcore: 4}}}")}) {
    const Play run(under("yunikorn", 1, queue.empty() ? 4 : 9,
                         {job("a", 2, 1, task_group(2, "2")), job("b", 1, 2)}) +
                   queue);
    EXPECT_EQ(run["wait.max"], 4) << queue;
  }
}

TEST(YuniKorn, WarnsOfSettingsOutsideQueuesYaml) {
  const Play run(under("yunikorn", 1, 1, {job("a", 1, 1)}) + queues_yaml("{name: default}") +
                 "\n  service.disableGangScheduling: 'true'" +
                 object("v1", "Namespace",
                        "x, annotations: {yunikorn.apache.org/namespace.maxApps: '1'}", "") +
                 object("scheduling.k8s.io/v1", "PriorityClass",
                        "safe, annotations: {yunikorn.apache.org/allow-preemption: 'false'}",
                        "value: 1"));
  EXPECT_THAT(run.warnings(),
              testing::IsSupersetOf({HasSubstr("disableGangScheduling is not modelled"),
                                     HasSubstr("namespace.maxApps is not modelled"),
                                     HasSubstr("allow-preemption is not modelled")}));
}

TEST(YuniKorn, ReadsQueuesYamlByItselfAndRefusesItsFaults) {
  const std::string jobs =
      under("yunikorn", 1, 9, {job("a", 1, 1, "queue: q, arrivals: {at: [0s, 0s]}")});
  EXPECT_EQ(
      Play(
          jobs +
          "\n---\npartitions: [{name: default, queues: [{name: Q, resources: {max: {vcore: 1}}}]}]")
          ["wait.max"],
      103);
  const auto error = [&](const std::string& queues) {
    return error_of([&] { return scenario_of(jobs + queues_yaml(queues)); });
  };
  EXPECT_THAT(error("{name: q, resource: {}}"), HasSubstr("resources"));
  EXPECT_THAT(error("{name: q}, {name: Q}"), HasSubstr("another queue"));
  EXPECT_THAT(error("{name: q, resources: {max: {vcore: 1}, guaranteed: {vcore: 2}}}"),
              HasSubstr("than the max allows"));
}

}  // namespace
}  // namespace muster::test
