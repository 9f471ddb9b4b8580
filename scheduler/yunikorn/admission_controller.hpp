#pragma once

#include <map>
#include <string>
#include <string_view>

#include "import/objects/kinds.hpp"

// YuniKorn's admission controller, which rewrites the schedulerName of new pods.
namespace muster::yunikorn {

inline constexpr std::string_view kEnableKey = "yunikorn.apache.org/namespace.enableYuniKorn";
inline constexpr std::string_view kGenerateIdKey = "yunikorn.apache.org/namespace.generateAppId";

struct AdmissionController {
  // Whether its Deployment, or one of its settings, is among the inputs.
  bool is_installed = false;
  // The settings under admissionController.filtering, by the rest of their keys.
  std::map<std::string, Value, std::less<>> filters;
  // What the annotations of Namespaces say, which outranks the filters.
  std::map<std::string, bool> takes_namespace;
  std::map<std::string, bool> labels_namespace;
};

void read_admission_settings(const Value& config_map, SchedulerSettings& settings);
void read_admission_annotations(const Value& name_space, SchedulerSettings& settings);

// Throws InputError for a filter that is no regular expression.
void apply_admission_controller(Scenario& scenario);

}  // namespace muster::yunikorn
