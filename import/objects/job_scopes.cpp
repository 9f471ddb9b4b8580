#include "import/objects/job_scopes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scheduler/core/registry.hpp"
#include "scheduler/core/routing.hpp"

namespace muster {
namespace {

template <typename Predicate>
bool has_pod_that(const Workload& workload, const Predicate& matches) {
  return std::ranges::any_of(workload.templates, [&](const JobTemplate& job_template) {
    return std::ranges::any_of(job_template.roles, matches, &Role::pod);
  });
}

// A pod can ask for a profile, or for a scheduler by the name that muster gives it.
std::string profile_named_by(const PodTemplate& pod, const Scenario& scenario) {
  const std::string& name =
      pod.scheduler_name.empty() ? scenario.scheduler.name : pod.scheduler_name;
  const bool is_profile =
      std::ranges::count(scenario.settings.profiles, name, &KubeProfile::name) > 0;
  return is_profile ? name : std::string(kDefaultSchedulerName);
}

}  // namespace

JobScope both(JobScope one, JobScope other) {
  return [one = std::move(one), other = std::move(other)](const Workload& workload,
                                                          const Scenario& scenario) {
    return one(workload, scenario) && other(workload, scenario);
  };
}

JobScope jobs_with_pod(std::function<bool(const PodTemplate&)> matches) {
  return [matches = std::move(matches)](const Workload& workload, const Scenario&) {
    return has_pod_that(workload, matches);
  };
}

JobScope jobs_in_namespace(std::string name_space) {
  return [name_space = std::move(name_space)](const Workload& workload, const Scenario&) {
    return workload.name_space == name_space;
  };
}

JobScope jobs_requesting(std::string pattern) {
  return jobs_with_pod([pattern = std::move(pattern)](const PodTemplate& pod) {
    return std::ranges::any_of(requests_of(pod), [&](const auto& request) {
      return !request.second.is_zero() && glob_matches(pattern, request.first);
    });
  });
}

JobScope jobs_placed_by(std::string_view scheduler) {
  return [scheduler](const Workload& workload, const Scenario& scenario) {
    return has_pod_that(workload, [&](const PodTemplate& pod) {
      const auto placer = placer_for(pod, workload, scenario);
      return placer && traits_of(*placer).name == scheduler;
    });
  };
}

JobScope jobs_of_profile(std::string profile) {
  return [profile = std::move(profile)](const Workload& workload, const Scenario& scenario) {
    return has_pod_that(workload, [&](const PodTemplate& pod) {
      const auto placer = placer_for(pod, workload, scenario);
      return placer && traits_of(*placer).is_kube_scheduler &&
             profile_named_by(pod, scenario) == profile;
    });
  };
}

JobScope jobs_awaiting(std::string_view admitter) {
  return [admitter](const Workload& workload, const Scenario& scenario) {
    if (workload.existing && workload.existing->is_admitted) return false;
    return has_pod_that(workload, [&](const PodTemplate& pod) {
      const auto own = admitter_for(pod, workload, scenario);
      return own && traits_of(*own).name == admitter;
    });
  };
}

JobScope jobs_of_group(std::string name_space, std::string name) {
  return both(jobs_in_namespace(std::move(name_space)),
              [name = std::move(name)](const Workload& workload, const Scenario&) {
                if (const auto& job = workload.existing) {
                  return (job->group && job->group->name == name) ||
                         (job->admission && job->admission->name == name);
                }
                return has_pod_that(workload, [&](const PodTemplate& pod) {
                  return std::ranges::any_of(scheduler_plugins(), [&](const auto* plugin) {
                    return plugin->group_named_by(pod) == name;
                  });
                });
              });
}

}  // namespace muster
