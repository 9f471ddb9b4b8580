// The Configuration of Kueue's manager.

#include <array>

#include "document/scalars.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/job_scopes.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/object.hpp"
#include "scheduler/kueue/config.hpp"
#include "scheduler/kueue/device_quota.hpp"
#include "scheduler/kueue/local_queues/fair_sharing_reader.hpp"
#include "scheduler/kueue/object_readers.hpp"
#include "scheduler/kueue/plugin.hpp"
#include "scheduler/kueue/topology/reader.hpp"

namespace muster::kueue {
namespace {

constexpr auto kFairStrategies = std::to_array<std::pair<std::string_view, KueueConfig::Strategy>>({
    {"LessThanOrEqualToFinalShare", KueueConfig::Strategy::kFinalShare},
    {"LessThanInitialShare", KueueConfig::Strategy::kInitialShare},
});
constexpr auto kByCreation =
    std::to_array<std::pair<std::string_view, bool>>({{"Creation", true}, {"Eviction", false}});
constexpr auto kIgnoresUndeclared = std::to_array<std::pair<std::string_view, bool>>(
    {{"BlockUndeclared", false}, {"IgnoreUndeclared", true}});

// v1beta1 has a switch in each section, which is off unless it is set.
bool is_enabled(const Value& section, bool is_first_version) {
  return section.find("enable") != nullptr ? as_flag(section["enable"]) : !is_first_version;
}

KueueConfig::PodsReady as_pods_ready(const Value& section, bool is_first_version) {
  KueueConfig::PodsReady rules{.blocks_admission = is_first_version};
  read_if_given(section, "timeout", rules.timeout, as_duration);
  if (rules.timeout == 0 || section.find("timeout") == nullptr)
    rules.timeout = is_first_version ? 5 * kMinute : KueueConfig::PodsReady().timeout;
  rules.recovery_timeout = rules.timeout;
  read_if_given(section, "recoveryTimeout", rules.recovery_timeout, as_duration);
  if (rules.recovery_timeout == 0) rules.recovery_timeout = kNever;
  read_if_given(section, "blockAdmission", rules.blocks_admission, as_flag);
  const Value& strategy = section["requeuingStrategy"];
  strategy.allow_only(
      {"timestamp", "backoffLimitCount", "backoffBaseSeconds", "backoffMaxSeconds"});
  if (const Value* time = strategy.find("timestamp"))
    rules.requeues_by_creation = as_choice(*time, kByCreation);
  read_if_given(strategy, "backoffLimitCount", rules.most_requeues, integer_in(0));
  read_if_given(strategy, "backoffBaseSeconds", rules.first_backoff, as_seconds);
  read_if_given(strategy, "backoffMaxSeconds", rules.longest_backoff, as_seconds);
  return rules;
}

// muster takes Kueue to manage just the jobs that name a queue, in every namespace.
void read_managed_jobs(const Value& object, const ObjectReading& reading) {
  const Value& given = object["managedJobsNamespaceSelector"];
  const auto is_managed = [selector = as_label_selector(given)](const Workload& workload,
                                                                const Scenario& scenario) {
    return selector.given
               ? selector.matches(scenario.settings.labels_of(workload.name_space))
               : workload.name_space != "kube-system" && workload.name_space != "kueue-system";
  };
  reading.add_unmodelled(given, "Kueue", both(std::not_fn(is_managed), jobs_awaiting(kName)));
  const Value* all = object.find("manageJobsWithoutQueueName");
  if (all == nullptr || !as_flag(*all)) return;
  const auto is_new = [](const Workload& workload, const Scenario&) { return !workload.existing; };
  reading.add_unmodelled(*all, "Kueue",
                         both(both(is_new, is_managed), std::not_fn(jobs_awaiting(kName))));
}

}  // namespace

void read_configuration(const Value& object, ObjectReading& reading) {
  KueueConfig& config = reading.scenario->settings.plugins.edit<KueueConfig>();
  const bool is_first_version = object["apiVersion"].text.ends_with("/v1beta1");
  object.warn_of_typos({"waitForPodsReady", "fairSharing", "admissionFairSharing", "resources"},
                       reading.notes());
  config.given = true;

  const Value& ready = object["waitForPodsReady"];
  ready.allow_only({"enable", "timeout", "recoveryTimeout", "blockAdmission", "requeuingStrategy"});
  config.pods_ready.reset();
  if (is_enabled(ready, is_first_version))
    config.pods_ready = as_pods_ready(ready, is_first_version);
  for (const Value& gate : object["featureGates"].map()) {
    if (read_topology_gate(gate, reading)) continue;
    if (gate.key == "AdmissionFairSharing") continue;
    if (gate.key != "DisableWaitForPodsReady") {
      reading.notes().warn(gate.origin, "Kueue's feature gate " + gate.key + " is not modelled");
    } else if (as_flag(gate)) {
      config.pods_ready.reset();
    }
  }

  const Value& fair = object["fairSharing"];
  fair.allow_only({"enable", "preemptionStrategies"});
  config.fair_sharing.clear();
  if (fair.is_map() && is_enabled(fair, is_first_version)) {
    config.fair_sharing = as_list_of(fair["preemptionStrategies"], [](const Value& each) {
      return as_choice(each, kFairStrategies);
    });
    if (config.fair_sharing.empty())
      config.fair_sharing = {kFairStrategies[0].second, kFairStrategies[1].second};
  }

  const Value& resources = object["resources"];
  config.excluded_prefixes = as_list_of(resources["excludeResourcePrefixes"], as_name);
  if (const Value* strategy = resources.find("quotaCheckStrategy"))
    config.ignores_undeclared = as_choice(*strategy, kIgnoresUndeclared);
  for (const Value& each : resources["transformations"].list()) {
    reading.add_unmodelled(resources["transformations"], "Kueue",
                           both(jobs_requesting(as_text(each["input"])), jobs_awaiting(kName)));
  }
  read_device_mappings(object, reading);
  config.admission_fair_sharing = as_admission_fair_sharing(object["admissionFairSharing"]);
  const Value* gate = object["featureGates"].find("AdmissionFairSharing");
  if (gate != nullptr && !as_flag(*gate)) config.admission_fair_sharing.reset();
  read_managed_jobs(object, reading);
}

}  // namespace muster::kueue
