#pragma once

#include "analysis/explain/recorded/dumped_jobs.hpp"

namespace muster {

// Puts what the cluster itself said of the job beside muster's verdict.
void add_recorded_messages(const DumpedJob& job, const ClusterStatus& status, Verdict& verdict);

// Compares the verdict of a dry run with what the cluster said and did. Where the two disagree,
// something is at work that muster does not see, so the verdict becomes unknown. If `question` is
// about a changed or a later cluster, only what no such change could cure counts.
void reconcile_with_cluster(const DumpedJob& job, const Scenario& scenario,
                            const ExplainQuestion& question, Verdict& verdict);

}  // namespace muster
