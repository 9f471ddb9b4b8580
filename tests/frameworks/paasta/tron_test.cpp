#include <gmock/gmock.h>

#include "tests/support/built.hpp"

namespace muster::test {
namespace {

using testing::HasSubstr;

std::string spark_action(const std::string& args, const std::string& more = "") {
  return one("tron: {executor: spark, deploy_group: prod, spark_args: {" + args + "}, " + more +
             "}");
}

TEST(Tron, SizesTheDriverAsPaastaDoes) {
  const auto memory = [](const std::string& args) {
    return amount_of(requests_of(Built(spark_action(args))["driver"].pod), "memory").text();
  };
  for (const auto& [given, expected] : {std::pair("4g", "4505Mi"),
                                        {"1g", "1126Mi"},
                                        {"1.5g", "1689Mi"},
                                        {"2048", "0"},
                                        {"lolk", "2252Mi"},
                                        {"4gb", "2252Mi"},
                                        {"4Gi", "2252Mi"}}) {
    EXPECT_EQ(memory(std::string("spark.driver.memory: ") + given), expected) << given;
  }
  EXPECT_EQ(memory("spark.driver.memory: 4g, spark.driver.memoryOverhead: 100"), "4196Mi");
  EXPECT_EQ(memory("spark.driver.memory: 4g, spark.driver.memoryOverheadFactor: 0.5"), "6Gi");
  EXPECT_THAT(Built(spark_action("spark.driver.memory: lolk")).warnings(),
              HasSubstr("falls back to 2 GB"));
}

TEST(Tron, RefusesWhatPaastaRefuses) {
  EXPECT_THAT(refusal_of(spark_action("spark.driver.memory: 4G")),
              HasSubstr("spark.driver.memory is"));
  EXPECT_THAT(refusal_of(spark_action("spark.driver.memory: 1B")),
              HasSubstr("spark.driver.memory is"));
  EXPECT_THAT(refusal_of(spark_action("spark.executor.memory: 512m")),
              HasSubstr("whole gigabytes"));
  EXPECT_THAT(refusal_of(spark_action("", "cpus: 1")), HasSubstr("spark.driver.cores"));
  EXPECT_THAT(refusal_of(spark_action("", "mem: 1")), HasSubstr("spark.driver.memory"));
  EXPECT_THAT(refusal_of(one("tron: {executor: spark}")), HasSubstr("deploy_group"));
  EXPECT_THAT(refusal_of("paastaConfig: {allowedPools: [batch]}\n" + spark_action("", "pool: gpu")),
              HasSubstr("does not allow the pool"));
}

TEST(Tron, ReshapesExecutorsInTheBatchPools) {
  const auto shape = [](int count, int cores, int gb, const std::string& more = "",
                        const std::string& site = "") {
    const Built built(site +
                      spark_action("spark.executor.memoryOverhead: 0, spark.executor.instances: " +
                                       std::to_string(count) +
                                       ", spark.executor.cores: " + std::to_string(cores) +
                                       ", spark.executor.memory: " + std::to_string(gb) + "g",
                                   more));
    return std::to_string(built.job().job_template.full_size()) + " of " +
           built.requests("executor");
  };
  EXPECT_EQ(shape(8, 4, 32), "9 of cpu 4, memory 28Gi");
  EXPECT_EQ(shape(2, 4, 60), "2 of cpu 8, memory 56Gi");
  EXPECT_EQ(shape(4, 10, 30), "2 of cpu 8, memory 56Gi");
  EXPECT_EQ(shape(1, 4, 16), "1 of cpu 2, memory 14Gi");
  EXPECT_EQ(shape(3, 16, 120, "force_spark_resource_configs: true"), "3 of cpu 12, memory 110Gi");
  EXPECT_EQ(shape(8, 4, 32, "force_spark_resource_configs: true"), "8 of cpu 4, memory 32Gi");
  EXPECT_EQ(shape(8, 4, 32, "pool: other"), "8 of cpu 4, memory 32Gi");
  EXPECT_EQ(shape(8, 4, 32, "", "paastaConfig: {gbPerCore: 4, standardGb: 16}\n"),
            "16 of cpu 4, memory 16Gi");
}

TEST(Tron, AllocatesDynamicallyUnlessToldNotTo) {
  const auto initial = [](const std::string& args) {
    return Built(spark_action(args))["executor"].replicas;
  };
  EXPECT_EQ(initial("spark.executor.instances: 8"), 0);
  EXPECT_EQ(initial("spark.executor.instances: 8, spark.dynamicAllocation.minExecutors: 2"), 2);
  EXPECT_EQ(initial("spark.cores.max: 13, spark.dynamicAllocation.enabled: false"), 3);
}

TEST(Tron, FindsActionsInAFileAndSendsEachRoleToItsPool) {
  const Files files = {
      {"tron.yaml",
       "_base: &b {cpus: 2}\nnightly:\n  deploy_group: prod\n  actions:\n"
       "    load: {<<: *b, retries: 2, max_runtime: 90 min}\n    sum: {executor: spark}\n"}};
  const Built spark(one("tron: {file: tron.yaml, action: nightly.sum}"), files);
  EXPECT_EQ(spark.selector("driver"), "yelp.com/pool=stable");
  EXPECT_EQ(spark.selector("executor"), "yelp.com/pool=batch");
  const Built all(one("tron: {file: tron.yaml}"), files);
  EXPECT_EQ(all.job().workload->name, "a-nightly.load");
  EXPECT_EQ(all.requests("action"), "cpu 2, ephemeral-storage 4Gi, memory 4Gi");
  EXPECT_EQ(all.job().workload->policy.timeout, 90 * kMinute);
  EXPECT_THAT(refusal_of(one("tron: {file: tron.yaml, action: nightly.sun}"), files),
              HasSubstr("nightly.sum"));
}

TEST(Tron, WarnsOfOptionsInTheCommand) {
  EXPECT_THAT(
      Built(spark_action("", "command: spark-submit --executor-memory 56g a.py")).warnings(),
      HasSubstr("put them in spark_args"));
  EXPECT_THAT(Built(spark_action("", "command: spark-submit a.py")).warnings(),
              testing::Not(HasSubstr("command")));
}

TEST(Tron, KeepsTheDefaultTotalOfCores) {
  const auto executors = [](int cores) {
    return Built(spark_action("spark.executor.cores: " + std::to_string(cores), "pool: other"))
        .job()
        .job_template.full_size();
  };
  // The default is two executors of four cores, and there are never fewer than two.
  EXPECT_EQ(executors(1), 8);
  EXPECT_EQ(executors(3), 2);
  EXPECT_EQ(executors(12), 2);
}

}  // namespace
}  // namespace muster::test
