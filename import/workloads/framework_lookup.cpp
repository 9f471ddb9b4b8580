#include "import/workloads/framework_lookup.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/maps.hpp"
#include "base/text.hpp"

namespace muster {
namespace {

template <typename Predicate>
const LogFormat* first_log_format(Predicate matches) {
  const auto found = std::ranges::find_if(log_formats(), matches);
  return found == log_formats().end() ? nullptr : &*found;
}

bool is_framework_role(std::string_view role, std::string_view PodRecognitionRules::* which) {
  return !role.empty() && std::ranges::any_of(frameworks(), [&](const Framework* each) {
    return each->pods.*which == role;
  });
}

bool is_framework_key(std::string_view key,
                      std::vector<std::string_view> PodRecognitionRules::* which) {
  return std::ranges::any_of(frameworks(), [&](const Framework* each) {
    return std::ranges::count(each->pods.*which, key) > 0;
  });
}

}  // namespace

const std::vector<JobKind>& job_kinds() {
  static const std::vector<JobKind> kinds = [] {
    std::vector<JobKind> all;
    for (const Framework* framework : frameworks()) append_to(all, framework->inputs.job_kinds);
    std::ranges::sort(all, {},
                      [](const JobKind& each) { return std::pair(each.group, each.kind); });
    return all;
  }();
  return kinds;
}

const JobKind* find_job_kind(const ObjectName& name) {
  for (const JobKind& each : job_kinds()) {
    const bool is_in_group = name.group.empty() ? !each.needs_group : each.group == name.group;
    if (each.kind == name.kind && is_in_group) return &each;
  }
  return nullptr;
}

const ScheduleKind* find_schedule_kind(const ObjectName& name) {
  for (const Framework* framework : frameworks()) {
    const auto& schedule = framework->inputs.schedule;
    if (schedule && schedule->kind == name.kind &&
        (name.group.empty() || schedule->group == name.group))
      return &*schedule;
  }
  return nullptr;
}

const WorkflowKind* find_workflow_kind(const ObjectName& name) {
  for (const Framework* framework : frameworks()) {
    for (const WorkflowKind& each : framework->inputs.workflow_kinds) {
      if (each.kind == name.kind && (name.group.empty() || each.group == name.group)) return &each;
    }
  }
  return nullptr;
}

const ReferencedKind* find_referenced_kind(std::string_view kind) {
  for (const Framework* framework : frameworks()) {
    for (const ReferencedKind& each : framework->inputs.referenced_kinds) {
      if (each.kind == kind) return &each;
    }
  }
  return nullptr;
}

bool is_referring_kind(const std::string& kind) {
  const JobKind* job = find_job_kind({.kind = kind});
  return job != nullptr && job->refers_to != nullptr;
}

std::vector<FrameworkSettings> platforms() {
  std::vector<FrameworkSettings> all;
  for (const Framework* framework : frameworks()) {
    if (framework->inputs.platform) all.push_back(*framework->inputs.platform);
  }
  return all;
}

std::string_view platform_configured_by(const ObjectName& config_map) {
  for (const FrameworkSettings& platform : platforms()) {
    const std::string_view word = platform.config_map_word;
    if (!word.empty() && config_map.qualified().find(word) != std::string::npos) return word;
  }
  return "";
}

const std::vector<LogFormat>& log_formats() {
  static const std::vector<LogFormat> formats = [] {
    std::vector<LogFormat> all;
    for (const Framework* framework : frameworks()) append_to(all, framework->inputs.log_formats);
    return all;
  }();
  return formats;
}

const LogFormat* find_log_format(std::string_view name) {
  return first_log_format([&](const LogFormat& each) { return each.name == name; });
}

const LogFormat* format_of_log_folder(const std::string& path) {
  return first_log_format([&](const LogFormat& each) { return each.is_log_folder(path); });
}

const LogFormat* format_of_logs_at(const std::string& path) {
  return first_log_format(
      [&](const LogFormat& each) { return each.is_log(path) || each.is_log_folder(path); });
}

JoinedJob joined_job_of(const Labels& labels) {
  for (const Framework* framework : frameworks()) {
    const PodRecognitionRules& rules = framework->pods;
    const auto object = rules.joins_owners ? labels.find(rules.job_object_label) : labels.end();
    if (object == labels.end()) continue;
    if (rules.replica_label.empty()) return {object->second, object->second};
    if (const auto replica = labels.find(rules.replica_label); replica != labels.end())
      return {object->second, object->second + "-" + replica->second};
  }
  return {};
}

const std::string* find_framework_role(const Labels& labels) {
  for (const Framework* framework : frameworks()) {
    if (framework->pods.role_label.empty()) continue;
    const auto found = labels.find(std::string(framework->pods.role_label));
    if (found != labels.end()) return &found->second;
  }
  return nullptr;
}

bool is_driver_role(std::string_view role) {
  return is_framework_role(role, &PodRecognitionRules::driver_role);
}

bool is_executor_role(std::string_view role) {
  return is_framework_role(role, &PodRecognitionRules::executor_role);
}

bool is_reusable_framework_key(std::string_view key) {
  return is_framework_key(key, &PodRecognitionRules::reusable_scheduling_keys);
}

bool is_framework_job_key(std::string_view key) {
  return is_framework_key(key, &PodRecognitionRules::job_scheduling_keys);
}

// Operators differ in where they put the phase, and in the words that they use.
bool has_ended(const Value& status) {
  std::vector<std::string> phases;
  for (const Framework* framework : frameworks()) {
    if (framework->status.phase != nullptr) phases.push_back(framework->status.phase(status));
  }
  for (const Value& condition : status["conditions"].list()) {
    if (lower_case(condition["status"].text) == "true") phases.push_back(condition["type"].text);
  }
  const std::set<std::string> endings = {"aborted",   "complete",   "completed",
                                         "failed",    "stopped",    "submission_failed",
                                         "succeeded", "successful", "terminated"};
  return std::ranges::any_of(
      phases, [&](const auto& phase) { return endings.contains(lower_case(phase)); });
}

}  // namespace muster
