#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/play.hpp"
#include "tests/support/shared.hpp"

namespace muster::test {
namespace {

struct RealLog {
  std::string file;
  // Worked out from the log: the union of its tasks' spans, and their sum.
  double busy;
  double sum;
  // What its conf says of the number of executors.
  std::string conf;
  // Of the job without a log that stands for this one, when the log is stretched to three hours.
  std::string runtime = "3h";
};

class RealLogs : public testing::TestWithParam<RealLog> {};

TEST_P(RealLogs, ReplayWithinATenthAndOneSlotTakesTheSum) {
  const std::string path = "data/spark-events/" + GetParam().file;
  if (!has_shared(path)) GTEST_SKIP() << "the public Spark event logs are absent";
  Scenario scenario = scenario_of(
      fmt::format("nodePools: [{{name: n, count: 20, allocatable: {{cpu: 16, memory: 128Gi, "
                  "nvidia.com/gpu: 1}}}}]\n"
                  "workloads: [{{name: w, trace: {{file: '{}', format: spark-events}}}}]",
                  in_shared(path)));
  JobTemplate& job_template = scenario.workloads.front().templates.front();
  const double gaps = static_cast<double>(job_template.stages->gaps()) / kSecond;
  const auto time_in_tasks = [&] {
    const Outcome outcome = simulate(CompiledScenario(scenario), {});
    return *std::ranges::find(outcome.metrics, Texts{"makespan"}, &Metric::path)->value - gaps;
  };
  RecordProperty("timeInTasks", std::to_string(time_in_tasks()));
  EXPECT_NEAR(time_in_tasks(), GetParam().busy, GetParam().busy / 10);

  job_template.task_slots = job_template.roles.back().replicas = 1;
  job_template.allocation = ExecutorRequestPolicy();
  EXPECT_NEAR(time_in_tasks(), GetParam().sum, 1e-6);
}

// Of a job that comes every 12 hours, with a node for each executor.
double mean_turnaround(const std::string& runtime, const std::string& source, const char* horizon,
                       const char* market) {
  const Scenario scenario = scenario_of(fmt::format(R"(horizon: {}
nodePools:
- {{name: d, count: 1, allocatable: {{cpu: 64, memory: 256Gi}}, labels: {{d: y}}}}
- {{name: n, count: 16, allocatable: {{cpu: 1, memory: 128Gi, nvidia.com/gpu: 1}}, labels: {{n: y}},
   provisionDelay: 2m, {}}}
workloads:
- {{name: w, runtime: {}, retries: 9, arrivals: {{every: 12h}}, spark: {{{}
   spark.kubernetes.driver.node.selector.d: y, spark.kubernetes.executor.node.selector.n: y,
   spark.kubernetes.executor.request.cores: 1}}}}}})",
                                                    horizon, market, runtime, source));
  return value_at(simulate(CompiledScenario(scenario), {}).metrics, "turnaround.mean");
}

TEST_P(RealLogs, DefaultStagesPriceLossesWithinAFactorOfTwo) {
  const std::string path = "data/spark-events/" + GetParam().file;
  if (!has_shared(path)) GTEST_SKIP() << "the public Spark event logs are absent";
  const auto mean_delay = [](const std::string& runtime, const std::string& source) {
    const double on_spot = mean_turnaround(runtime, source, "500d",
                                           "spot: {lifetime: {exponential: 12h}, notice: 2m}");
    return (on_spot - mean_turnaround(runtime, source, "1h", "")) / 60;
  };
  const double logged = mean_delay("3h", "eventLog: '" + in_shared(path) + "', conf: {");
  const double shaped = mean_delay(GetParam().runtime, "conf: {" + GetParam().conf + ",");
  RecordProperty("minutes", fmt::format("{:.2f} from the log, {:.2f} without", logged, shaped));
  EXPECT_LT(shaped, 2 * logged);
  EXPECT_GT(shaped, logged / 2);
}

INSTANTIATE_TEST_SUITE_P(
    Public, RealLogs,
    testing::Values(RealLog{"k8s-nyc-taxi.jsonl", 434.918, 1077.288, "spark.executor.instances: 4"},
                    RealLog{"yarn-dynamic-allocation.jsonl", 43.002, 222.888,
                            "spark.executor.instances: 2, spark.dynamicAllocation.enabled: true",
                            // A shell that is mostly idle, which no conf can say.
                            "38m"},
                    RealLog{"yarn-nds-q72.jsonl.zstd", 88.879, 8597.285,
                            "spark.executor.instances: 8"}),
    [](const auto& each) { return std::to_string(each.index); });

}  // namespace
}  // namespace muster::test
