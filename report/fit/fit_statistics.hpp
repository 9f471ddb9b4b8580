#pragma once

#include <vector>

#include "analysis/fit/statistic.hpp"
#include "report/text/json.hpp"

namespace muster {

// A table of the statistics, as YAML comment lines.
[[nodiscard]] std::string statistics_text(const std::vector<FitStatistic>& statistics);
[[nodiscard]] Json statistics_json(const std::vector<FitStatistic>& statistics);

}  // namespace muster
