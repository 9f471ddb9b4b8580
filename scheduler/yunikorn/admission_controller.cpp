#include "scheduler/yunikorn/admission_controller.hpp"

#include <algorithm>
#include <regex>

#include "base/text.hpp"
#include "document/scalars.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster::yunikorn {
namespace {

constexpr std::string_view kFilterPrefix = "admissionController.filtering.";

std::vector<std::regex> as_patterns(const Value& setting) {
  constexpr std::size_t kLongestPattern = 1000;
  std::vector<std::regex> patterns;
  for (const std::string_view part : split(setting.text, ',')) {
    if (trimmed(part).empty()) continue;
    if (part.size() > kLongestPattern)
      setting.refuse("which is too long", "part it into several, with commas between");
    try {
      patterns.emplace_back(std::string(trimmed(part)));
    } catch (const std::regex_error&) {
      setting.refuse("which is no list of regular expressions", "write it like ^a$,^team-");
    }
  }
  return patterns;
}

// A namespace passes if it matches the first list, or that is empty, and does not match the second.
class NamespaceFilter {
 public:
  NamespaceFilter(const Value& included, const Value& excluded, std::map<std::string, bool> known)
      : included_(as_patterns(included)),
        excluded_(as_patterns(excluded)),
        known_(std::move(known)) {}

  bool passes(const std::string& name) {
    const auto matches = [&](const std::regex& each) { return std::regex_search(name, each); };
    const auto [entry, is_new] = known_.try_emplace(name);
    if (is_new) {
      entry->second = (included_.empty() || std::ranges::any_of(included_, matches)) &&
                      std::ranges::none_of(excluded_, matches);
    }
    return entry->second;
  }

 private:
  std::vector<std::regex> included_;
  std::vector<std::regex> excluded_;
  std::map<std::string, bool> known_;
};

// The controller overwrites any schedulerName. The scenario's `scheduler` is the user's own word on
// where pods without one go, so it still counts.
void redirect(Workload& workload, bool gets_labels, const Scenario& scenario) {
  bool lacks_id = false;
  for (JobTemplate& job_template : workload.templates) {
    for (Role& role : job_template.roles) {
      if (role.pod.scheduler_name.empty() && scenario.scheduler.origin.source) continue;
      role.pod.scheduler_name = kName;
      role.credit({"YuniKorn's admission controller"});
      // A driver labels its own pods with an ID.
      lacks_id |= !job_template.allocation && application_id(role.pod).empty();
    }
  }
  // What becomes of such a pod depends on how YuniKorn is deployed.
  if (lacks_id && !gets_labels) {
    workload.unmodelled.push_back(
        {workload.origin, "a pod that YuniKorn's admission controller gives no application ID"});
  }
}

}  // namespace

void read_admission_settings(const Value& config_map, SchedulerSettings& settings) {
  const bool gives_way = name_of_object(config_map).name == "yunikorn-defaults";
  for (const Value& entry : config_map["data"].map()) {
    if (!entry.key.starts_with("admissionController.")) continue;
    AdmissionController& controller = settings.plugins.edit<AdmissionController>();
    controller.is_installed = true;
    if (!entry.key.starts_with(kFilterPrefix)) continue;
    const auto [known, is_new] =
        controller.filters.try_emplace(entry.key.substr(kFilterPrefix.size()));
    if (is_new || !gives_way) known->second = entry;
  }
}

void read_admission_annotations(const Value& name_space, SchedulerSettings& settings) {
  const Value& annotations = name_space["metadata"]["annotations"];
  const auto read = [&](std::string_view key, auto AdmissionController::* answers) {
    if (const Value* given = annotations.find(key)) {
      (settings.plugins.edit<AdmissionController>().*answers)[required_name(name_space)] =
          as_text(*given) == "true";
    }
  };
  read(kEnableKey, &AdmissionController::takes_namespace);
  read(kGenerateIdKey, &AdmissionController::labels_namespace);
}

void apply_admission_controller(Scenario& scenario) {
  AdmissionController controller = scenario.settings.plugins.get<AdmissionController>();
  if (!controller.is_installed) return;
  auto& filters = controller.filters;
  filters.try_emplace("bypassNamespaces", Value::scalar({}, "", "^kube-system$"));
  NamespaceFilter taken(filters["processNamespaces"], filters["bypassNamespaces"],
                        controller.takes_namespace);
  NamespaceFilter labelled(filters["labelNamespaces"], filters["noLabelNamespaces"],
                           controller.labels_namespace);
  for (Workload* workload : scenario.all_workloads()) {
    if (!workload->existing && taken.passes(workload->name_space))
      redirect(*workload, labelled.passes(workload->name_space), scenario);
  }
}

}  // namespace muster::yunikorn
