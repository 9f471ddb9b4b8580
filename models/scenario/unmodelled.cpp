#include "models/scenario/unmodelled.hpp"

#include <algorithm>

namespace muster {

std::vector<Unmodelled> unmodelled_for(const Workload& workload, const Scenario& /*scenario*/) {
  std::vector<Unmodelled> found = workload.unmodelled;
  for (const JobTemplate& job_template : workload.templates) {
    for (const Role& role : job_template.roles) {
      for (const std::string& what : role.pod.unmodelled) {
        if (std::ranges::find(found, what, &Unmodelled::what) == found.end())
          found.push_back({workload.origin, what});
      }
    }
  }
  return found;
}

}  // namespace muster
