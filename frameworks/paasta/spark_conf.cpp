#include "frameworks/paasta/spark_conf.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "frameworks/spark/keys.hpp"

namespace muster {
namespace {

constexpr std::string_view kExecutorMemory = "spark.executor.memory";
constexpr std::string_view kExecutorCores = "spark.executor.cores";
constexpr std::string_view kExecutorCount = "spark.executor.instances";
constexpr std::string_view kTotalCores = "spark.cores.max";

struct Executors {
  std::int64_t count = 0;
  std::int64_t cores = 0;
  std::int64_t gb = 0;

  bool operator==(const Executors&) const = default;
};

void choose(SparkConf& conf, std::string_view key, const std::string& value) {
  if (conf.text(key) == value) return;
  conf.set(std::string(key), value, conf.origin_of(key), fmt::format("PaaSTA's choice of {}", key));
}

// The action's keys over the site's, less those that PaaSTA keeps to itself.
SparkConf layered_conf(const SparkConf& own, const PaastaSite& site, Notes& notes) {
  SparkConf taken = own;
  for (const std::string_view key : {"spark.kubernetes.namespace", "spark.master"}) {
    if (own.has(key)) notes.warn(own.origin_of(key), fmt::format("PaaSTA ignores {}", key));
    taken.erase(key);
  }
  for (const std::string_view key : {kDriverMaster, std::string_view("spark.mesos.gpus.max")}) {
    if (own.text(key).value_or("0") != "0")
      notes.warn(own.origin_of(key), fmt::format("{} is not modelled under PaaSTA", key));
  }
  const std::string old_key = "spark.mesos.executor.memoryOverhead";
  const std::string new_key = "spark.executor.memoryOverhead";
  if (const auto overhead = own.text(old_key); overhead && !own.has(new_key))
    taken.set(new_key, *overhead, own.origin_of(old_key), old_key);
  SparkConf conf(own.origin_of(""));
  conf.override_with(site.spark_defaults);
  conf.override_with(taken);
  conf.erase(kDriverMaster);
  return conf;
}

// A bare number counts as megabytes, and is rounded up.
std::int64_t executor_gigabytes(const SparkConf& conf, const PaastaSite& site) {
  const auto text = conf.text(kExecutorMemory);
  if (!text) return site.standard_gb;
  const bool in_gb = text->ends_with('g');
  const auto amount = parse_integer(text->substr(0, text->size() - (in_gb ? 1 : 0)));
  if (!amount || *amount < 1 || *amount > 1 << 20)
    conf.refuse(kExecutorMemory, "but PaaSTA takes only whole gigabytes", "write it like 8g");
  return in_gb ? *amount : (*amount + 1023) / 1024;
}

Executors asked_for(const SparkConf& conf, const SparkConf& own, const PaastaSite& site) {
  const std::int64_t usual_count = site.spark_defaults.integer(kExecutorCount, 1).value_or(2);
  const std::int64_t usual_cores = site.spark_defaults.integer(kExecutorCores, 1)
                                       .value_or(std::max(1, site.standard_gb / site.gb_per_core));
  Executors asked{.cores = own.integer(kExecutorCores, 1).value_or(usual_cores),
                  .gb = executor_gigabytes(conf, site)};
  if (const auto count = own.integer(kExecutorCount, 1)) {
    asked.count = *count;
  } else if (const auto total = conf.integer(kTotalCores, 1)) {
    asked.count = *total / asked.cores;
    if (asked.count == 0) conf.refuse(kTotalCores, "fewer than one executor has", "raise it");
  } else {
    // Smaller executors keep the default total of cores.
    asked.count = std::max(usual_count, usual_count * usual_cores / asked.cores);
  }
  return asked;
}

// Executors of a standard size, with about the same memory in all.
Executors standardised(const Executors& asked, const PaastaSite& site) {
  const bool large = asked.gb >= site.large_gb || asked.cores > site.large_cores;
  const std::int64_t gb = large ? site.large_gb : site.standard_gb;
  const std::int64_t count = asked.count * asked.gb / gb;
  if (count > 0) return {count, std::max<std::int64_t>(1, gb / site.gb_per_core), gb};
  const std::int64_t cores = std::max<std::int64_t>(1, asked.gb / site.gb_per_core);
  return {1, cores, cores * site.gb_per_core};
}

// Caps the executors, or else gives them a standard size. Where this leaves the memory as it was
// written, a bare number reaches Spark, which takes it for bytes.
Executors reshape(const Executors& asked, const PaastaSite& site, bool keep_size, SparkConf& conf) {
  if (asked.gb > site.max_gb || asked.cores > site.max_cores) {
    if (asked.gb > site.max_gb) choose(conf, kExecutorMemory, fmt::format("{}g", site.max_gb));
    return {asked.count, std::min<std::int64_t>(asked.cores, site.max_cores),
            std::min<std::int64_t>(asked.gb, site.max_gb)};
  }
  if (keep_size) return asked;
  const Executors given = standardised(asked, site);
  choose(conf, kExecutorMemory, fmt::format("{}g", given.gb));
  if (conf.integer("spark.task.cpus", 1) > given.cores)
    choose(conf, "spark.task.cpus", std::to_string(given.cores));
  return given;
}

// The number of executors becomes the maximum of dynamic allocation.
void allocate_dynamically(SparkConf& conf, std::int64_t count) {
  const auto key = [](std::string_view setting) {
    return fmt::format("spark.dynamicAllocation.{}", setting);
  };
  if (!conf.flag(key("enabled")).value_or(true)) return;
  choose(conf, key("enabled"), "true");
  const int initial = conf.integer(key("initialExecutors"), 0)
                          .value_or(conf.integer(key("minExecutors"), 0).value_or(0));
  choose(conf, kExecutorCount, std::to_string(initial));
  if (!conf.has(key("maxExecutors")))
    choose(conf, key("maxExecutors"), std::to_string(std::max<std::int64_t>(count, initial)));
}

// The driver waits for its executors long enough for the cluster to grow: 15 minutes, and one more
// for every 30 executors.
void allow_for_scaling(SparkConf& conf, std::int64_t count) {
  constexpr std::string_view kWait = "spark.scheduler.maxRegisteredResourcesWaitingTime";
  if (!conf.has(kWait)) choose(conf, kWait, fmt::format("{}min", 15 + count / 30));
}

}  // namespace

SparkConf paasta_spark_conf(const TronAction& action, const std::string& pool,
                            const PaastaSite& site, Notes& notes) {
  const SparkConf& own = action.spark->conf;
  SparkConf conf = layered_conf(own, site, notes);
  const Executors asked = asked_for(conf, own, site);
  if (!conf.has(kExecutorMemory)) choose(conf, kExecutorMemory, fmt::format("{}g", asked.gb));
  const Executors given = std::ranges::count(site.reshaped_pools, pool) > 0
                              ? reshape(asked, site, action.keeps_executor_size, conf)
                              : asked;
  if (given != asked) {
    notes.assume_of_pods(
        fmt::format("PaaSTA reshapes {} of {} cores and {}g into {} of {} cores and {}g ({}).",
                    counted(asked.count, "executor"), asked.cores, asked.gb, given.count,
                    given.cores, given.gb, action.origin.text()));
  }
  choose(conf, kExecutorCores, std::to_string(given.cores));
  choose(conf, "spark.kubernetes.executor.limit.cores", std::to_string(given.cores));
  choose(conf, kExecutorCount, std::to_string(given.count));
  allow_for_scaling(conf, asked.count);
  allocate_dynamically(conf, given.count);
  return conf;
}

}  // namespace muster
