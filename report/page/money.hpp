#pragma once

#include <optional>
#include <string>

#include "planner/summary.hpp"

namespace muster::page {

// Formats amounts in a scenario's currency. Sentences and key figures show the currency with each
// amount, and a table or an axis names it once.
class Money {
 public:
  // If the scenario has no currency, amounts are bare numbers.
  explicit Money(const Summary& summary) : currency_(summary.compiled().scenario().currency) {}

  // "$224,256", "-€16.81", "CHF 5.41".
  [[nodiscard]] std::string amount(std::optional<double> sum) const;
  // "Total cost (USD)".
  [[nodiscard]] std::string heading(const std::string& words) const;
  [[nodiscard]] std::string unit() const;

 private:
  std::string currency_;
};

// Without a currency, and without cents from a thousand up.
[[nodiscard]] std::string show_sum(std::optional<double> amount);

}  // namespace muster::page
