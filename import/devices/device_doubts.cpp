#include "import/devices/device_doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "import/devices/claim_users.hpp"
#include "import/objects/job_scopes.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/routing.hpp"

namespace muster {
namespace {

template <typename Visit>
void for_each_claiming_pod(Scenario& scenario, Visit visit) {
  for (Workload* workload : scenario.all_workloads()) {
    bind_claims_of(*workload, scenario.admission.devices);
    for (JobTemplate& job_template : workload->templates) {
      for (Role& role : job_template.roles) {
        if (role.pod.devices.is_bound && role.pod.devices.demand != DeviceDemand())
          visit(*workload, role.pod);
      }
    }
  }
}

bool has_pods_to_place(const Workload& workload) {
  return !workload.existing ||
         std::ranges::count(workload.existing->pods, ExistingPod::State::kPending,
                            &ExistingPod::state) > 0;
}

// A dump is one file, so a warning about one of its jobs must name the job.
std::string title_in_warnings(const Workload& workload) {
  if (!workload.existing) return "";
  const std::vector<ExistingPod>& pods = workload.existing->pods;
  return pods.size() == 1 ? fmt::format("pod {}/{}", workload.name_space, pods.front().name)
                          : "job " + qualified_name_of(workload);
}

// muster's queues share out and reclaim every resource of a node, whereas the real ones do not see
// claims as requests. That makes no difference within one queue and one priority.
void doubt_queues_of(const SchedulerPlugin& plugin, Scenario& scenario) {
  const JobScope is_its_job = jobs_placed_by(plugin.traits.name);
  std::set<std::pair<std::string, std::string>> rivals;
  for_each_claiming_pod(scenario, [&](const Workload& workload, const PodTemplate& pod) {
    if (is_its_job(workload, scenario))
      rivals.emplace(queue_of(workload, scenario), pod.priority_class_name);
  });
  if (&plugin != &default_gang_scheduler()) {
    add_device_doubt(fmt::format("a claim for devices under {}", plugin.traits.title), is_its_job,
                     scenario);
  } else if (rivals.size() > 1) {
    add_device_doubt(
        fmt::format("the way in which {} shares claimed devices among queues and priorities",
                    plugin.traits.title),
        is_its_job, scenario);
  }
}

}  // namespace

void add_device_doubt(const std::string& what, const JobScope& jobs, Scenario& scenario) {
  for_each_claiming_pod(scenario, [&](const Workload& workload, PodTemplate& pod) {
    if (pod.devices.takes_any() && has_pods_to_place(workload) && jobs(workload, scenario))
      add_device_demand(pod, {.doubts = {what}, .spoils_run = true});
  });
}

void note_device_doubts(Scenario& scenario) {
  for (const SchedulerPlugin* plugin : scheduler_plugins()) {
    if (plugin->traits.has_queues && !plugin->traits.is_admitter())
      doubt_queues_of(*plugin, scenario);
  }
  for_each_claiming_pod(scenario, [&](const Workload& workload, const PodTemplate& pod) {
    const Notes::Subject subject(scenario.notes, qualified_name_of(workload),
                                 title_in_warnings(workload));
    const DeviceDemand& demand = pod.devices.demand;
    for (const std::string& what : demand.doubts)
      scenario.notes.warn(workload.origin, what + " is not modelled");
    if (!demand.fault.empty())
      scenario.notes.warn_of_finding(workload.origin,
                                     "a pod can run on no node, because " + demand.fault);
    if (pod.devices.takes_any() && scenario.autoscaling.kind != Autoscaling::Kind::kNone) {
      scenario.notes.warn({},
                          "an autoscaler's view of claims is not modelled; here it adds nodes for "
                          "them only to the pools that have devices");
    }
  });
}

}  // namespace muster
