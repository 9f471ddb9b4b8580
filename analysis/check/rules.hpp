#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/check/rendering.hpp"

namespace muster {

[[nodiscard]] std::string_view name_of(Severity severity);

struct Remedy;
using Remedies = std::vector<Remedy>;
// Gives the changes that may remove a finding, the most fitting first. For a finding about the
// whole job, the role is the first.
using Proposer = std::function<Remedies(const RenderedJob&, const RenderedRole&, const Rendering&)>;

// One problem that `check` reports.
struct Finding {
  std::string message;
  // With `propose`, this is only the advice for when no proposal works, and follows "you may have
  // to".
  std::string remedy;
  // If this is empty, the workload's origin is used.
  Origin origin;
  // Empty where it concerns the whole job.
  std::string role;
  // Distinguishes the finding from others of the same rule and role. It must not change with nearby
  // edits, because findings are matched with those of the base.
  std::string subject;
  // If this is empty, the rule's severity is used.
  std::optional<Severity> severity;
  // Null if no remedy can be applied to the rendered job or its cluster.
  Proposer propose;

  // The checker fills these in.
  std::string rule;
  std::string workload;
  // Empty unless the workload is a task of one.
  std::string workflow;
  // An index into the workload's templates.
  std::size_t job_template = 0;
  // Whether the remedy was applied to a copy, and removed the finding.
  bool is_rerun = false;
};

using Findings = std::vector<Finding>;

struct CheckRule {
  std::string_view name;
  Severity severity;
  std::string_view summary;
  // Null for a rule that only reports the Misconfigurations that frameworks and schedulers record.
  Findings (*apply)(const RenderedJob& job, const Rendering& rendering);
};

[[nodiscard]] std::span<const CheckRule> check_rules();

// What cannot be judged: not_checked.cpp.
inline constexpr std::string_view kNotCheckedRule = "not-checked";
[[nodiscard]] Findings find_unchecked(const RenderedJob& job, const Rendering& rendering);
// With their rule and workload filled in.
[[nodiscard]] Findings find_left_out_jobs(const Scenario& scenario);

// Where pods can go: node_rules.cpp.
[[nodiscard]] Findings find_never_fitting(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_contradictions(const RenderedJob& job, const Rendering& rendering);

// Where pods should not go: pool_rules.cpp.
[[nodiscard]] Findings find_drivers_on_spot(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_unused_tolerations(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_blanket_tolerations(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_cpu_pods_on_gpu_nodes(const RenderedJob& job,
                                                  const Rendering& rendering);

// Whether a job's gang can start: gang_rules.cpp, min_resources.cpp and deadlock_rule.cpp.
// Set if the known nodes are too few for the job's minimum, and Karpenter may have others.
[[nodiscard]] std::optional<Doubt> doubt_of_minimum(const RenderedJob& job,
                                                    const Rendering& rendering);
[[nodiscard]] Findings find_low_minimum(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_high_minimum(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_blocked_scale_up(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_host_port_limits(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_unreachable_minimum(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_driver_deadlock(const RenderedJob& job, const Rendering& rendering);
[[nodiscard]] Findings find_split_schedulers(const RenderedJob& job, const Rendering& rendering);

// Whether a suspended job is ever resumed: suspension_rule.cpp.
[[nodiscard]] Findings find_unresumed(const RenderedJob& job, const Rendering& rendering);

// Whether a job can finish: timeout_rule.cpp.
[[nodiscard]] Findings find_short_timeout(const RenderedJob& job, const Rendering& rendering);

}  // namespace muster
