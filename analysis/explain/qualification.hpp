#pragma once

#include <set>
#include <string>

#include "analysis/explain/explained_cluster.hpp"

// What an answer adds to the verdict of the dry runs, for one subject as for the whole cluster.
namespace muster {

// The verdict with what the cluster itself said. It is unknown where the two disagree, or where
// something that muster does not know or model could overturn it.
[[nodiscard]] Verdict qualified(Verdict verdict, const ExplainContext& subject,
                                const ExplainQuestion& question);

// Requires: the job has a hold, or pods that are starting.
[[nodiscard]] Verdict verdict_from_status(const DumpedJob& job, const ClusterStatus& status);

// Whether the subject will not start by itself soon, for a cause that a re-run can test.
[[nodiscard]] bool needs_a_fix(const Verdict& verdict);

// The names under which warnings about the subject are filed. See Notes::Subject.
[[nodiscard]] std::set<std::string> warning_subjects_of(const ExplainContext& subject);

void warn_of_later_events(const RunState& world, Notes& notes);

}  // namespace muster
