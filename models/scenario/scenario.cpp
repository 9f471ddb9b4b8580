#include "models/scenario/scenario.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace muster {

Labels SchedulerSettings::labels_of(const std::string& name_space) const {
  const auto known = namespaces.find(name_space);
  Labels labels = known == namespaces.end() ? Labels() : known->second;
  labels.emplace("kubernetes.io/metadata.name", name_space);
  return labels;
}

void Scenario::refuse_for_lack(std::string_view things, std::string_view remedy) const {
  std::vector<std::string> causes;
  causes.reserve(empty_files.size() + skipped.size());
  for (const std::string& file : empty_files) causes.push_back(file + " is empty");
  for (const auto& [kind, count] : skipped)
    causes.push_back(fmt::format("{} {} skipped", count, kind));
  const std::string aside = causes.empty() ? "" : " (" + joined(causes, ", ") + ")";
  throw InputError(origin, fmt::format("there are no {}{}", things, aside), remedy);
}

void Scenario::leave_out_or_throw(LeftOutJob job, const InputError& error) {
  const Origin& place = error.origin();
  const bool is_flag = place.source && place.line == 0 && place.source->starts_with("--");
  if (read_for != ReadFor::kCheck || is_flag) throw InputError(error);
  if (place.source) job.origin = place;
  job.why = error.fault();
  job.remedy = error.remedy();
  job.error = error;
  left_out.push_back(std::move(job));
}

std::vector<Workload*> Scenario::all_workloads() {
  std::vector<Workload*> all;
  for (auto* list : {&workloads, &background}) {
    for (Workload& workload : *list) all.push_back(&workload);
  }
  return all;
}

}  // namespace muster
