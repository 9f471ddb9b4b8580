#pragma once

#include <string>
#include <vector>

#include "report/backtest/backtest.hpp"
#include "report/text/text_table.hpp"

// These functions require a back-test that is not empty.
namespace muster {

// `header` names four columns: the statistic, recorded, simulated and the error.
[[nodiscard]] TextTable backtest_table(const Backtest& backtest, std::vector<std::string> header);
// What a reader must know beside the table, in sentences.
[[nodiscard]] std::vector<std::string> backtest_remarks(const Backtest& backtest);

[[nodiscard]] std::string backtest_text(const Backtest& backtest, std::uint64_t seed);

}  // namespace muster
