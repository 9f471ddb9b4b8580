#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/explain/explained_cluster.hpp"
#include "analysis/explain/fixes/proposed_fix.hpp"

namespace muster {

// A job or pod to find a fix for. It names its subject in terms that hold in a changed scenario
// too.
struct FixRequest {
  std::string workload;
  std::int64_t number = 1;
  // How many of the job's pods must have nodes, or else the name of the one pod that must.
  int pods = 0;
  std::string pod;
  // Whether it could never be placed, so that a change helps even if other jobs must end first.
  bool is_never = false;
  std::vector<ProposedFix> proposals;

  // The first proposal that was re-run and worked.
  std::optional<std::string> fix;
  // Whether proposals were left untried, because the cluster is large.
  bool is_cut_short = false;
};

[[nodiscard]] FixRequest request_for(const ExplainContext& subject, const Verdict& verdict);
// Requires: the job has a hold.
[[nodiscard]] FixRequest request_for_hold(const DumpedJob& job);

// Applies proposals to `scenario`, which prepare_dumped_jobs has prepared, and asks `question`
// again under each.
void find_fixes(const Scenario& scenario, std::span<const DumpedJob> dumped,
                const ExplainQuestion& question, std::span<FixRequest> requests);

}  // namespace muster
