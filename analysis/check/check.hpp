#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/check/rules.hpp"

namespace muster {

// The node pools that one role gains and loses between the base and the new inputs.
struct PoolChange {
  std::string workload;
  std::string role;
  // Whether this is the role in later attempts, which a framework can keep off spot nodes.
  bool fallback = false;
  std::set<std::string> gained;
  std::set<std::string> lost;
  // "added", "removed" or "changed".
  std::string status;
};

struct CheckResult {
  // The most severe come first. With a base, only the findings that the base lacks are listed.
  Findings findings;
  // Each with its waiver's reason.
  std::vector<std::pair<Finding, std::string>> waived;
  // The workloads that were judged in full, and the workloads, objects and files that were not.
  std::size_t judged = 0;
  std::size_t not_checked = 0;
  // If not, nothing has been judged to fit.
  bool has_nodes = false;

  bool has_base = false;
  Findings resolved;
  std::vector<PoolChange> changes;

  [[nodiscard]] bool reaches(Severity severity) const;
};

// Throws InputError for a waiver of a rule that does not exist.
[[nodiscard]] CheckResult check(Rendering& rendering, Rendering* base = nullptr);

}  // namespace muster
