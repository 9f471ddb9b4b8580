#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/check/rules.hpp"

namespace muster {

// A change to the inputs that may remove a finding. Each edit may be null.
struct Remedy {
  std::string text;
  std::function<void(Workload&)> edit_workload;
  // Set if the change shows which line is at fault.
  Origin origin;
  std::function<void(std::vector<EmptyNodeSet>&)> edit_nodes;
  std::function<void(std::vector<QuotaLimit>&)> edit_quotas;
  // Whether every workload is edited and checked again. Such remedies that have the same text and
  // origin must make the same change.
  bool is_for_all = false;
};

// These edit each of the workload's templates.
[[nodiscard]] Remedy editing_job(std::string text, std::function<void(JobTemplate&)> edit);
[[nodiscard]] Remedy editing_pod(std::string text, const std::string& role,
                                 std::function<void(PodTemplate&)> edit);

// Gives a workload's findings, each with its rule and severity.
using Reviewer = std::function<Findings(const Workload&)>;

// Gives each finding that proposes remedies the first with which it goes, and no warning or error
// comes that `known` lacks. If there is none, its remedy says so. `rendering` ends up as it was.
void rerun_remedies(Findings& findings, const Findings& known, Rendering& rendering,
                    const Reviewer& review);

}  // namespace muster
