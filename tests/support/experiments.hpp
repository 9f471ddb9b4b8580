#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/command.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"

namespace muster::test {

// A job of one CPU every 10 minutes for 55, so six run at once. A small node holds one and a big
// one four, and the cheapest six slots are a big node and two small: 5.40 an hour.
inline const std::string kSixSlots = R"(horizon: 4h
scheduler: fifo
nodePools:
- {name: small, count: 0, allocatable: {cpu: 1}, pricePerHour: 1}
- {name: big, count: 3, allocatable: {cpu: 4}, pricePerHour: 3.4}
workloads:
- {name: jobs, arrivals: {every: 10m}, runtime: 55m, gang: {roles: [{name: w, requests: {cpu: 1}}]}}
objectives: [{metric: wait.max, atMost: 1m}]
plan: {vary: {nodePools.small.count: {from: 0, to: 12}, nodePools.big.count: {from: 0, to: 4}}}
)";

inline const Texts kAtRandom = {"--set", "workloads.jobs.arrivals={poisson: 6/h}", "--set",
                                "objectives=[{metric: wait.mean, atMost: 2m}]"};

inline Texts operator+(Texts left, const Texts& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

class Experiment : public testing::Test {
 protected:
  // Gives the file's path.
  std::string write(const std::string& body, const std::string& name = "s.yaml") {
    return folder.write(name, "apiVersion: muster/v1\nkind: Scenario\n" + body);
  }

  Reply ask(const std::string& command, const std::string& body, const Texts& flags = {}) {
    return call(Texts{command, write(body)} + flags);
  }

  nlohmann::json answer(const std::string& command, const std::string& body,
                        const Texts& flags = {}) {
    const Reply reply = ask(command, body, flags + Texts{"-o", "json"});
    EXPECT_NE(reply.status, 2) << reply.err;
    return reply.json();
  }

  void expect_refusals(const std::string& command, const std::string& body,
                       const std::vector<std::pair<Texts, std::string>>& cases) {
    for (const auto& [flags, message] : cases) {
      const Reply reply = ask(command, body, flags + Texts{"--out", folder.path("refused")});
      EXPECT_EQ(reply.status, 2) << message;
      EXPECT_THAT(reply.err, testing::HasSubstr(message));
      EXPECT_FALSE(std::filesystem::exists(folder.path("refused"))) << message;
    }
  }

  TempFolder folder;
};

}  // namespace muster::test
