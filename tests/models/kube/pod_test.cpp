#include "models/kube/pod.hpp"

#include <gtest/gtest.h>

#include "models/kube/admission_control.hpp"

namespace muster {
namespace {

ResourceList cores(int count) { return {{"cpu", Quantity::whole(count)}}; }

TEST(Requests, AreTheLargerOfRunningAndStartingUp) {
  struct Case {
    const char* name;
    std::vector<Container> init;
    int cores;
  };
  for (const Case& each : std::vector<Case>{
           {"containers add up, and a limit stands in for a request", {}, 4},
           {"a small init container is hidden", {{.requests = cores(2)}}, 4},
           {"a large one decides", {{.requests = cores(5)}}, 6},
           {"a sidecar adds to the containers", {{.requests = cores(2), .sidecar = true}}, 6},
           {"and to later init containers",
            {{.requests = cores(2), .sidecar = true}, {.requests = cores(5)}},
            8},
           {"but not to earlier ones",
            {{.requests = cores(6)}, {.requests = cores(2), .sidecar = true}},
            7}}) {
    const PodTemplate pod{
        .containers = {{.requests = cores(1), .limits = cores(9)}, {.limits = cores(2)}},
        .init_containers = each.init,
        .overhead = cores(1)};
    EXPECT_EQ(requests_of(pod), cores(each.cores)) << each.name;
  }
}

TEST(Toleration, MatchesByKeyValueAndEffect) {
  const Taint taint{"spot", "yes", TaintEffect::kNoSchedule};
  EXPECT_TRUE(Toleration{}.tolerates(taint));
  EXPECT_TRUE((Toleration{"spot"}).tolerates(taint));
  EXPECT_TRUE((Toleration{"spot", "yes", TaintEffect::kNoSchedule}).tolerates(taint));
  EXPECT_FALSE((Toleration{"spot", ""}).tolerates(taint));
  EXPECT_FALSE((Toleration{"gpu"}).tolerates(taint));
  EXPECT_FALSE((Toleration{.key = "spot", .effect = TaintEffect::kNoExecute}).tolerates(taint));
}

TEST(Toleration, TheFirstMatchOfEachTaintSetsTheStay) {
  const std::vector<Taint> taints = {{"a", "", TaintEffect::kNoExecute},
                                     {"b", "", TaintEffect::kNoExecute}};
  const auto stay = [&](const std::vector<Toleration>& list) { return allowed_stay(taints, list); };
  EXPECT_EQ(stay({{.key = "a", .stay = 9}, {.key = "a", .stay = 1}, {.key = "b"}}), 9);
  EXPECT_EQ(stay({{.key = "a"}, {.key = "b"}}), kNever);
  EXPECT_EQ(stay({{.key = "a"}}), 0);
}

TEST(NodeAffinity, FollowsKubernetesOnMissingLabelsAndEmptyTerms) {
  using enum Requirement::Operator;
  const Labels labels = {{"zone", "a"}, {"cores", "16"}};
  EXPECT_TRUE((Requirement{"zone", kIn, {"b", "a"}}).matches(labels));
  EXPECT_TRUE((Requirement{"rack", kNotIn, {"a"}}).matches(labels));
  EXPECT_TRUE((Requirement{"cores", kGt, {"8"}}).matches(labels));
  EXPECT_FALSE((Requirement{"cores", kLt, {"16"}}).matches(labels));
  EXPECT_FALSE((Requirement{"zone", kGt, {"8"}}).matches(labels));
  EXPECT_FALSE((Requirement{"zone", kDoesNotExist}).matches(labels));
  EXPECT_FALSE(NodeSelectorTerm{}.matches("n", labels));

  const NodeSelectorTerm by_name{.fields = {{"metadata.name", kIn, {"n"}}}};
  const NodeAffinity affinity{.required = {{}, by_name},
                              .preferred = {{3, by_name}, {4, by_name}, {5, {}}}};
  EXPECT_TRUE(affinity.allows("n", labels));
  EXPECT_FALSE(affinity.allows("m", labels));
  EXPECT_EQ(affinity.preferred_weight("n", labels), 7);
}

TEST(AdmissionControl, GivesTheLowestGlobalDefaultToAPodWithNoClass) {
  AdmissionControl admission;
  admission.priority_classes["a"] = {.value = 7, .global_default = true};
  admission.priority_classes["b"] = {.value = 5, .global_default = true, .may_preempt = false};
  PodTemplate pod;

  admission.admit(pod, {});

  EXPECT_EQ(pod.priority, 5);
  EXPECT_EQ(pod.may_preempt, false);
  const std::vector<Taint> silent = {
      {"node.kubernetes.io/unreachable", "", TaintEffect::kNoExecute}};
  EXPECT_EQ(allowed_stay(silent, pod.constraints.tolerations), 5 * kMinute);
}

}  // namespace
}  // namespace muster
