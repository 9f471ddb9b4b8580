#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/frameworks/spark/log_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/play.hpp"
#include "tests/support/recordings.hpp"

namespace muster::test {
namespace {

double in_seconds(const nlohmann::json& millis) { return millis.get<double>() / 1000; }

// The tasks of a recorded run, one stage after another.
std::string log_of(const nlohmann::json& run) {
  LogWriter log(run["conf"]);
  int id = 0;
  double now = 0;
  for (const nlohmann::json& query : run["queries"]) {
    for (std::size_t step = 0; step < query.size(); ++step, ++id) {
      LogWriter::Stage stage{id, now, now, {}, step > 0 ? std::vector{id - 1} : std::vector<int>()};
      stage.caches = id == 0 && run["caches_first_query"].get<bool>();
      for (const nlohmann::json& time : run["recorded"]["tasks"][id])
        stage.tasks.push_back(in_seconds(time));
      now = stage.completed = now + std::ranges::max(stage.tasks);
      log.stage(stage);
    }
  }
  return log.end(now);
}

// Each of Spark's workers is a node, which is away for as long as its executor was.
std::string scenario_like(const nlohmann::json& run, const std::string& log) {
  const nlohmann::json& recorded = run["recorded"];
  std::string text =
      "nodePools:\n- {name: d, count: 1, allocatable: {cpu: 1, memory: 4Gi}, labels: {d: y}}\n";
  for (int worker = 0; worker < run["executors"].get<int>(); ++worker) {
    text += fmt::format(
        "- {{name: n{}, count: 1, provisionDelay: 0s, allocatable: {{cpu: 1, memory: 4Gi}}}}\n",
        worker);
  }
  text += "events: [";
  for (std::size_t kill = 0; kill < recorded["killed"].size(); ++kill) {
    const int at = recorded["killed"][kill];
    const int back = kill < recorded["added"].size() ? recorded["added"][kill].get<int>() : at;
    text += fmt::format("{{at: {}ms, lose: {{pool: n{}, for: {}ms}}}}, ", at,
                        run["kills"][kill][1].get<int>(), back - at);
  }
  return text + fmt::format(
                    "]\nworkloads: [{{name: w, spark: {{eventLog: '{}', conf: "
                    "{{spark.executor.instances: {}, spark.executor.maxNumFailures: 9, "
                    "spark.kubernetes.driver.node.selector.d: y}}}}}}]",
                    log, run["executors"].get<int>());
}

class RealSpark : public testing::Test {
 protected:
  [[nodiscard]] const nlohmann::json& named(const std::string& name) const {
    return *std::ranges::find_if(runs, [&](const auto& run) { return run["name"] == name; });
  }
  Play replay(const nlohmann::json& run, const std::string& logged) {
    return Play(scenario_like(run, folder.write("log", log_of(named(logged)))));
  }

  const std::vector<nlohmann::json> runs = recordings("spark-losses.jsonl");
  TempFolder folder;
};

TEST_F(RealSpark, OneLogPredictsOtherSizesAndKilledExecutors) {
  for (const int size : {2, 4, 6}) {
    for (const char* kind : {"undisturbed", "scan", "join", "last", "twice"}) {
      const std::string name = fmt::format("{}-{}", size, kind);
      const double real = in_seconds(named(name)["recorded"]["ended"]);
      const double predicted = replay(named(name), "4-undisturbed")["makespan"];
      RecordProperty(name, fmt::format("{:.1f} s, and muster {:.1f} s", real, predicted));
      EXPECT_NEAR(predicted, real, real / 20) << name;
    }
  }
}

TEST_F(RealSpark, TheFourthFetchFailureOfAStageFailsTheJob) {
  for (const char* name : {"fetch-three-failures", "fetch-four-failures"}) {
    const nlohmann::json& recorded = named(name)["recorded"];
    const Play run = replay(named(name), "fetch-undisturbed");
    const double real = in_seconds(recorded["ended"]);
    const double predicted = std::stod(run.events("jobEnded", {"time"}).at(0));
    RecordProperty(name, fmt::format("{:.1f} s, and muster {:.1f} s", real, predicted));
    EXPECT_EQ(run["jobs.succeeded"] == 1, recorded["succeeded"].get<bool>()) << name;
    EXPECT_NEAR(predicted, real, real / 20) << name;
  }
}

TEST_F(RealSpark, DynamicAllocationReleasesTheSameExecutors) {
  for (const char* name : {"idle-no-shuffle", "idle-shuffle", "idle-shuffle-timeout",
                           "idle-shuffle-in-use", "idle-cache"}) {
    const nlohmann::json& removed = named(name)["recorded"]["removed"];
    const Play run = replay(named(name), name);
    std::vector<double> released;
    for (const std::string& time : run.events("podReleased", {"time"})) {
      if (std::stod(time) < run["makespan"]) released.push_back(std::stod(time));
    }
    RecordProperty(name, removed.dump() + ", and muster " + nlohmann::json(released).dump());
    ASSERT_EQ(released.size(), removed.size()) << name;
    // Spark logs a removal once the process has gone, which was five seconds after its timeout.
    for (std::size_t i = 0; i < released.size(); ++i)
      EXPECT_NEAR(in_seconds(removed[i]) - released[i], 3, 3) << name;
  }
}

}  // namespace
}  // namespace muster::test
