#include "scheduler/kueue/local_queues/fair_sharing_reader.hpp"

#include <algorithm>
#include <array>

#include "document/scalars.hpp"
#include "import/objects/job_scopes.hpp"

namespace muster::kueue {
namespace {

constexpr auto kAdmissionModes = std::to_array<std::pair<std::string_view, bool>>(
    {{"UsageBasedAdmissionFairSharing", true}, {"NoAdmissionFairSharing", false}});

// Kueue writes what was consumed to nine decimals, and a Quantity keeps three.
double as_fine_quantity(const Value& value) {
  const std::string text = as_text(value);
  for (const auto& [suffix, steps] : {std::pair("n", 1e9), {"u", 1e6}, {"", 1.0}}) {
    if (!text.ends_with(suffix)) continue;
    const auto number = parse_number(text.substr(0, text.size() - std::string_view(suffix).size()));
    if (number && *number >= 0 && *number / steps < 0x1p63) return *number / steps;
  }
  return static_cast<double>(as_quantity(value).in_thousandths()) / 1000;
}

}  // namespace

std::optional<KueueConfig::AdmissionFairSharing> as_admission_fair_sharing(const Value& section) {
  if (section.kind == Value::Kind::kNull) return std::nullopt;
  section.allow_only({"usageHalfLifeTime", "usageSamplingInterval", "resourceWeights"});
  KueueConfig::AdmissionFairSharing rules;
  read_if_given(section, "usageHalfLifeTime", rules.half_life, as_duration);
  Millis interval = 0;
  read_if_given(section, "usageSamplingInterval", interval, as_duration);
  if (interval > 0) rules.sampling_interval = interval;
  for (const Value& weight : section["resourceWeights"].map())
    rules.resource_weights[weight.key] = as_number(weight);
  return rules;
}

bool is_usage_based(const Value& scope) {
  scope.allow_only({"admissionMode"});
  const Value* mode = scope.find("admissionMode");
  return mode != nullptr && as_choice(*mode, kAdmissionModes);
}

void read_fair_sharing(const Value& object, KueueConfig::LocalQueue& queue) {
  const Value& given = object["spec"]["fairSharing"];
  given.allow_only({"weight"});
  read_if_given(given, "weight", queue.weight, as_fine_quantity);
  queue.origin = object.origin;
  const Value& history = object["status"]["fairSharing"]["admissionFairSharingStatus"];
  for (const Value& amount : history["consumedResources"].map())
    queue.consumed[amount.key] = as_fine_quantity(amount);
}

void doubt_order_without_configuration(const Value& scope, JobScope waiting, Scenario& scenario) {
  const auto is_unknown = [](const Workload& workload, const Scenario& whole) {
    const KueueConfig& config = config_in(whole.settings);
    return workload.existing && !config.given &&
           std::ranges::any_of(config.local_queues,
                               [](const auto& each) { return !each.second.consumed.empty(); });
  };
  scenario.unmodelled.push_back(
      {{scope.origin, "admission fair sharing without Kueue's Configuration"},
       both(is_unknown, std::move(waiting))});
}

void warn_of_idle_fair_sharing(const KueueConfig& config, Notes& notes) {
  for (const KueueConfig::ClusterQueue& queue : config.queues) {
    if (!queue.is_usage_based || config.orders_by_usage(queue)) continue;
    notes.warn(queue.member.origin,
               "the admissionScope of " + in_quotes(queue.member.name) +
                   " does nothing unless Kueue's Configuration has admissionFairSharing");
  }
  for (const auto& [name, local] : config.local_queues) {
    const KueueConfig::ClusterQueue* queue = config.queue(local.cluster_queue);
    if (local.weight == 1 || queue == nullptr || queue->is_usage_based) continue;
    notes.warn(local.origin, "the weight of the LocalQueue " + in_quotes(name) +
                                 " does nothing unless its ClusterQueue has the admissionMode "
                                 "UsageBasedAdmissionFairSharing");
  }
}

}  // namespace muster::kueue
