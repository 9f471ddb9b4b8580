#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/explain/fixes/fix_search.hpp"

namespace muster {

struct FixAttempt {
  enum class Result : std::uint8_t { kFails, kWorksWhenJobsEnd, kWorks };

  const FixRequest* request;
  const ProposedFix* proposal;
  Result result = Result::kFails;
};

// Applies all the attempts' proposals to one copy of `scenario`, asks `question` again, and sets
// each result.
void rerun(const Scenario& scenario, std::span<const DumpedJob> dumped,
           const ExplainQuestion& question, std::span<FixAttempt> attempts);

}  // namespace muster
