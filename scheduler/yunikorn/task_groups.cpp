#include "scheduler/yunikorn/task_groups.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "document/json.hpp"
#include "document/scalars.hpp"
#include "import/objects/pod_reader.hpp"
#include "import/redaction/redaction.hpp"
#include "scheduler/yunikorn/plugin.hpp"

namespace muster::yunikorn {
namespace {

// The annotation's value on the first role that has it.
std::string annotation_in(const JobTemplate& job_template, std::string_view key) {
  for (const Role& role : job_template.roles) {
    if (const auto found = role.pod.annotations.find(key); found != role.pod.annotations.end())
      return found->second;
  }
  return "";
}

std::vector<TaskGroup> as_task_groups(const std::string& text, Notes& notes) {
  std::vector<TaskGroup> groups;
  int members = 0;
  for (const Value& list : parse_json(text, {})) {
    for (const Value& entry : list.list()) {
      TaskGroup group{as_name(entry.require("name")),
                      as_integer(entry.require("minMember"), 1, limits::kPodsPerJob - members),
                      read_pod(entry.only({"nodeSelector", "tolerations", "affinity",
                                           "topologySpreadConstraints"}),
                               notes)};
      group.placeholder.labels = as_labels(entry["labels"]);
      group.placeholder.annotations = as_labels(entry["annotations"]);
      group.placeholder.main_container().requests = as_resources(entry.require("minResource"));
      members += group.members;
      groups.push_back(std::move(group));
    }
  }
  return groups;
}

}  // namespace

void read_task_groups(Workload& workload, Notes& notes) {
  for (JobTemplate& job_template : workload.templates) {
    // This call is for its warnings, which a job gets under any scheduler.
    gang_policy_of(job_template, workload.origin, notes);
    const std::string text = annotation_in(job_template, kTaskGroupsKey);
    try {
      if (!text.empty()) job_template.group.task_groups = as_task_groups(text, notes);
    } catch (const InputError& error) {
      notes.warn(workload.origin, fmt::format("{} of {} is left out: {}", kTaskGroupsKey,
                                              in_quotes(workload.name), error.what()));
    }
    // From here on, the pods keep the annotation only for `render` to print.
    for (Role& role : job_template.roles) {
      Labels& annotations = role.pod.annotations;
      if (const auto found = annotations.find(kTaskGroupsKey); found != annotations.end())
        found->second = redacted_task_groups(found->second);
    }
  }
}

GangPolicy gang_policy_of(const JobTemplate& job_template, const Origin& origin, Notes& notes) {
  GangPolicy policy;
  const std::string text = annotation_in(job_template, kGangPolicyKey);
  for (const std::string_view word : words(text)) {
    const auto parts = split(word, '=');
    const auto seconds = parse_integer(parts.back());
    if (parts.front() == "placeholderTimeoutInSeconds" && seconds >= 0 &&
        seconds <= kLongestDuration / kSecond) {
      if (*seconds > 0) policy.placeholder_timeout = *seconds * kSecond;
    } else if (word == "gangSchedulingStyle=Hard" || word == "gangSchedulingStyle=Soft") {
      policy.fails_on_timeout = parts.back() == "Hard";
    } else {
      notes.warn(origin, fmt::format("YuniKorn ignores {} in {}", in_quotes(value_part(word)),
                                     kGangPolicyKey));
    }
  }
  return policy;
}

}  // namespace muster::yunikorn
