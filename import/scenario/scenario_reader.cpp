#include "import/scenario/scenario_reader.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "document/scalars.hpp"
#include "import/calibration/calibration_reader.hpp"
#include "import/cloud/cloud_reader.hpp"
#include "import/cloud/commitment_reader.hpp"
#include "import/cloud/price_list_reader.hpp"
#include "import/devices/device_doubts.hpp"
#include "import/objects/links.hpp"
#include "import/objects/object_reader.hpp"
#include "import/scenario/edit_reader.hpp"
#include "import/scenario/failure_reader.hpp"
#include "import/scenario/pool_policy_reader.hpp"
#include "import/scenario/pool_reader.hpp"
#include "import/scenario/script_reader.hpp"
#include "import/workloads/framework_lookup.hpp"
#include "import/workloads/workload_reader.hpp"
#include "models/job/trace.hpp"
#include "models/kube/racks.hpp"
#include "models/scenario/local_disk.hpp"
#include "models/scenario/services.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/routing.hpp"

namespace muster {
namespace {

// Monday 1 January 2024.
constexpr Millis kDefaultEpoch = 19'723 * kDay;

SchedulerChoice as_scheduler(const Value& value) { return {as_name(value), value.origin}; }

void read_clock(const Value& document, Scenario& scenario) {
  read_if_given(document, "horizon", scenario.horizon, as_positive_duration);
  read_if_given(document, "drain", scenario.drain, as_duration);
  read_if_given(document, "warmup", scenario.warmup, as_duration);
  if (scenario.warmup >= scenario.horizon.value_or(kNever)) {
    document["warmup"].refuse("which leaves no job to measure", "make it shorter than the horizon");
  }
  const Value& timing = document["timing"];
  timing.allow_only({"podStartup", "podShutdown"});
  read_if_given(timing, "podStartup", scenario.timing.pod_startup, as_duration);
  read_if_given(timing, "podShutdown", scenario.timing.pod_shutdown, as_duration);
  if (timing.find("podStartup") == nullptr) {
    scenario.notes.assume("Pods run as soon as they are bound (timing.podStartup).");
  }
}

void read_control_plane(const Value& document, Scenario& scenario) {
  read_if_given(document, "scheduler", scenario.scheduler, as_scheduler);
  read_if_given(document, "schedulerOverride", scenario.scheduler_override, as_scheduler);
  if (document.find("scheduler") == nullptr && !scenario.scheduler_override) {
    scenario.notes.assume("Pods that name no scheduler go to kube-scheduler (scheduler).");
  }
}

template <typename Named>
void refuse_repeated_names(const std::vector<Named>& items, std::string_view what) {
  std::set<std::string> names;
  for (const Named& item : items) {
    if (names.insert(item.name).second) continue;
    throw InputError(item.origin,
                     "two " + std::string(what) + " are called " + in_quotes(item.name),
                     "rename one of them");
  }
}

Millis epoch_of(const Value& document) {
  Millis epoch = kDefaultEpoch;
  read_if_given(document, "startDate", epoch, as_timestamp);
  return epoch;
}

void read_load(const Value& document, std::span<const Value> objects, const ReadObserver& on_read,
               Scenario& scenario) {
  const Millis epoch = epoch_of(document);
  scenario.autoscaling.karpenter.epoch = epoch;
  const std::set<const Value*> used = read_workloads(document, objects, epoch, on_read, scenario);
  refuse_repeated_names(scenario.workloads, "workloads");
  read_objects(objects, used, epoch, on_read, scenario);
  for (const Workload& workload : scenario.workloads) {
    if (std::holds_alternative<CronArrivals>(workload.arrivals.pattern) &&
        document.find("startDate") == nullptr) {
      scenario.notes.assume("For cron, time 0 is Monday 2024-01-01 00:00 UTC (startDate).");
    }
  }
}

Waiver as_waiver(const Value& value) {
  value.allow_only({"rule", "workload", "role", "reason"});
  Waiver waiver{.origin = value.origin,
                .rule = as_name(value.require("rule")),
                .reason = as_text(value["reason"])};
  read_if_given(value, "workload", waiver.workload, as_name);
  read_if_given(value, "role", waiver.role, as_name);
  return waiver;
}

void check_versions(const Value& versions, Notes& notes) {
  std::vector<std::string> systems;
  for (const ModelledVersion& each : modelled_versions()) systems.emplace_back(each.system);
  versions.allow_only(systems);
  for (const auto& [system, title, modelled] : modelled_versions()) {
    std::string stated = as_text(versions[system]);
    if (stated.starts_with('v')) stated.erase(0, 1);
    if (stated.empty() || (stated + ".").starts_with(std::string(modelled) + ".")) continue;
    notes.warn(versions[system].origin,
               fmt::format("{} {} is not modelled; muster follows {}", system, stated, modelled));
  }
}

Objective as_objective(const Value& value) {
  value.allow_only({"name", "metric", "atMost", "atLeast", "workload"});
  const Value& metric = value.require("metric");
  const Value& bound = value.one_of({"atMost", "atLeast"});
  Objective objective{.origin = value.origin,
                      .metric = parse_path(as_text(metric), metric.origin),
                      .at_most = bound.key == "atMost"};
  read_if_given(value, "workload", objective.workload, as_name);
  const std::string text(trimmed(as_text(bound)));
  const bool percent = text.ends_with('%');
  if (const auto number = parse_number(trimmed(text.substr(0, text.size() - (percent ? 1 : 0))))) {
    objective.bound = percent ? *number / 100 : *number;
    if (percent) objective.written_as = Objective::Bound::kPercentage;
  } else {
    objective.bound = to_seconds(as_duration(bound));
    objective.written_as = Objective::Bound::kDuration;
  }
  return objective;
}

// In the order in which a message lists them.
std::vector<std::string> scenario_keys() {
  std::vector<std::string> keys = {
      "apiVersion", "kind",      "name",      "horizon",           "drain",      "warmup",
      "startDate",  "include",   "scheduler", "schedulerOverride", "autoscaler", "timing",
      "nodePools",  "workloads", "overlays",  "objectives",        "variants",   "plan"};
  const auto after_first_platform = std::ssize(keys) + 1;
  for (const FrameworkSettings& each : platforms()) keys.emplace_back(each.scenario_key);
  keys.insert(keys.begin() + after_first_platform, {"events", "admission", "versions", "growth"});
  keys.insert(keys.end(),
              {"waivers", "cloud", "markets", "clusterAutoscaler", "karpenter", "currency",
               "calibration", "commitments", "policies", "severities", "failures"});
  return keys;
}

void read_pools(const Value& list, const PriceList& prices, const ReadObserver& on_read,
                Scenario& scenario) {
  std::vector<NodePool> whole;
  for (const Value& entry : list.list()) {
    whole.push_back(read_pool(entry, prices, on_read, scenario.notes));
    std::ranges::move(split_into_racks(whole.back()), std::back_inserter(scenario.pools));
  }
  refuse_repeated_names(whole, "pools");
}

void read_settings(const Value& document, const PriceList& prices, const ReadObserver& on_read,
                   Scenario& scenario) {
  document.allow_only(scenario_keys());
  scenario.origin = document.origin;
  scenario.name = std::filesystem::path(*document.origin.source).stem().string();
  read_if_given(document, "name", scenario.name, as_name);
  read_if_given(document, "currency", scenario.currency, as_name);
  read_control_plane(document, scenario);
  read_clock(document, scenario);
  read_pools(document["nodePools"], prices, on_read, scenario);
  scenario.calibration = read_calibration(document);
  scenario.waivers = as_list_of(document["waivers"], as_waiver);
  scenario.policies = as_list_of(document["policies"], as_pool_policy);
  scenario.severities = as_raised_severities(document["severities"]);
  scenario.objectives = as_list_of(document["objectives"], as_objective);
  scenario.events = as_list_of(document["events"], as_scripted_event);
  check_versions(document["versions"], scenario.notes);
}

void read_overlays(const Value& document, Scenario& scenario) {
  for (Workload& workload : scenario.workloads) {
    if (!workload.existing) take_queue_from_pods(workload);
  }
  const auto queue_name = [&](const Workload& workload) { return queue_of(workload, scenario); };
  for (const Value& entry : document["overlays"].list()) {
    apply_overlay(read_overlay(entry, scenario.notes), scenario.workloads, queue_name,
                  scenario.notes);
  }
  for (Workload& workload : std::exchange(scenario.workloads, {})) {
    // A DaemonSet never ends, and a job whose pods have all finished has no time left to run.
    if (workload.existing &&
        (workload.existing->is_daemon_set || workload.templates.front().workers() == 0))
      workload.policy = {.queue = workload.policy.queue};
    make_service(workload, epoch_of(document));
    (workload.is_background() ? scenario.background : scenario.workloads)
        .push_back(std::move(workload));
  }
}

}  // namespace

bool is_scenario(const Value& document) {
  return document["kind"].text == "Scenario" || document["apiVersion"].text.starts_with("muster/");
}

void check_scenario_version(const Value& document) {
  const Value& version = document.require("apiVersion");
  if (as_text(version) != kApiVersion) {
    version.refuse("which this muster cannot read", "use " + std::string(kApiVersion));
  }
  const Value& kind = document.require("kind");
  if (as_text(kind) != "Scenario") kind.refuse("which muster does not have", "use Scenario");
}

Scenario read_scenario(const Value& document, std::span<const Value> objects,
                       const ReadObserver& on_read, ReadFor purpose) {
  Scenario scenario{.read_for = purpose};
  std::vector<const Value*> nodes;
  for (const Value& object : objects) {
    if (object["kind"].text == "Node") nodes.push_back(&object);
  }
  const PriceList prices = read_price_list(document["cloud"], nodes, on_read, scenario.notes);
  read_settings(document, prices, on_read, scenario);
  read_load(document, objects, on_read, scenario);
  read_overlays(document, scenario);
  read_cloud(document, objects, prices, on_read, scenario);
  read_failures(document["failures"], scenario);
  scenario.commitments = read_commitments(document["commitments"], prices, scenario);
  refuse_repeated_names(scenario.commitments, "commitments");
  add_classes_that_traces_name(scenario);
  link_to_schedulers(scenario);
  note_device_doubts(scenario);
  assume_local_disk(scenario);
  return scenario;
}

}  // namespace muster
