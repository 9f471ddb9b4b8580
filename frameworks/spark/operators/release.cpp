#include "frameworks/spark/operators/release.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"
#include "document/scalars.hpp"
#include "frameworks/spark/keys.hpp"

namespace muster {
namespace {

struct RecentKey {
  std::string_view key;
  SparkVersion since;
  std::string_view remedy;
};

constexpr auto kRecentKeys = std::to_array<RecentKey>({
    {"spark.driver.minMemoryOverhead", {4, 0}, "set spark.driver.memoryOverhead"},
    {"spark.executor.minMemoryOverhead", {4, 0}, "set spark.executor.memoryOverhead"},
    {kExecutorGracePeriod, {4, 1}, "set it in the executors' pod template"},
});

}  // namespace

SparkVersion as_spark_version(const Value& value) {
  const std::string text = as_text(value);
  const std::vector<std::string_view> parts = split(text, '.');
  const auto number = [&](std::size_t index) {
    const auto read = index < parts.size() ? parse_integer(parts[index]) : std::nullopt;
    return read && *read > 0 && *read < 100 ? static_cast<int>(*read) : 0;
  };
  return number(0) < 2 ? SparkVersion() : SparkVersion{number(0), number(1)};
}

std::vector<Misconfiguration> fit_conf_to_release(SparkJob& job) {
  SparkConf& conf = job.conf;
  const std::string batch_size = "spark.kubernetes.allocation.batch.size";
  if (job.version < SparkVersion{4, 0} && !conf.has(batch_size))
    conf.set(batch_size, "5", conf.origin_of(batch_size), "the default of Spark before 4.0");
  std::vector<Misconfiguration> misconfigurations;
  for (const auto& [key, since, remedy] : kRecentKeys) {
    if (job.version >= since || !conf.has(key)) continue;
    misconfigurations.push_back(
        {std::string(kIgnoredKeyRule), conf.origin_of(key),
         fmt::format("Spark before {}.{} ignores {}", since.major_number, since.minor_number, key),
         std::string(remedy)});
    conf.erase(key);
  }
  return misconfigurations;
}

}  // namespace muster
