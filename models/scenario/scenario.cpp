#include "models/scenario/scenario.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace muster {

void Scenario::refuse_for_lack(std::string_view things, std::string_view remedy) const {
  std::vector<std::string> causes;
  causes.reserve(empty_files.size() + skipped.size());
  for (const std::string& file : empty_files) causes.push_back(file + " is empty");
  for (const auto& [kind, count] : skipped)
    causes.push_back(fmt::format("{} {} skipped", count, kind));
  const std::string aside = causes.empty() ? "" : " (" + joined(causes, ", ") + ")";
  throw InputError(origin, fmt::format("there are no {}{}", things, aside), remedy);
}

std::vector<Workload*> Scenario::all_workloads() {
  std::vector<Workload*> all;
  for (auto* list : {&workloads, &background}) {
    for (Workload& workload : *list) all.push_back(&workload);
  }
  return all;
}

}  // namespace muster
