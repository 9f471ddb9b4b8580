#include "models/scenario/unmodelled.hpp"

#include <algorithm>

namespace muster {

std::vector<Unmodelled> unmodelled_for(const Workload& workload, const Scenario& scenario) {
  std::vector<Unmodelled> found = workload.unmodelled;
  for (const JobTemplate& job_template : workload.templates) {
    for (const Role& role : job_template.roles) {
      for (const std::string& what : role.pod.unmodelled) {
        if (std::ranges::find(found, what, &Unmodelled::what) == found.end())
          found.push_back({workload.origin, what});
      }
    }
  }
  for (const auto& [setting, bears_on] : scenario.unmodelled) {
    if (std::ranges::count(found, setting.what, &Unmodelled::what) == 0 &&
        bears_on(workload, scenario))
      found.push_back({setting.origin.source ? setting.origin : workload.origin, setting.what});
  }
  return found;
}

}  // namespace muster
