#include "frameworks/paasta/tron.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/disclosure.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

constexpr std::string_view kPoolLabel = "yelp.com/pool";
constexpr std::string_view kDriverMemory = "spark.driver.memory";
constexpr std::string_view kDriverOverhead = "spark.driver.memoryOverhead";
constexpr std::string_view kExecutorMemory = "spark.executor.memory";
constexpr std::string_view kExecutorCores = "spark.executor.cores";
constexpr std::string_view kExecutorCount = "spark.executor.instances";
constexpr double kFallbackHeap = 2048;
constexpr double kMostMebibytes = limits::kAmount >> 20;

// Returns nothing where PaaSTA would use its default. A bare number counts as `bare_unit` MB.
std::optional<double> megabytes(const SparkConf& conf, std::string_view key, double bare_unit) {
  const std::string text = conf.text(key).value_or("");
  auto count = parse_number(text);
  double unit = bare_unit;
  if (!count && !text.empty()) {
    count = parse_number(text.substr(0, text.size() - 1));
    const std::size_t power = std::string_view("kmgt").find(text.back());
    if (count && power == std::string_view::npos)
      conf.refuse(key, "whose unit PaaSTA crashes on", "end it in a lower-case k, m, g or t");
    unit = std::pow(1024.0, static_cast<double>(power) - 1);
  }
  if (!count) return std::nullopt;
  if (*count < 0 || *count * unit > kMostMebibytes)
    conf.refuse(key, "which is no size from 0 to 1Pi", "write it like 4g");
  return *count * unit;
}

double driver_heap(const SparkConf& conf, Notes& notes) {
  const auto heap = megabytes(conf, kDriverMemory, 1.0 / (1 << 20));
  const std::string given = in_quotes(value_part(conf.text(kDriverMemory).value_or("")));
  if (!conf.has(kDriverMemory)) {
    notes.warn(conf.origin_of(kDriverMemory),
               fmt::format(
                   "neither the action nor paastaConfig gives {}, so the driver falls back to 2 GB",
                   kDriverMemory));
  } else if (!heap) {
    notes.warn(
        conf.origin_of(kDriverMemory),
        fmt::format("PaaSTA cannot read {} {}, and falls back to 2 GB", kDriverMemory, given));
  } else if (*heap < 1) {
    notes.warn(conf.origin_of(kDriverMemory),
               fmt::format("{} {} is under 1 MB to PaaSTA; give it a unit", kDriverMemory, given));
  }
  return heap.value_or(kFallbackHeap);
}

Role tron_pod(const std::string& name, double cpus, double mem, double disk,
              const SettingSource& source) {
  Role role{.name = name};
  const auto mebibytes = [](double amount) {
    return Quantity::mebibytes(static_cast<std::int64_t>(std::min(amount, 2 * kMostMebibytes)));
  };
  role.pod.main_container().requests = {
      {std::string(kCpuName), Quantity::thousandths(std::llround(std::min(cpus, 1e13) * 1000))},
      {std::string(kMemoryName), mebibytes(mem)},
      {std::string(kDiskName), mebibytes(disk)}};
  role.credit(source);
  return role;
}

void send_to_pool(Role& role, const std::string& pool, const SettingSource& source) {
  role.pod.constraints.node_selector[std::string(kPoolLabel)] = pool;
  role.credit(source);
}

// Tron sizes this pod, so neither Spark's floor of 384 nor its factor for Python applies.
void size_driver(Role& driver, const SparkConf& conf, const TronAction& action, Notes& notes) {
  const double heap = driver_heap(conf, notes);
  const double overhead =
      megabytes(conf, kDriverOverhead, 1)
          .value_or(heap * conf.number("spark.driver.memoryOverheadFactor").value_or(0.1));
  const Role sized = tron_pod(driver.name, conf.integer("spark.driver.cores", 1).value_or(1),
                              heap + overhead, action.disk.value_or(5120), {"disk", action.origin});
  driver.pod = sized.pod;
  driver.pod.labels["spark-role"] = driver.name;
  driver.provenance = sized.provenance;
  driver.provenance.pinpoint({PlacementField::Kind::kRequest, std::string(kCpuName)},
                             conf.source_of("spark.driver.cores"));
  driver.provenance.pinpoint({PlacementField::Kind::kRequest, std::string(kMemoryName)},
                             conf.source_of(kDriverMemory));
  driver.derivations[std::string(kMemoryName)].text = fmt::format(
      "{}Mi = {} heap + {} overhead ({})", std::floor(heap + overhead), std::floor(heap),
      std::floor(heap + overhead) - std::floor(heap), conf.origin_of(kDriverMemory).text());
}

struct Executors {
  std::int64_t count = 0;
  std::int64_t cores = 0;
  std::int64_t gb = 0;

  bool operator==(const Executors&) const = default;
};

Executors asked_for(const SparkConf& conf, const SparkConf& own, const PaastaSite& site) {
  Executors asked{.cores = conf.integer(kExecutorCores, 1)
                               .value_or(std::max(1, site.standard_gb / site.gb_per_core)),
                  .gb = site.standard_gb};
  if (const auto text = conf.text(kExecutorMemory)) {
    const auto gb =
        text->ends_with('g') ? parse_integer(text->substr(0, text->size() - 1)) : std::nullopt;
    if (!gb || *gb < 1 || *gb > 1 << 20)
      conf.refuse(kExecutorMemory, "but PaaSTA takes only whole gigabytes", "write it like 8g");
    asked.gb = *gb;
  }
  const auto most_cores =
      own.has(kExecutorCount) ? std::nullopt : conf.integer("spark.cores.max", 1);
  if (most_cores && *most_cores < asked.cores)
    conf.refuse("spark.cores.max", "fewer than one executor has", "raise it");
  asked.count =
      most_cores ? *most_cores / asked.cores : conf.integer(kExecutorCount, 1).value_or(2);
  return asked;
}

// PaaSTA changes the executors to a standard size, and keeps their total memory about the same.
Executors reshaped(Executors asked, const PaastaSite& site, bool keep_size) {
  if (asked.gb > site.max_gb || asked.cores > site.max_cores) {
    return {asked.count, std::min<std::int64_t>(asked.cores, site.max_cores),
            std::min<std::int64_t>(asked.gb, site.max_gb)};
  }
  if (keep_size) return asked;
  const bool large = asked.gb >= site.large_gb || asked.cores > site.large_cores;
  const std::int64_t gb = large ? site.large_gb : site.standard_gb;
  const std::int64_t count = asked.count * asked.gb / gb;
  if (count > 0) return {count, std::max<std::int64_t>(1, gb / site.gb_per_core), gb};
  const std::int64_t cores = std::max<std::int64_t>(1, asked.gb / site.gb_per_core);
  return {1, cores, cores * site.gb_per_core};
}

void set_executors(SparkConf& conf, const Executors& executors) {
  const auto set = [&](std::string_view key, const std::string& value) {
    if (conf.text(key) != value)
      conf.set(std::string(key), value, conf.origin_of(key),
               fmt::format("PaaSTA's choice of {}", key));
  };
  set(kExecutorCores, std::to_string(executors.cores));
  set("spark.kubernetes.executor.limit.cores", std::to_string(executors.cores));
  set(kExecutorMemory, fmt::format("{}g", executors.gb));
  set(kExecutorCount, std::to_string(executors.count));
  if (conf.integer("spark.task.cpus", 1) > executors.cores)
    set("spark.task.cpus", std::to_string(executors.cores));
  if (!conf.flag("spark.dynamicAllocation.enabled").value_or(true)) return;
  // The number of executors becomes the maximum of dynamic allocation.
  set("spark.dynamicAllocation.enabled", "true");
  set(kExecutorCount, "0");
  const int initial = conf.integer("spark.dynamicAllocation.initialExecutors", 0).value_or(0);
  if (!conf.has("spark.dynamicAllocation.maxExecutors"))
    set("spark.dynamicAllocation.maxExecutors",
        std::to_string(std::max<std::int64_t>(executors.count, initial)));
}

BuiltJob build_spark_action(const TronAction& action, const std::string& pool,
                            const PaastaSite& site, const SparkFiles& files, Notes& notes) {
  const SparkConf& own = action.spark->conf;
  SparkConf conf(own.origin_of(""));
  conf.override_with(site.spark_defaults);
  conf.override_with(own);
  const Executors asked = asked_for(conf, own, site);
  const Executors given = std::ranges::count(site.reshaped_pools, pool) > 0
                              ? reshaped(asked, site, action.keeps_executor_size)
                              : asked;
  if (given != asked) {
    notes.assume_of_pods(
        fmt::format("PaaSTA reshapes {} of {} cores and {}g into {} of {} cores and {}g ({}).",
                    counted(asked.count, "executor"), asked.cores, asked.gb, given.count,
                    given.cores, given.gb, action.origin.text()));
  }
  SparkJob job = *action.spark;
  job.conf = conf;
  set_executors(job.conf, given);
  for (const std::string_view key : {kDriverMemory, kDriverOverhead}) job.conf.erase(key);
  BuiltJob build = build_spark(job, files, notes);
  size_driver(build.job_template.roles.front(), conf, action, notes);
  send_to_pool(build.job_template.roles.front(), site.driver_pool,
               {"the cluster's pool for drivers"});
  build.policy.timeout = 12 * kHour;
  notes.assume_of_pods(
      "PaaSTA's executor sizes are its library's test values, unless paastaConfig says.");
  return build;
}

}  // namespace

BuiltJob build_tron(const TronAction& action, const PaastaSite& site, const SparkFiles& files,
                    Notes& notes) {
  const std::string pool = action.pool.value_or(action.spark ? "batch" : "default");
  if (!site.allowed_pools.empty() && std::ranges::count(site.allowed_pools, pool) == 0) {
    throw InputError(action.origin, "the cluster does not allow the pool " + in_quotes(pool),
                     suggestion(pool, site.allowed_pools));
  }
  BuiltJob build;
  if (action.spark) {
    build = build_spark_action(action, pool, site, files, notes);
  } else {
    build.job_template.roles = {tron_pod("action", action.cpus.value_or(1),
                                         action.mem.value_or(4096), action.disk.value_or(4096),
                                         {"cpus, mem and disk", action.origin})};
    build.job_template.roles.front().on_loss = PodLossPolicy::always(LossAction::kFailAttempt);
  }
  send_to_pool(build.job_template.roles.back(), pool,
               {action.pool ? "pool" : "the default pool", action.origin});
  return build;
}

}  // namespace muster
