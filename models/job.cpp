#include "models/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/limits.hpp"

namespace muster {

int Headcount::short_of(const Headcount& wanted) const {
  return std::max(0, wanted.workers - workers) + std::max(0, wanted.servers - servers) +
         std::max(0, wanted.attendants - attendants);
}

Headcount JobForm::headcount() const {
  Headcount count;
  for (const Role& role : roles) count[role.duty] += role.replicas;
  return count;
}

int JobForm::full_size() const {
  return std::max(1, allocation && allocation->dynamic ? allocation->dynamic->most : workers());
}

Headcount JobForm::minimum_to_start() const {
  Headcount awaited;
  const int last = last_wave();
  for (const Role& role : roles) awaited[role.duty] += role.wave < last ? role.replicas : 0;
  return {std::max(min_workers, awaited.workers), headcount().servers, awaited.attendants};
}

int JobForm::last_wave() const {
  return roles.empty() ? 0 : std::ranges::max_element(roles, {}, &Role::wave)->wave;
}

ResourceList requests_of(const JobForm& form) {
  ResourceList sum;
  for (const Role& role : form.roles) {
    if (role.replicas > 0) add_to(sum, requests_of(role.pod), role.replicas);
  }
  return sum;
}

void check_size(const JobForm& form, const Origin& origin) {
  std::int64_t pods = 0;
  for (const Role& role : form.roles) pods += role.replicas;
  if (pods == 0)
    throw InputError(origin, "this job has no pods", "give a role at least one replica");
  if (pods <= limits::kPodsPerJob) return;
  throw InputError(origin, fmt::format("this job has more than {} pods", limits::kPodsPerJob),
                   "lower the replicas");
}

}  // namespace muster
