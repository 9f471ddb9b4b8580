#pragma once

#include "analysis/explain/explained_cluster.hpp"

namespace muster {

// Whether the subject would be placed now, found by a dry run of the real schedulers with all other
// pending pods. Returns kNeverFits if placing it takes more than preemption.
[[nodiscard]] Verdict present_verdict(const ExplainContext& context);
// The last reason that a scheduler gives for refusing the subject in that dry run.
[[nodiscard]] Refusal present_refusal(const ExplainContext& context);

// Like present_verdict, but goes on to try new nodes and then the end of other jobs, and finds the
// root cause. Only a single subject is told which jobs must end, as that takes many dry runs.
[[nodiscard]] std::vector<Verdict> verdicts_of(const ExplainedCluster& explained,
                                               const Subjects& subjects);

}  // namespace muster
