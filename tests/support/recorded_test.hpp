#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/command.hpp"
#include "tests/support/recordings.hpp"

namespace muster::test {

// Puts the objects of a recorded case to the command line.
class RecordedTest : public testing::Test {
 protected:
  nlohmann::json ask(std::vector<std::string> arguments, const nlohmann::json& objects) {
    arguments.insert(arguments.end(), {folder.write("in.json", objects.dump()), "-o", "json"});
    const Reply reply = call(arguments);
    EXPECT_EQ(reply.status, 0) << reply.err;
    return reply.json();
  }

  // The events of a run that starts from `objects`. `scenario` has the Scenario's own keys.
  std::vector<nlohmann::json> events_of_run(nlohmann::json objects,
                                            nlohmann::json scenario = {{"horizon", "30s"}}) {
    scenario.update({{"apiVersion", "muster/v1"}, {"kind", "Scenario"}});
    objects.push_back(scenario);
    ask({"run", "--out", folder.path("out")}, objects);
    std::vector<nlohmann::json> events;
    std::istringstream log(folder.read("out/events.jsonl"));
    for (std::string line; std::getline(log, line);) events.push_back(nlohmann::json::parse(line));
    return events;
  }

  TempFolder folder;
};

inline std::string without_namespace(const std::string& name) {
  return name.substr(name.find('/') + 1);
}

}  // namespace muster::test
