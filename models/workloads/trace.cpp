#include "models/workloads/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/limits.hpp"

namespace muster {
namespace {

// The share of a job that one full pod takes, as a fraction.
struct Share {
  Int128 part = 1;
  Int128 whole = 1;
};

// The resource that needs the most pods decides.
Share share_of_full_pod(const ResourceList& size, const ResourceList& split_into) {
  Share share;
  double smallest = 1;
  for (const auto& [resource, most] : split_into) {
    const Share candidate{most.in_thousandths(), amount_of(size, resource).in_thousandths()};
    if (candidate.whole <= candidate.part) continue;
    const double ratio = static_cast<double>(candidate.part) / static_cast<double>(candidate.whole);
    if (ratio >= smallest) continue;
    smallest = ratio;
    share = candidate;
  }
  return share;
}

// `share` of each resource: to the thousandth for CPUs, and in whole units for the rest.
ResourceList portion(const ResourceList& size, Share share) {
  ResourceList part;
  for (const auto& [resource, amount] : size) {
    const Int128 step = resource == kCpuName ? 1 : 1000;
    const Int128 divisor = share.whole * step;
    const Int128 steps = (amount.in_thousandths() * share.part + divisor - 1) / divisor;
    part[resource] = Quantity::thousandths(steps * step);
  }
  return part;
}

Role workers(int replicas, ResourceList requests) {
  Role role{.name = "worker", .replicas = replicas};
  role.pod.main_container().requests = std::move(requests);
  return role;
}

JobForm form_of(const TraceJob& job, const Trace& trace) {
  const Share share = share_of_full_pod(job.size, trace.split_into);
  const Int128 full = share.whole / share.part;
  const Int128 rest = share.whole % share.part;
  if (full >= limits::kPodsPerJob) {
    throw InputError(trace.file.at_line(job.line),
                     fmt::format("this job would have more than {} pods", limits::kPodsPerJob),
                     "check its size and the units of splitInto");
  }
  JobForm form{.roles = {workers(static_cast<int>(full), portion(job.size, share))},
               .group = GroupRule::of_volcano_job()};
  if (rest > 0) form.roles.push_back(workers(1, portion(job.size, {rest, share.whole})));
  form.min_workers = form.workers();
  return form;
}

struct Replay {
  std::vector<JobForm> forms;
  std::map<ResourceList, int> form_by_size;
  Submissions submissions;
};

}  // namespace

std::vector<Workload> trace_workloads(const Trace& trace, const Workload& base) {
  const Millis first = std::ranges::min_element(trace.jobs, {}, &TraceJob::submitted)->submitted;
  std::map<std::string, Replay> replays;
  for (const TraceJob& job : trace.jobs) {
    if (job.submitted - first > kLongestDuration) {
      throw InputError(trace.file.at_line(job.line),
                       fmt::format("this job comes over {} years after the first", limits::kYears),
                       "check the submit column and its unit");
    }
    Replay& replay = replays[job.group];
    const auto [at, is_new] = replay.form_by_size.try_emplace(job.size, replay.forms.size());
    if (is_new) replay.forms.push_back(form_of(job, trace));
    replay.submissions.push_back(
        {job.submitted - first, job.runtime, at->second, job.recorded_wait});
  }
  std::vector<Workload> workloads;
  for (auto& [group, replay] : replays) {
    std::ranges::stable_sort(replay.submissions, {}, &Submission::time);
    Workload& workload = workloads.emplace_back(base);
    if (trace.grouped) workload.name += "-" + (group.empty() ? "none" : group);
    workload.forms = std::move(replay.forms);
    workload.arrivals.pattern = std::move(replay.submissions);
  }
  return workloads;
}

}  // namespace muster
