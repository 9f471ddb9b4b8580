#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/explain/jobs_dry_run.hpp"

// Which jobs can end, and so make room for others.
namespace muster {

struct Endings {
  // The subjects that were placed as jobs ended.
  std::set<const ExplainContext*> placed;
  // Each list has the jobs that will end soonest first.
  std::vector<JobId> can_end;
  // The jobs that hold pods or a place in a queue, and can never start.
  std::vector<JobId> stuck;
  // The jobs that are still held at maxConcurrent.
  std::vector<JobId> held;
};

// Ends the jobs that run, lets the schedulers start others, ends those, and so on. Takes over
// `run`, which must have been played for `subjects`.
[[nodiscard]] Endings play_endings(const ExplainedCluster& explained, const Subjects& subjects,
                                   JobsDryRun& run);

// A small part of `jobs` whose end is enough to place the subject in a copy of `start`.
[[nodiscard]] std::vector<JobId> fewest_that_must_end(std::vector<JobId> jobs,
                                                      const ExplainContext& subject,
                                                      JobsDryRun& start);

}  // namespace muster
