#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace muster {

// Some roles of some workloads. Each field is a glob pattern.
struct RoleMatch {
  std::string workload = "*";
  std::string name_space = "*";
  std::string role = "*";
};

// A site's rule on which roles use some pools. `check` enforces it.
struct PoolPolicy {
  enum class Effect : std::uint8_t {
    // No other role may be able to use the pools.
    kAllowOnly,
    kDeny,
    // Each of the roles must be able to use one of the pools.
    kRequire,
  };

  Origin origin;
  // Glob patterns. With none, the policy is about every pool.
  std::vector<std::string> pools;
  // Whether it is only about the spot nodes of those pools.
  bool spot = false;
  Effect effect = Effect::kDeny;
  std::vector<RoleMatch> roles;
  std::string reason;
};

enum class Severity : std::uint8_t { kNote, kWarning, kError };

// The least severity that a site gives the findings of a rule of `check`.
struct RaisedSeverity {
  Origin origin;
  std::string rule;
  Severity severity = Severity::kError;
};

}  // namespace muster
