// Sets muster against whole loads that were played on the real programs in real time.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <map>
#include <set>
#include "import/inputs.hpp"
#include "tests/support/play.hpp"
#include "tests/support/recordings.hpp"

namespace muster::test {
namespace {

using nlohmann::json;

// By name, the figures of one run of a load.
using Figures = std::map<std::string, double>;
// By job, in seconds.
using JobSeconds = std::map<std::string, double>;

constexpr int kSimulatedRuns = 12;

Scenario scenario_of_load(const json& load) {
  TempFolder folder;
  const json files = load.value("files", json::object());
  for (const auto& [name, text] : files.items()) folder.write(name, text);
  return Inputs::read({folder.write("load.json", load["objects"].dump())}).scenario();
}

// A job's delay is its turnaround less its run time, and a job that failed has none. The load's
// `classes` sort the jobs by size, team and so on.
Figures figures_of(const json& load, const JobSeconds& delays) {
  Figures figures;
  for (const auto& [name, delay] : delays)
    figures["delay"] += delay / static_cast<double>(delays.size());
  std::vector<double> sorted;
  for (const auto& [name, delay] : delays) sorted.push_back(delay);
  std::ranges::sort(sorted);
  figures["p95 delay"] = sorted.at(sorted.size() * 95 / 100);
  figures["jobs failed"] =
      static_cast<double>(load["objects"][0]["workloads"].size() - delays.size());
  const json classes = load.value("classes", json::object());
  for (const auto& [label, names] : classes.items()) {
    const auto succeeded = static_cast<double>(std::ranges::count_if(
        names, [&](const json& name) { return delays.contains(name.get<std::string>()); }));
    for (const std::string name : names) {
      if (delays.contains(name)) figures["delay of " + label] += delays.at(name) / succeeded;
    }
  }
  return figures;
}

JobSeconds delays_in(const json& run) {
  JobSeconds delays;
  for (const auto& [name, job] : run["jobs"].items()) {
    if (job["ended"].is_null()) continue;
    delays[name] =
        job["ended"].get<double>() - job["submitted"].get<double>() - job["runtime"].get<double>();
  }
  return delays;
}

Figures real_figures(const json& load, const json& run) {
  Figures figures = figures_of(load, delays_in(run));
  for (const json& job : run["jobs"]) figures["pods lost"] += job["lost"].get<double>();
  if (!run.contains("cost")) return figures;
  figures["cents"] = 100 * run["cost"].get<double>();
  figures["node-seconds"] = run["nodeSeconds"];
  for (const double nodes : run["launched"]) figures["nodes launched"] += nodes;
  return figures;
}

struct SimulatedRun {
  JobSeconds delays;
  Figures figures;
};

SimulatedRun simulate_load(const json& load, Scenario scenario, const JobSeconds& runtimes,
                           std::uint64_t seed) {
  for (Workload& workload : scenario.workloads)
    workload.policy.runtime = FixedDuration{std::llround(1000 * runtimes.at(workload.name))};
  const CompiledScenario compiled(std::move(scenario));
  const Outcome outcome = simulate(compiled, {.seed = seed});
  const auto metric = [&](const std::string& path) { return value_at(outcome.metrics, path); };
  EXPECT_EQ(metric("jobs.succeeded") + metric("jobs.failed"), runtimes.size()) << load["name"];
  SimulatedRun run;
  for (std::size_t index = 0; index < outcome.workloads.size(); ++index) {
    const std::string& name = compiled.scenario().workloads[index].name;
    if (value_at(outcome.workloads[index], "jobs.succeeded") == 0) continue;
    run.delays[name] = value_at(outcome.workloads[index], "turnaround.mean") - runtimes.at(name);
  }
  run.figures = figures_of(load, run.delays);
  run.figures["pods lost"] =
      metric("pods.preempted") + metric("pods.evicted") + metric("pods.consolidated");
  run.figures["cents"] = 100 * metric("cost.total");
  run.figures["nodes launched"] = metric("nodes.launched");
  for (const Metric& each : outcome.metrics) {
    if (each.path.front() == "pools" && each.path.back() == "nodeHours")
      run.figures["node-seconds"] += 3600 * each.value.value_or(0);
  }
  return run;
}

// Like the recorder, this moves each run time by up to a second, because a queue is chaotic.
std::vector<Figures> simulated_figures(const json& load) {
  const Scenario scenario = scenario_of_load(load);
  std::vector<Figures> runs;
  for (int seed = 1; seed <= kSimulatedRuns; ++seed) {
    RandomStream random(seed);
    JobSeconds runtimes;
    for (const json& workload : load["objects"][0]["workloads"])
      runtimes[workload["name"]] = std::stod(workload["runtime"].get<std::string>()) - 1 +
                                   static_cast<double>(random() % 2001) / 1000;
    runs.push_back(simulate_load(load, scenario, runtimes, seed).figures);
  }
  return runs;
}

// One figure over a setup's loads.
struct Pooled {
  double mean = 0;
  // The standard deviation of that mean if each load is played once.
  double scatter = 0;
};

Pooled pool(const std::vector<std::vector<Figures>>& runs_by_load, const std::string& figure) {
  double means = 0;
  double variances = 0;
  double loads = 0;
  for (const std::vector<Figures>& runs : runs_by_load) {
    if (!runs.front().contains(figure)) continue;
    const auto count = static_cast<double>(runs.size());
    double mean = 0;
    for (const Figures& run : runs) mean += run.at(figure) / count;
    for (const Figures& run : runs) variances += std::pow(run.at(figure) - mean, 2) / (count - 1);
    means += mean;
    ++loads;
  }
  return {means / loads, std::sqrt(variances) / loads};
}

// A row of the table in docs/fidelity.md.
void print_row(const std::string& setup, const std::vector<std::vector<Figures>>& real,
               const std::vector<std::vector<Figures>>& simulated) {
  std::size_t runs = 0;
  for (const std::vector<Figures>& each : real) runs += each.size();
  std::string row = fmt::format("| `{}` | {} of {} |", setup, runs, real.size());
  for (const std::string figure : {"delay", "p95 delay", "pods lost", "cents"}) {
    const Pooled wanted = pool(real, figure);
    const double got = pool(simulated, figure).mean;
    const int decimals = figure == "delay" || figure == "pods lost" ? 1 : 0;
    if (!real.front().front().contains(figure)) {
      row += " | |";
    } else if (wanted.mean == 0) {
      row += fmt::format(" 0 | {:.2g} |", got);
    } else {
      row += fmt::format(" {0:.{4}f} ± {1:.{4}f} | {2:.{4}f} ({3:+}%) |", wanted.mean,
                         wanted.scatter, got, std::lround(100 * (got / wanted.mean - 1)), decimals);
    }
  }
  std::cout << row << "\n";
}

void expect_agreement(const std::string& setup, const std::vector<json>& loads) {
  std::vector<std::vector<Figures>> real;
  std::vector<std::vector<Figures>> simulated;
  std::set<std::string> figures;
  std::size_t fewest_runs = loads.front()["runs"].size();
  for (const json& load : loads) {
    std::vector<Figures>& runs = real.emplace_back();
    for (const json& run : load["runs"]) runs.push_back(real_figures(load, run));
    for (const auto& [figure, value] : runs.front()) figures.insert(figure);
    fewest_runs = std::min(fewest_runs, runs.size());
    simulated.push_back(simulated_figures(load));
  }
  for (const std::string& figure : figures) {
    const Pooled wanted = pool(real, figure);
    // Only the real scatter counts, so that a noisier simulator gains nothing. The last term is the
    // real programs' own latency in seconds, or as many pods, nodes or cents.
    const double error =
        wanted.scatter * std::sqrt(1 / static_cast<double>(fewest_runs) + 1.0 / kSimulatedRuns);
    // A load's p95 is the delay of one job, which is often its third slowest.
    const double share = figure == "p95 delay" ? 0.2 : 0.05;
    EXPECT_NEAR(pool(simulated, figure).mean, wanted.mean,
                std::max(share * wanted.mean, 2.5 * error) + 2)
        << setup << ": " << figure;
  }
  print_row(setup, real, simulated);
}

class Replays : public testing::TestWithParam<std::string> {};

TEST_P(Replays, AgreeWithinTheScatterOfTheRealRuns) {
  const std::vector<json> loads = recordings("replays/" + GetParam());
  ASSERT_FALSE(loads.empty());
  expect_agreement(loads.front()["setup"], loads);
}

std::vector<std::string> replay_files() {
  std::vector<std::string> names;
  for (const auto& file :
       std::filesystem::directory_iterator(in_source_tree("tests/recordings/replays")))
    names.push_back(file.path().filename());
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Recorded, Replays, testing::ValuesIn(replay_files()));

TEST(Timelines, HaveTheRealLossesNodesAndTimes) {
  const std::vector<json> cases = recordings("timelines.jsonl");
  ASSERT_GT(cases.size(), 10);
  for (const json& recorded : cases) {
    SCOPED_TRACE(recorded["name"].get<std::string>() + ": " + recorded["rule"].get<std::string>());
    const json& run = recorded["run"];
    JobSeconds runtimes;
    for (const auto& [name, job] : run["jobs"].items()) runtimes[name] = job["runtime"];
    const Figures real = real_figures(recorded, run);
    const SimulatedRun simulated = simulate_load(recorded, scenario_of_load(recorded), runtimes, 1);
    EXPECT_EQ(simulated.figures.at("pods lost"), real.at("pods lost"));
    ASSERT_EQ(simulated.figures.at("jobs failed"), real.at("jobs failed"));
    const bool is_autoscaled = real.contains("cents");
    if (is_autoscaled) {
      EXPECT_EQ(simulated.figures.at("nodes launched"), real.at("nodes launched"));
      EXPECT_NEAR(simulated.figures.at("cents"), real.at("cents"), 0.15 * real.at("cents") + 1);
    }
    // An autoscaler's ten-second loop may be at any point when the first job comes.
    for (const auto& [name, delay] : delays_in(run)) {
      if (run["jobs"][name]["lost"] != 0) continue;
      EXPECT_NEAR(simulated.delays.at(name), delay, is_autoscaled ? 14 : 8) << name;
    }
  }
}

}  // namespace

}  // namespace muster::test
