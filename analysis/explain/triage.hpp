#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.hpp"

namespace muster {

// A job that lacks a running pod.
struct StuckJob {
  // NAMESPACE/NAME.
  std::string name;
  int wanted = 0;
  int running = 0;
  // What a run's results call it. Empty if it has no part in a run.
  std::string name_in_run;
  // Nothing if the inputs have no times.
  std::optional<Millis> waited;
  Verdict verdict;
  // A change that was re-run, and with which the job was placed.
  std::optional<std::string> fix;
  // Whether some changes were not tried, because the cluster is large.
  bool has_untried_fixes = false;
};

struct Triage {
  Millis time = 0;
  // Jobs that wait alike are adjacent, and those that will not start by themselves come first.
  std::vector<StuckJob> jobs;
  // The workloads of which no job has arrived, as no time has passed.
  std::vector<std::string> idle_workloads;
  Notes notes;
};

// Requires: the question names no pod and no job.
[[nodiscard]] Triage triage(Scenario scenario, const ExplainQuestion& question);

// Whether the two jobs have one outcome, cause and fix.
[[nodiscard]] bool wait_alike(const StuckJob& one, const StuckJob& other);

}  // namespace muster
