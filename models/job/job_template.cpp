#include "models/job/job_template.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "models/job/trace.hpp"
#include "models/kube/devices.hpp"

namespace muster {

int RoleCounts::short_of(const RoleCounts& wanted) const {
  return std::max(0, wanted.workers - workers) + std::max(0, wanted.coordinators - coordinators) +
         std::max(0, wanted.auxiliaries - auxiliaries);
}

RoleCounts JobTemplate::role_counts() const {
  RoleCounts count;
  for (const Role& role : roles) count[role.kind] += role.replicas;
  return count;
}

int JobTemplate::initializers() const {
  int pods = 0;
  for (const Role& role : roles) pods += role.is_initializer ? role.replicas : 0;
  return pods;
}

int JobTemplate::full_size() const {
  return std::max(1, allocation && allocation->dynamic ? allocation->dynamic->most : workers());
}

RoleCounts JobTemplate::minimum_to_start() const {
  RoleCounts awaited;
  const int last = last_start_order();
  for (const Role& role : roles)
    awaited[role.kind] += role.start_order < last && !role.is_initializer ? role.replicas : 0;
  return {std::max(min_workers, awaited.workers), role_counts().coordinators, awaited.auxiliaries};
}

int JobTemplate::last_start_order() const {
  return roles.empty() ? 0 : std::ranges::max_element(roles, {}, &Role::start_order)->start_order;
}

ResourceList requests_of(const JobTemplate& job_template) {
  ResourceList sum;
  for (const Role& role : job_template.roles) {
    if (role.replicas > 0) add_to(sum, requests_of(role.pod), role.replicas);
  }
  return sum;
}

ResourceList full_requests_of(const JobTemplate& job_template) {
  ResourceList requests = requests_of(job_template);
  if (job_template.allocation)
    add_to(requests, requests_of(job_template.roles.back().pod),
           job_template.full_size() - job_template.workers());
  return requests;
}

namespace {

// A GPU has seven slices of MIG, and a profile such as mig-3g.40gb takes the first number of them.
int thousandths_of_gpu_in(std::string_view resource) {
  constexpr std::string_view kMig = "nvidia.com/mig-";
  if (resource.starts_with(kMig))
    return static_cast<int>(parse_integer(resource.substr(kMig.size(), 1)).value_or(1)) * 1000 / 7;
  const bool is_whole = resource.ends_with("/gpu") || resource.ends_with("/gpu.shared") ||
                        resource.ends_with("/vgpu-number");
  return is_whole ? 1000 : 0;
}

}  // namespace

double gpus_of(const JobTemplate& job_template) {
  Int128 millionths = 0;
  // An extended resource that a DeviceClass backs is among the claimed devices too.
  Int128 claimed = 0;
  for (const auto& [resource, amount] : full_requests_of(job_template)) {
    if (resource == kGpuThousandths) millionths += amount.in_thousandths();
    millionths += amount.in_thousandths() * thousandths_of_gpu_in(resource);
    if (is_claimed_gpu(resource)) claimed += amount.in_thousandths() * 1000;
  }
  return static_cast<double>(std::max(millionths, claimed)) / 1e6;
}

void check_size(const JobTemplate& job_template, const Origin& origin) {
  std::int64_t pods = 0;
  for (const Role& role : job_template.roles) pods += role.replicas;
  if (pods == 0)
    throw InputError(origin, "this job has no pods", "give a role at least one replica");
  if (pods <= limits::kPodsPerJob) return;
  throw InputError(origin, fmt::format("this job has more than {} pods", limits::kPodsPerJob),
                   "lower the replicas");
}

}  // namespace muster
