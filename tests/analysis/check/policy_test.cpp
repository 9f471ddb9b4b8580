#include <gmock/gmock.h>

#include "tests/support/findings.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

const std::string kSitePools = "nodePools:\n" + small_pool("base") +
                               small_pool("kept", tainted_with("kept")) +
                               small_pool("cheap", "spot: {}, " + tainted_with("cheap"));

std::string under_policy(const std::string& policy, const std::string& executor) {
  return kSitePools + "policies: [{" + policy + "}]\n" + spark_application("", executor);
}

TEST(Policy, IsBrokenUntilItsRemedyIsApplied) {
  struct Case {
    std::string policy;
    std::string broken;
    std::string remedy;
    std::string kept;
  };
  for (const Case& c : std::vector<Case>{
           {"pools: kept, allowOnly: {namespace: ml}", toleration_for("kept"),
            "remove its toleration kept", ""},
           {"pools: [k*], allowOnly: []", toleration_for("kept"), "remove its toleration kept", ""},
           {"spot: true, deny: [{role: driver}, {workload: a}]", toleration_for("cheap"),
            "remove its toleration cheap", toleration_for("kept")},
           {"pools: kept, require: {workload: a, role: executor}", "",
            "add the toleration kept:NoSchedule", toleration_for("kept")},
           {"pools: base, deny: {role: executor}", toleration_for("kept"),
            "taint the pool base with dedicated:NoSchedule", ""},
       }) {
    const Checked broken(under_policy(c.policy, c.broken));
    EXPECT_EQ(broken.faults(), "pool-policy") << c.policy;
    EXPECT_EQ(broken.reply.status, 1);
    EXPECT_EQ(broken.first("pool-policy")["role"], "executor");
    EXPECT_THAT(broken.remedy("pool-policy"), testing::StartsWith(c.remedy));
    const std::string kept = c.remedy.starts_with("taint")
                                 ? edited(edited(under_policy(c.policy, c.broken), "name: base,",
                                                 "name: base, " + tainted_with("dedicated") + ","),
                                          "driver: {", "driver: {" + toleration_for("dedicated"))
                                 : under_policy(c.policy, c.kept);
    EXPECT_EQ(Checked(kept).faults(), "") << c.policy;
  }
  EXPECT_EQ(Checked(under_policy("pools: kept, allowOnly: {namespace: default, role: executor}",
                                 toleration_for("kept")))
                .faults(),
            "");
}

TEST(Policy, ThatAppliesToNothingDoesNotPassSilently) {
  const Checked misnamed(under_policy("pools: kpet, allowOnly: []", ""));
  EXPECT_EQ(misnamed.reply.status, 2);
  EXPECT_THAT(misnamed.reply.err, HasSubstr("there is no pool \"kpet\"; did you mean \"kept\"?"));
  EXPECT_THAT(Checked("policies: [{spot: true, deny: {}}]\n" + spark_application("")).reply.err,
              HasSubstr("there are no nodes"));
  for (const auto& [policy, said] : std::map<std::string, std::string>{
           {"deny: {role: driver}", "names no pool"},
           {"pools: base", "add one of allowOnly, deny, require"},
           {"pools: base, spot: false, deny: {}", "picks no nodes"},
           {"pools: base, spot: true, deny: {}", "its pools have none"},
           {"pools: base, deny: {role: drivr}", "no role matches"}})
    EXPECT_THAT(Checked(under_policy(policy, "")).reply.err, HasSubstr(said)) << policy;
}

TEST(Severities, RaiseARuleAndNeverLowerOne) {
  const std::string exposed = spark_application(toleration_for("cheap"));
  EXPECT_EQ(Checked(kSitePools + exposed).reply.status, 0);
  EXPECT_EQ(Checked(kSitePools + "severities: {driver-on-spot: error}\n" + exposed).reply.status,
            1);
  EXPECT_THAT(Checked("severities: {never-fits: warning}\n" + exposed).reply.err,
              HasSubstr("can only be raised"));
  EXPECT_THAT(Checked("severities: {pool-lots: error}\n" + exposed).reply.err,
              HasSubstr("did you mean \"pool-lost\""));
}

TEST(PoolChanges, AreNotesThatASiteCanRaise) {
  const std::string with = spark_application("", toleration_for("kept"));
  const std::string without = spark_application("");
  const Checked lost(kSitePools + without, with);
  EXPECT_EQ(lost.first("pool-lost")["severity"], "note");
  EXPECT_EQ(lost.remedy("pool-lost"), "if that is not meant, add the toleration kept:NoSchedule");
  EXPECT_THAT(Checked(kSitePools + with, without).remedy("pool-gained"),
              HasSubstr("remove its toleration kept"));
  EXPECT_EQ(Checked(kSitePools + "severities: {pool-lost: error}\n" + without, with).faults(),
            "pool-lost");
  EXPECT_TRUE(Checked(kSitePools + with, with).reply.json()["findings"].empty());
}

TEST(Policy, ThatTheBaseBreaksTooIsNotNew) {
  const std::string policy = "pools: kept, allowOnly: []";
  EXPECT_EQ(Checked(under_policy(policy, toleration_for("kept")),
                    spark_application("", toleration_for("kept")))
                .faults(),
            "");
  EXPECT_EQ(Checked(under_policy(policy, toleration_for("kept")), spark_application("")).faults(),
            "pool-policy");
}

}  // namespace
}  // namespace muster::test
