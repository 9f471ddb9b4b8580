// The limits of docs/limits.md. Those on documents are tested beside their parsers.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

const std::string kOneSmallJob = R"(
nodePools: [{name: p, count: 2, allocatable: {cpu: 4, memory: 16Gi}, pricePerHour: 1}]
workloads: [{name: w, runtime: 1h, gang: {roles: [{name: r, requests: {cpu: 1}}]}}])";

TEST(Limits, RefuseAScenarioBeforeItIsSimulated) {
  TempFolder folder;
  const std::string file =
      folder.write("s.yaml", "apiVersion: muster/v1\nkind: Scenario" + kOneSmallJob);
  struct Case {
    std::string command;
    Texts settings;
    std::string message;
  };
  for (const Case& each : std::vector<Case>{
           {"run", {"nodePools.p.count=1000001"}, "at most 1000000"},
           {"run", {"workloads.w.gang.roles.r.replicas=1000001"}, "at most 1000000"},
           {"run", {"workloads.w.retries=1000001"}, "at most 1000000"},
           {"run", {"workloads.w.count=5000001"}, "at most 5000000"},
           {"run", {"horizon=36501d"}, "up to 100 years"},
           // 100 a second for 12 days of 86,400.
           {"run", {"horizon=12d", "workloads.w.arrivals={poisson: 100/s}"}, "1.04e+08 jobs"},
           // Each of 2,000 places loses a node every 3 minutes, or 480 a day.
           {"run",
            {"horizon=2000d", "nodePools.p.count=2000", "nodePools.p.spot={lifetime: 1m}"},
            "1.92e+09 nodes would be lost"},
           {"run", {"nodePools.p.allocatable.memory=1025Ti"}, "too much for one pod or node"},
           {"run", {"workloads.w.gang.roles.r.requests.cpu=9e18"}, "too much for one pod or node"},
           {"run", {"nodePools.p.allocatable.memory=1Pi", "nodePools.p.count=4097"}, "over 4Ei"},
           {"render", {"workloads.w.gang.roles.r.replicas=100001"}, "100000 pods to print"}}) {
    Texts arguments = {each.command, file, "-o", "json"};
    for (const std::string& setting : each.settings)
      arguments.insert(arguments.end(), {"--set", setting});
    const Reply reply = call(arguments);
    EXPECT_EQ(reply.status, 2) << each.message;
    EXPECT_THAT(reply.err, HasSubstr(each.message));
  }
  EXPECT_THAT(call({"run", file, "--runs", "1000001"}).err, HasSubstr("from 1 to 1000000"));
}

TEST(Limits, RefuseALargeFileWithoutReadingIt) {
  TempFolder folder;
  const std::string file = folder.write("holes.yaml", "");
  std::filesystem::resize_file(file, (std::uintmax_t{1} << 30) + 1);
  EXPECT_THAT(call({"run", file}).err, HasSubstr("more than 1024 MiB"));
}

TEST(Limits, LeaveRoomForTheLargestTimesAndAmounts) {
  const Play play(kOneSmallJob, {"horizon=36500d", "drain=36500d", "workloads.w.start=36000d",
                                 "workloads.w.runtime=36500d", "workloads.w.deadline=36500d",
                                 "nodePools.p.allocatable.memory=1Pi",
                                 "workloads.w.gang.roles.r.requests.memory=1Pi"});
  EXPECT_EQ(play["makespan"], 72'500.0 * 86'400);
  EXPECT_DOUBLE_EQ(play["cost.total"], 2 * 72'500.0 * 24);
  EXPECT_DOUBLE_EQ(play["resourceHours.memory.allocated"], 0x1p50 * 36'500 * 24);
}

TEST(Limits, EndARunWhoseJobAlwaysLosesItsNode) {
  TempFolder folder;
  const Reply reply = call(
      {"run",
       folder.write("s.yaml", "apiVersion: muster/v1\nkind: Scenario\ndrain: 1d" + kOneSmallJob),
       "--set", "nodePools.p.spot={lifetime: 10m}", "--set", "workloads.w.retries=1000000"});
  EXPECT_EQ(reply.status, 0);
  EXPECT_THAT(reply.err, HasSubstr("the run stopped 1d after the horizon"));
}

}  // namespace
}  // namespace muster::test
