#include "import/objects/left_out.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "import/dumps/excerpt.hpp"
#include "import/experiments/fingerprint.hpp"
#include "import/objects/kinds.hpp"
#include "import/objects/scheduler_reader.hpp"
#include "import/workloads/job_objects.hpp"

namespace muster {
namespace {

// Kinds that describe or patch the pods of other objects, and ask for none themselves.
constexpr std::string_view kKindsWithoutPods =
    "*Class *Config *Configuration *Default *Definition *Policy *Preset *Revision *Runtime "
    "*Template Kustomization VerticalPodAutoscaler";

bool holds_pod_spec(const Value& value) {
  if (value.key == "containers" && value.is_list() && !value.items.empty())
    return value.items.front().is_map();
  return std::ranges::any_of(value.items, holds_pod_spec);
}

}  // namespace

LeftOutJob left_out_job(std::string name, const Value& description) {
  Fingerprint print;
  print.add(description);
  LeftOutJob job{.origin = description.origin,
                 .kind = "workload",
                 .name_space = "default",
                 .name = std::move(name),
                 .fingerprint = print.value()};
  if (description.find("kind") != nullptr) {
    job.kind = kind_of_object(description);
    job.name_space = name_of_object(description).name_space;
  }
  return job;
}

bool looks_like_a_job(const Value& object, const ObjectName& name) {
  if (const KindReader* known = find_unmodelled_kind(name)) return known->is_job;
  const std::vector<std::string> kinds = job_object_kinds();
  if (name.kind.ends_with("Job") || std::ranges::count(kinds, name.kind) > 0 ||
      typo_for(name.kind, kinds))
    return true;
  // The pods of a cluster's other controllers are in its dump.
  return !is_from_cluster(object) && !is_among(name.kind, kKindsWithoutPods) &&
         std::ranges::any_of(object.items, [](const Value& field) {
           return field.key == "spec" && holds_pod_spec(field);
         });
}

LeftOutJob job_of_unread_kind(std::string name, const Value& object) {
  LeftOutJob job = left_out_job(std::move(name), object);
  const std::string version = as_text(object["apiVersion"]);
  job.why = fmt::format("muster does not read the kind {}{}", job.kind,
                        version.empty() ? "" : " of " + version);
  const auto meant = typo_for(job.kind, job_object_kinds());
  job.remedy =
      meant && *meant != job.kind && find_unmodelled_kind(name_of_object(object)) == nullptr
          ? fmt::format("did you mean {}?", *meant)
          : "describe its pods as the roles of a gang, or waive not-checked for it";
  return job;
}

void leave_out_object(const std::string& name, const Value& object, const InputError& error,
                      Scenario& scenario) {
  LeftOutJob job = left_out_job(name, object);
  job.misspelt_keys = scenario.notes.take_misspelt_keys();
  if (object["metadata"].find("uid") == nullptr) {
    scenario.leave_out_or_throw(std::move(job), error);
    return;
  }
  // One unreadable job in a cluster's dump must not block questions about the rest.
  const Notes::Subject subject(scenario.notes, name_of_object(object).qualified());
  scenario.notes.warn_of_finding({}, in_quotes(name) + " is left out: " + error.what());
  job.why = error.fault();
  job.remedy = error.remedy();
  scenario.left_out.push_back(std::move(job));
}

bool is_cluster_kind(std::string_view kind) {
  if (kind == "Scenario") return true;
  if (kind.ends_with("List")) kind.remove_suffix(4);
  // Objects of these kinds come with single jobs.
  if (is_among(std::string(kind),
               "ConfigMap Deployment PersistentVolumeClaim Pod PodGroup StatefulSet"))
    return false;
  return std::ranges::any_of(kind_readers(), [&](const KindReader& each) {
    return each.kind == kind && each.read != nullptr;
  });
}

bool names_cluster_kind(std::string_view text) {
  for (std::size_t at = text.find("kind"); at != std::string_view::npos;
       at = text.find("kind", at + 1)) {
    const std::size_t start = text.find_first_not_of("\"': ", at + 4);
    if (start == std::string_view::npos) break;
    const std::size_t end = text.find_first_of("\"',} \r\n", start);
    if (is_cluster_kind(text.substr(start, end - start))) return true;
  }
  return std::ranges::any_of(scheduler_files(), [&](const SchedulerFile* file) {
    return text.find(file->key) != std::string_view::npos ||
           (!file->top_key.empty() && text.starts_with(file->top_key));
  });
}

}  // namespace muster
