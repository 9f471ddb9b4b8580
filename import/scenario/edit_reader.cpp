#include "import/scenario/edit_reader.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "document/scalars.hpp"
#include "import/objects/constraints.hpp"
#include "import/objects/inter_pod_reader.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/scenario/timing_reader.hpp"
#include "models/job/cycles.hpp"

namespace muster {
namespace {

Checkpoint as_checkpoint(const Value& value) {
  value.allow_only({"every", "cost", "restore"});
  Checkpoint checkpoint{.every = as_positive_duration(value.require("every"))};
  read_if_given(value, "cost", checkpoint.cost, as_duration);
  read_if_given(value, "restore", checkpoint.restore, as_duration);
  if (checkpoint.cost > checkpoint.every) {
    value["cost"].refuse("longer than the work between checkpoints", "lower it, or raise every");
  }
  return checkpoint;
}

// A bare number is refused, because 1.2 could mean 20% or 120% longer.
std::map<std::string, double> as_span_slowdown(const Value& value) {
  constexpr double kMostPercent = 10'000;
  std::map<std::string, double> slowdowns;
  for (const Value& level : value.map()) {
    const std::string text = as_text(level);
    const double percent = text.ends_with('%')
                               ? parse_number(trimmed(text.substr(0, text.size() - 1))).value_or(-1)
                               : -1;
    if (percent < 0 || percent > kMostPercent)
      level.refuse("which is no percentage up to 10000%",
                   "write how much longer the job takes, like 20%");
    slowdowns[level.key] = percent / 100;
  }
  return slowdowns;
}

// "08:30".
Millis time_of_day_in(const Value& step) {
  const auto parts = split(step.key, ':');
  const std::int64_t hour = parse_integer(parts.front()).value_or(-1);
  const std::int64_t minute = parts.size() == 2 ? parse_integer(parts.back()).value_or(-1) : -1;
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59) {
    throw InputError(step.origin, in_quotes(step.key) + " is no time of day",
                     "write it like \"08:00\", from \"00:00\" to \"23:59\"");
  }
  return hour * kHour + minute * kMinute;
}

ReplicaCurve as_replica_curve(const Value& value) {
  value.allow_only({"daily", "replicas"});
  const Value& given = value.one_of({"daily", "replicas"});
  const auto replicas = integer_in(0, limits::kPodsPerJob);
  if (given.key == "replicas") return {{{0, replicas(given)}}, value.origin};
  ReplicaCurve curve{.origin = value.origin};
  if (given.is_list() ? given.items.size() != kHoursInDay : given.items.empty()) {
    given.refuse("which is no daily curve",
                 "give 24 numbers from midnight, or times, as in {\"08:00\": 6, \"20:00\": 2}");
  }
  for (const Value& step : given.items) {
    const Millis from = given.is_list() ? std::ssize(curve.steps) * kHour : time_of_day_in(step);
    if (!curve.steps.emplace(from, replicas(step)).second)
      step.refuse("but that time has a number already", "keep one");
  }
  return curve;
}

Overlay::Match as_match(const Value& value) {
  value.allow_only({"workload", "namespace", "queue", "role", "labels"});
  Overlay::Match match{.labels = as_labels(value["labels"])};
  read_if_given(value, "workload", match.workload, as_name);
  read_if_given(value, "namespace", match.name_space, as_name);
  read_if_given(value, "queue", match.queue, as_name);
  read_if_given(value, "role", match.role, as_name);
  return match;
}

}  // namespace

std::vector<std::string> with_pod_keys(std::vector<std::string> keys) {
  keys.insert(keys.end(),
              {"requests", "tolerations", "nodeSelector", "affinity", "labels", "annotations",
               "schedulerName", "priorityClassName", "topologySpreadConstraints"});
  return keys;
}

PodEdit read_pod_edit(const Value& value, Notes& notes) {
  PodEdit edit{.requests = read_resources(value["requests"], notes),
               .tolerations = as_tolerations(value["tolerations"]),
               .node_selector = as_labels(value["nodeSelector"]),
               .labels = as_labels(value["labels"]),
               .annotations = as_labels(value["annotations"])};
  if (const Value* affinity = value.find("affinity")) {
    edit.affinity = node_affinity_in(*affinity);
    edit.pod_affinity = read_pod_affinity(*affinity, notes);
  }
  if (const Value* spread = value.find("topologySpreadConstraints"))
    edit.spread = read_spread(*spread, notes);
  read_if_given(value, "schedulerName", edit.scheduler_name, as_name);
  read_if_given(value, "priorityClassName", edit.priority_class_name, as_text);
  return edit;
}

std::vector<std::string> with_policy_keys(std::vector<std::string> keys) {
  keys.insert(keys.end(),
              {"runtime", "queue", "retries", "retryDelay", "checkpoint", "deadline", "timeout",
               "maxConcurrent", "spanSlowdown", "initializerRuntime", "service"});
  return keys;
}

JobPolicy read_policy(const Value& value) {
  JobPolicy policy;
  read_if_given(value, "runtime", policy.runtime, as_distribution);
  read_if_given(value, "queue", policy.queue, as_name);
  read_if_given(value, "priorityClassName", policy.priority_class_name, as_text);
  read_if_given(value, "retries", policy.retries, integer_in(0, limits::kRetries));
  read_if_given(value, "retryDelay", policy.retry_delay, as_duration);
  read_if_given(value, "checkpoint", policy.checkpoint, as_checkpoint);
  read_if_given(value, "deadline", policy.deadline, as_duration);
  read_if_given(value, "timeout", policy.timeout, as_positive_duration);
  read_if_given(value, "maxConcurrent", policy.max_concurrent, integer_in(1));
  read_if_given(value, "spanSlowdown", policy.span_slowdown, as_span_slowdown);
  read_if_given(value, "initializerRuntime", policy.initializer_runtime, as_duration);
  read_if_given(value, "service", policy.service, as_replica_curve);
  for (const char* key : {"arrivals", "count", "start", "runtime", "timeout", "maxConcurrent",
                          "spanSlowdown", "deadline", "retries", "trace", "workflow"}) {
    if (policy.service && value.find(key) != nullptr)
      value[key].refuse("but a service's replicas follow its curve, and never end", "remove it");
  }
  return policy;
}

Overlay read_overlay(const Value& value, Notes& notes) {
  value.allow_only(with_policy_keys(with_pod_keys({"name", "match"})));
  Overlay overlay{.origin = value.origin,
                  .match = as_match(value["match"]),
                  .pods = read_pod_edit(value, notes),
                  .policy = read_policy(value)};
  if (!overlay.match.role) return overlay;
  overlay.policy.priority_class_name.reset();
  for (const std::string& key : with_policy_keys({})) {
    if (const Value* setting = value.find(key)) {
      setting->refuse("but it belongs to whole jobs", "move it to an overlay that matches no role");
    }
  }
  return overlay;
}

}  // namespace muster
