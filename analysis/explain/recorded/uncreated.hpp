#pragma once

#include "analysis/explain/recorded/dumped_jobs.hpp"

namespace muster {

// Sets `uncreated` and `start_orders` by what the job's object asks for, and adds to `workload` a
// role of no replicas for each kind of pod that is missing. Returns why the API server would refuse
// such a pod, or else "". Requires: `job.object` is set, and `workload` has all of its pods.
[[nodiscard]] std::string add_uncreated_pods(DumpedJob& job, Workload& workload,
                                             const AdmissionControl& admission);

// Why the API server would refuse the pod, or else "".
[[nodiscard]] std::string refusal_of_pod(PodTemplate pod, const AdmissionControl& admission);

}  // namespace muster
