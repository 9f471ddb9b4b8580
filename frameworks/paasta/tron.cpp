#include "frameworks/paasta/tron.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/disclosure.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "frameworks/paasta/spark_conf.hpp"

namespace muster {
namespace {

constexpr std::string_view kPoolLabel = "yelp.com/pool";
constexpr std::string_view kDriverMemory = "spark.driver.memory";
constexpr std::string_view kDriverOverhead = "spark.driver.memoryOverhead";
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

double driver_overhead(const SparkConf& conf, double heap, Notes& notes) {
  const std::string text = conf.text(kDriverOverhead).value_or("");
  // Here PaaSTA survives a unit that it does not know.
  if (text.find_last_of("0123456789.kmgt") == text.size() - 1) {
    if (const auto given = megabytes(conf, kDriverOverhead, 1)) return *given;
  }
  if (conf.has(kDriverOverhead)) {
    notes.warn(conf.origin_of(kDriverOverhead),
               fmt::format("PaaSTA cannot read {} {}, and uses a share of the heap",
                           kDriverOverhead, in_quotes(value_part(text))));
  }
  return heap * conf.number("spark.driver.memoryOverheadFactor").value_or(0.1);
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
  const double overhead = driver_overhead(conf, heap, notes);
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

BuiltJob build_spark_action(const TronAction& action, const std::string& pool,
                            const PaastaSite& site, const SparkFiles& files, Notes& notes) {
  const SparkConf conf = paasta_spark_conf(action, pool, site, notes);
  SparkJob job = *action.spark;
  job.conf = conf;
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
  // A selector for executors alone beats the one that PaaSTA sets for all of Spark's pods.
  const std::string own_selector =
      fmt::format("spark.kubernetes.executor.node.selector.{}", kPoolLabel);
  if (action.spark && action.spark->conf.has(own_selector)) return build;
  send_to_pool(build.job_template.roles.back(), pool,
               {action.pool ? "pool" : "the default pool", action.origin});
  return build;
}

}  // namespace muster
