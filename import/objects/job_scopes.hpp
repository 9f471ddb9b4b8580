#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "models/scenario/scenario.hpp"

// The jobs that a setting of the cluster can bear on. `explain` gives no verdict on a job in the
// scope of a setting that is not modelled, so each scope must be as narrow as the setting allows.
namespace muster {

[[nodiscard]] JobScope both(JobScope one, JobScope other);

[[nodiscard]] JobScope jobs_with_pod(std::function<bool(const PodTemplate&)> matches);
[[nodiscard]] JobScope jobs_in_namespace(std::string name_space);
// `pattern` is a glob pattern for the resource's name.
[[nodiscard]] JobScope jobs_requesting(std::string pattern);

// `scheduler` is a name in the registry.
[[nodiscard]] JobScope jobs_placed_by(std::string_view scheduler);
// The jobs that this profile of kube-scheduler places, with or without a gang plugin.
[[nodiscard]] JobScope jobs_of_profile(std::string profile);
// The jobs that an admitter has yet to let start.
[[nodiscard]] JobScope jobs_awaiting(std::string_view admitter);
// The job that a dump has this PodGroup or admitter's record for, and those whose pods name it.
[[nodiscard]] JobScope jobs_of_group(std::string name_space, std::string name);

}  // namespace muster
