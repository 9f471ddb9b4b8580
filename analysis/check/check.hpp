#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/check/rules.hpp"

namespace muster {

// How a change moves one role.
struct PoolChange {
  std::string workload;
  std::string role;
  // It concerns the later attempts, which a framework can keep off spot.
  bool fallback = false;
  std::set<std::string> gained;
  std::set<std::string> lost;
  // "added", "removed" or "changed".
  std::string status;
};

struct CheckResult {
  // Beside a base, only those that it lacks. The gravest come first.
  Findings findings;
  // Each with its waiver's reason.
  std::vector<std::pair<Finding, std::string>> waived;
  std::size_t workloads = 0;

  bool has_base = false;
  Findings resolved;
  std::vector<PoolChange> changes;

  [[nodiscard]] bool reaches(Severity severity) const;
};

// Throws InputError for a waiver of a rule that does not exist.
[[nodiscard]] CheckResult check(Rendering& rendering, Rendering* base = nullptr);

}  // namespace muster
