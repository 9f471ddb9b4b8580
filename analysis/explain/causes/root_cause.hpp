#pragma once

#include <map>
#include <string>

#include "analysis/explain/causes/room.hpp"
#include "analysis/explain/jobs_dry_run.hpp"
#include "scheduler/kube/placement/kube_policy.hpp"

namespace muster {

// Finds what a subject still waits for when a dry run has stopped. It is valid until the dry run
// changes.
class CauseFinder {
 public:
  explicit CauseFinder(JobsDryRun& run) : run_(&run) {}

  // Requires: the dry run has not placed the subject, and each of its pods has some empty node.
  [[nodiscard]] RootCause cause_of(const ExplainContext& subject);

 private:
  using Left = std::vector<LeftPods>;

  [[nodiscard]] Left left_of(const ExplainContext& subject,
                             const std::vector<ExplainContext::UnplacedPods>& unplaced);
  [[nodiscard]] RootCause find(const ExplainContext& subject, const Left& pending,
                               const Left& uncreated);
  [[nodiscard]] RootCause cause_in_topology(const ExplainContext& subject, const Left& left);
  [[nodiscard]] std::optional<RootCause> too_few_pods(const ExplainContext& subject,
                                                      const Left& uncreated);
  [[nodiscard]] std::optional<RootCause> cause_in_nodes(const ExplainContext& subject,
                                                        const Left& left);

  JobsDryRun* run_;
  kube::KubePolicy policy_{run_->cluster()};
  NodeChooser chooser_{run_->cluster(), policy_};
  // Many jobs of a backlog wait alike.
  std::map<std::string, RootCause> known_;
};

}  // namespace muster
